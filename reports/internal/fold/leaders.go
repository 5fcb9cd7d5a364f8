package fold

import (
	"slices"
	"sort"

	"github.com/jevprobe/probe/reports/internal/summary"
)

// leaders are the rows that rank highest, in order.
// A hash settles ties, so that calls that are all alike come from all over a run.
type leaders []leader

type leader struct {
	row  *summary.Row
	rank int64
}

// offer keeps a copy of row if it is among the first so many.
func (list *leaders) offer(row *summary.Row, rank int64, most int) {
	kept := *list
	leads := func(i int) bool {
		return rank > kept[i].rank || rank == kept[i].rank && sampleRank(row.Call) > sampleRank(kept[i].row.Call)
	}
	if len(kept) == most && !leads(most-1) {
		return
	}
	own := *row
	own.Segments = slices.Clone(row.Segments)
	*list = slices.Insert(kept[:min(len(kept), most-1)], sort.Search(len(kept), leads), leader{&own, rank})
}

func (list leaders) rows() (rows []summary.Row) {
	for _, l := range list {
		row := *l.row
		row.Segments = fillSegments(row)
		rows = append(rows, row)
	}
	return rows
}
