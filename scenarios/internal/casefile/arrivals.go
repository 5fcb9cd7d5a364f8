package casefile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/timelog"
)

const (
	// maxArrival admits milliseconds since 1970, until the year 2255, and refuses finer units.
	maxArrival = 9e12
	// From minEpoch on, a time counts from 1970.
	minEpoch = 1e11 * time.Millisecond
)

// arrival reads at_ms: milliseconds from any origin, or a date and time in ISO 8601.
func (l *loader) arrival(m *document.Node) (at time.Duration, has bool) {
	text := strings.TrimSpace(l.text(m))
	if text == "" {
		return 0, false
	}
	number, unclear := l.table.number(text)
	if unclear {
		l.failf(m.Line, "at_ms is %q, which is thousands in some countries and a fraction in others; "+
			"write it without grouping", text)
	}
	ms, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return l.date(m, text), true
	}
	if !(ms >= 0 && ms <= maxArrival) {
		l.failf(m.Line, "at_ms is %.60q; want milliseconds, from the log's start or from 1970", text)
	}
	whole, fraction := math.Modf(ms)
	at = time.Duration(whole)*time.Millisecond + time.Duration(math.Round(fraction*1000))*time.Microsecond
	digits, _, short := strings.Cut(strings.Replace(strings.ToUpper(number), ".", "", 1), "E")
	short = short && float64(len(digits)) <= math.Log10(ms)
	if short && (at >= minEpoch || strings.Contains(text, "E+")) {
		l.failf(m.Line, "at_ms is %q, which has lost its last digits; %s", text, timelog.ExportAgain)
	}
	return at, true
}

func (l *loader) date(m *document.Node, text string) time.Duration {
	at, zoned, ok := timelog.ParseDate(text)
	if !ok {
		l.failf(m.Line, "at_ms is %.60q; want a plain number of milliseconds, "+
			"or a time with its seconds such as 2027-03-01T12:00:00.250Z", text)
	}
	if l.firstDate == 0 {
		l.firstDate, l.zoned = m.Line, zoned
	}
	if l.zoned != zoned {
		l.failf(m.Line, "only one of at_ms here and on line %d has a time zone; give it to all", l.firstDate)
	}
	return at
}

func logAdvice() string {
	return fmt.Sprintf("if this is a log of when requests came, give it to %s in place of %s",
		setting.Traffic, setting.Cases)
}

func (l *loader) ifTimed() string {
	if !l.hasTime {
		return ""
	}
	return "; " + logAdvice()
}

// checkTimes refuses times that cannot be a log's. The cases are from the earliest to the latest.
func (l *loader) checkTimes(cases []Case, firstLine int) {
	first, middle, last := cases[0], cases[len(cases)/2], cases[len(cases)-1]
	odd, other := first, last
	if last.At-middle.At > middle.At-first.At {
		odd, other = last, first
	}
	if last.At-first.At > timelog.MaxSpan {
		l.failf(odd.line, "at_ms is over a year from that on line %d; give all times one unit and origin", other.line)
	}
	unit := otherUnit(first.At, last.At)
	if unit != "" {
		l.failf(first.line, "every at_ms could be %s; write dates or milliseconds, "+
			"and if these are milliseconds, count them from the first case", unit)
	}
	isExact := func(c Case) bool { return c.At < minEpoch || c.At%timelog.Rounded != 0 }
	if len(cases) > 2 && l.firstDate == 0 && !slices.ContainsFunc(cases, isExact) {
		l.failf(firstLine, "every at_ms ends in seven zeros, as if a spreadsheet had rounded it; %s",
			timelog.ExportAgain)
	}
}

// otherUnit names the unit, if any, in which these numbers of milliseconds would be dates from 2015 to 2039.
func otherUnit(first, last time.Duration) string {
	const ms = time.Millisecond
	hasFraction := first%ms != 0 || last%ms != 0
	switch {
	case first >= 1.42e9*ms && last <= 2.2e9*ms:
		return "seconds since 1970"
	case first >= 42_000*ms && last <= 51_000*ms && last-first <= 366*ms && hasFraction:
		return "a spreadsheet's days since 1900"
	}
	return ""
}

// orderByArrival sorts cases that have times, and starts them at zero.
func (l *loader) orderByArrival() {
	cases := l.set.Cases
	timed := slices.IndexFunc(cases, func(c Case) bool { return c.HasAt })
	untimed := slices.IndexFunc(cases, func(c Case) bool { return !c.HasAt })
	if timed < 0 {
		return
	}
	if untimed >= 0 {
		l.failf(cases[untimed].line, "the case has no at_ms, but the case on line %d has; give it to all or none",
			cases[timed].line)
	}
	firstLine := cases[0].line
	// Ties keep the file's order without a stable sort's many moves.
	slices.SortFunc(cases, func(a, b Case) int { return cmp.Or(cmp.Compare(a.At, b.At), a.place-b.place) })
	l.checkTimes(cases, firstLine)
	for i := range slices.Backward(cases) {
		cases[i].At -= cases[0].At
	}
}
