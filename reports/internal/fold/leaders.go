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

// offer keeps a copy of row if it is among the first so many. It reuses the memory of one that drops out.
func (list *leaders) offer(row *summary.Row, rank int64, most int) {
	kept := *list
	leads := func(i int) bool {
		return rank > kept[i].rank || rank == kept[i].rank && sampleRank(row.Call) > sampleRank(kept[i].row.Call)
	}
	var into *summary.Row
	switch {
	case len(kept) < most:
		into = new(summary.Row)
	case leads(most - 1):
		into, kept = kept[most-1].row, kept[:most-1]
	default:
		return
	}
	spare := into.Segments[:0]
	*into = *row
	into.Segments = spare
	into.Segments = append(into.Segments, row.Segments...)
	*list = slices.Insert(kept, sort.Search(len(kept), leads), leader{into, rank})
}

func (list leaders) rows() (rows []summary.Row) {
	for _, l := range list {
		row := *l.row
		row.Segments = fillSegments(row)
		rows = append(rows, row)
	}
	return rows
}
