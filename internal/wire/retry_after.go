package wire

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// ParseRetryAfter reads the wait that the headers Retry-After-Ms and Retry-After
// ask for. The first wins. A header that is junk or negative counts as absent. A past date gives a negative wait.
func ParseRetryAfter(milliseconds, secondsOrDate string, now time.Time) (wait time.Duration, ok bool) {
	if wait, ok := parseWait(milliseconds, time.Millisecond); ok {
		return wait, true
	}
	if wait, ok := parseWait(secondsOrDate, time.Second); ok || secondsOrDate == "" {
		return wait, ok
	}
	date, err := http.ParseTime(strings.TrimSpace(secondsOrDate))
	if err == nil {
		return min(date.Sub(now), longestWait), true
	}
	return 0, false
}

// longestWait keeps sums of durations from overflowing.
const longestWait = 365 * 24 * time.Hour

var plainDecimal = regexp.MustCompile(`^[0-9]+(\.[0-9]+)?$`)

func parseWait(text string, unit time.Duration) (time.Duration, bool) {
	text = strings.TrimSpace(text)
	if !plainDecimal.MatchString(text) {
		return 0, false
	}
	n, _ := strconv.ParseFloat(text, 64) // too large a number is infinite
	return time.Duration(min(n*float64(unit), float64(longestWait))), true
}
