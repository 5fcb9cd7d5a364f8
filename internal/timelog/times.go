package timelog

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/document"
)

// Times from 1970 are taken from the year 2001 to 2255, within which a number's size tells its unit.
const (
	firstSecond = 1e9
	lastSecond  = 9e9
)

// ParseDate reads a date and a time with its seconds in ISO 8601, as the time since 1970. A space may stand for the T.
func ParseDate(text string) (at time.Duration, zoned, ok bool) {
	iso := strings.ReplaceAll(strings.Replace(strings.ToUpper(text), " ", "T", 1), " ", "")
	iso = strings.Replace(iso, "/", "-", 2) // with the year first, the order is never in doubt
	for _, zone := range []string{"Z07:00", "", "Z0700", "Z07", "UTC", "Z0700UTC"} {
		date, err := time.Parse("2006-01-02T15:04:05"+zone, iso)
		if err == nil && date.Unix() >= 0 && date.Unix() <= lastSecond {
			return time.Duration(date.UnixNano()), zone != "", true
		}
	}
	return 0, false, false
}

var plainNumber = regexp.MustCompile(`^(\d{10,19})(?:[.,](\d+))?$`)

// parseEpoch reads seconds, milliseconds, microseconds or nanoseconds since 1970.
func parseEpoch(text string) (at time.Duration, ok bool) {
	const fewestDigits = len("1.700000000") // a spreadsheet shows fewer
	mantissa, _, _ := strings.Cut(strings.ToUpper(text), "E")
	if mantissa != text && len(mantissa) >= fewestDigits {
		number, _ := strconv.ParseFloat(text, 64) // 0 is no time either
		text = strconv.FormatFloat(number, 'f', -1, 64)
	}
	match := plainNumber.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	whole, _ := strconv.ParseInt(match[1], 10, 64)       // too many digits give the largest, which is too late
	fraction, _ := strconv.ParseFloat("0."+match[2], 64) // it is digits
	for unit := time.Second; unit > 0; unit /= 1000 {
		seconds := whole / int64(time.Second/unit)
		if seconds >= firstSecond && seconds <= lastSecond {
			return time.Duration(whole)*unit + time.Duration(math.Round(fraction*float64(unit))), true
		}
	}
	return 0, false
}

// offsetName is the column that may count from any origin, as in a file of cases.
const offsetName = "at_ms"

// parseTime reads a field in any of the forms. Only a date can lack its zone.
func parseTime(field *document.Node) (at time.Duration, zoned, ok bool) {
	text, _ := field.Text()
	text = strings.TrimSpace(text)
	if document.SameKey(field.Key, offsetName) {
		ms, err := strconv.ParseFloat(text, 64)
		if err == nil && ms >= 0 && ms < firstSecond*1000 {
			return time.Duration(math.Round(ms*1000)) * time.Microsecond, true, true
		}
	}
	if at, ok := parseEpoch(text); ok {
		return at, true, true
	}
	return ParseDate(text)
}

var (
	nameWords  = regexp.MustCompile(`\p{Lu}+\p{Ll}*|\p{Ll}+`)
	startWords = strings.Fields("start started begin began arrival arrived received created")
	timeWords  = strings.Fields("timestamp time datetime date ts t at epoch unix when")
	endWords   = strings.Fields("end ended finish finished completed done response updated modified expires")
)

// How well the name of a field says that it holds when a request came.
const (
	saysEnd = iota - 1
	saysNothing
	saysTime
	saysStart
)

func says(name string) int {
	has := func(words []string) bool {
		return slices.ContainsFunc(nameWords.FindAllString(name, 8), func(word string) bool {
			return slices.Contains(words, strings.ToLower(word))
		})
	}
	switch {
	case has(endWords):
		return saysEnd
	case has(startWords) || document.SameKey(name, offsetName):
		return saysStart
	case has(timeWords):
		return saysTime
	}
	return saysNothing
}

// Candidates gives the fields of a row that are the likeliest to hold when it came. There is one, unless that is
// in doubt. A number that could be an id is taken only if its name says that it is a time, or it is the only field.
func Candidates(row *document.Node) (best []*document.Node) {
	fields, _ := row.Members()
	for _, field := range fields {
		text, _ := field.Text()
		_, _, isTime := parseTime(field)
		_, isNumber := parseEpoch(strings.TrimSpace(text))
		rank := says(field.Key)
		switch {
		case !isTime || isNumber && rank == saysNothing && len(fields) > 1:
		case best == nil || rank > says(best[0].Key):
			best = []*document.Node{field}
		case rank == says(best[0].Key):
			best = append(best, field)
		}
	}
	return best
}
