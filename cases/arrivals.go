package cases

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// maxArrival admits milliseconds since 1970, until the year 2255, and refuses finer units.
const maxArrival = 9e12

// parseArrival reads at_ms, which is empty where a case has none.
func parseArrival(text string) (at time.Duration, has bool, err error) {
	if text = strings.TrimSpace(text); text == "" {
		return 0, false, nil
	}
	ms, err := strconv.ParseFloat(text, 64)
	if err != nil || !(ms >= 0 && ms <= maxArrival) {
		return 0, false, fmt.Errorf("at_ms is %.60q; want a plain number of milliseconds, from the log's start or from 1970", text)
	}
	whole, fraction := math.Modf(ms)
	return time.Duration(whole)*time.Millisecond + time.Duration(math.Round(fraction*1000))*time.Microsecond, true, nil
}

// orderByArrival sorts cases that have times, and starts them at zero.
func (l *loader) orderByArrival() error {
	cases := l.set.Cases
	timed := slices.IndexFunc(cases, func(c Case) bool { return c.HasAt })
	if timed < 0 {
		return nil
	}
	if untimed := slices.IndexFunc(cases, func(c Case) bool { return !c.HasAt }); untimed >= 0 {
		return l.errorf(l.lines[untimed], "the case has no at_ms, but the case on line %d has; give it to all or none", l.lines[timed])
	}
	// Sorting indexes keeps ties in the file's order without a stable sort's many moves.
	order := make([]int, len(cases))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(cases[i].At, cases[j].At), i-j) })
	l.set.Cases = make([]Case, len(cases))
	for i, from := range order {
		l.set.Cases[i] = cases[from]
		l.set.Cases[i].At -= cases[order[0]].At
	}
	return nil
}
