package reports

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/jevprobe/probe/internal/stats"
)

// A Unit is what a figure measures, and so how it is written.
type Unit string

// The units.
const (
	Milliseconds Unit = "ms"
	Share        Unit = "share" // from 0 to 1, written as a percentage
	Dollars      Unit = "usd"
	PerSecond    Unit = "per second"
	Count        Unit = "count"
	Ratio        Unit = "ratio"
	Score        Unit = "score" // such as Brier score and ECE
)

// Format writes f for a reader, to about three digits.
func (u Unit) Format(f Figure) string {
	x := float64(f)
	switch {
	case math.IsNaN(x):
		return "n/a"
	case x < 0:
		return "-" + u.Format(-f)
	case math.IsInf(x, 1):
		return "∞"
	}
	switch u {
	case Milliseconds:
		return formatMillis(x)
	case Share:
		return formatShare(x)
	case Dollars:
		if x >= 1 {
			return "$" + withCommas(x, 2)
		}
		return "$" + digits(x)
	case PerSecond:
		return trimZeros(digits(x)) + "/s"
	case Count:
		return withCommas(math.Round(x), 0)
	case Score:
		return strconv.FormatFloat(x, 'f', 3, 64)
	default:
		return trimZeros(digits(x))
	}
}

// FormatInterval writes "86.3% to 99.5%", or nothing where there is no interval.
func (u Unit) FormatInterval(i Interval) string {
	switch {
	case !i.Low.Known():
		return ""
	case !i.High.Known():
		return u.Format(i.Low) + " or more"
	}
	return u.Format(i.Low) + " to " + u.Format(i.High)
}

// FormatEstimate writes "96% (86.3% to 99.5%)".
func (u Unit) FormatEstimate(e Estimate) string {
	if interval := u.FormatInterval(e.Interval); interval != "" {
		return u.Format(e.Value) + " (" + interval + ")"
	}
	return u.Format(e.Value)
}

// FormatCount writes "12,345".
func FormatCount(n int64) string { return Count.Format(Figure(n)) }

// FormatDuration writes d as Milliseconds does, without zeros at the end: it suits a setting.
func FormatDuration(d time.Duration) string {
	number, unit, _ := strings.Cut(formatMillis(stats.Millis(d)), " ")
	return trimZeros(number) + " " + unit
}

func formatMillis(ms float64) string {
	switch {
	case ms == 0:
		return "0 ms"
	case ms < 0.9995:
		return trimZeros(digits(ms*1000)) + " µs"
	case ms < 999.5:
		return digits(ms) + " ms"
	case ms < 600e3:
		return digits(ms/1e3) + " s"
	case ms < 7200e3:
		return digits(ms/60e3) + " min"
	}
	return digits(ms/3600e3) + " h"
}

// formatShare adds decimals as needed, so that only all is 100% and only none is 0%.
func formatShare(x float64) string {
	decimals := 1
	if gap := 100 * min(x, math.Abs(1-x)); gap > 1e-9 && gap < 0.1 {
		decimals = int(math.Ceil(-math.Log10(gap) - 1e-6))
	}
	return trimZeros(strconv.FormatFloat(100*x, 'f', decimals, 64)) + "%"
}

// digits writes three significant digits of x, or all its whole ones.
func digits(x float64) string {
	if x == 0 {
		return "0"
	}
	decimals := 2 - int(math.Floor(math.Log10(stats.Significant(x, 3))+1e-9))
	if decimals <= 0 {
		return Count.Format(Figure(x))
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

func trimZeros(number string) string {
	if !strings.Contains(number, ".") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

// withCommas writes x, which is not negative, with its thousands set apart.
func withCommas(x float64, decimals int) string {
	text := strconv.FormatFloat(x, 'f', decimals, 64)
	whole, _, _ := strings.Cut(text, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Plain makes a user's or a server's text safe to show on one line: control
// characters, and those that reorder text, become spaces.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}

// clip shortens text to at most n characters.
func clip(text string, n int) string {
	if runes := []rune(text); len(runes) > n {
		return string(runes[:n-1]) + "…"
	}
	return text
}

// Counted writes "1 call" or "2 calls".
func Counted[N ~int | ~int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return FormatCount(int64(n)) + " " + noun
}
