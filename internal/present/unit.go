package present

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
)

// A Unit is what a figure measures, and so how it is written.
type Unit string

// The units.
const (
	Milliseconds Unit = "ms"
	Elapsed      Unit = "elapsed" // milliseconds too, but an axis goes on to minutes and hours
	Share        Unit = "share"   // from 0 to 1, written as a percentage
	Dollars      Unit = "usd"
	PerSecond    Unit = "per second"
	Count        Unit = "count"
	Ratio        Unit = "ratio"
	Score        Unit = "score" // such as Brier score and ECE
)

// Format writes f for a reader, to about three digits.
func (u Unit) Format(f figure.Figure) string {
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
	case Milliseconds, Elapsed:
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
	}
	return trimZeros(digits(x))
}

// FormatInterval writes "86.3% to 99.5%", or nothing where there is no interval.
func (u Unit) FormatInterval(i figure.Interval) string {
	switch {
	case !i.Low.Known():
		return ""
	case !i.High.Known():
		return u.Format(i.Low) + " or more"
	case u == Share && i.High < 1 && i.High > 1-1e-7: // a bound may round outward, and so many nines say nothing
		i.High = 1
	}
	return u.Format(i.Low) + " to " + u.Format(i.High)
}

// FormatEstimate writes "96% (86.3% to 99.5%)".
func (u Unit) FormatEstimate(e figure.Estimate) string {
	interval := u.FormatInterval(e.Interval)
	if interval != "" {
		return u.Format(e.Value) + " (" + interval + ")"
	}
	return u.Format(e.Value)
}

// FormatCount writes "12,345".
func FormatCount[N ~int | ~int64](n N) string { return Count.Format(figure.Figure(n)) }

// FormatDuration writes d as Milliseconds does, without zeros at the end: it suits a setting.
func FormatDuration(d time.Duration) string {
	number, unit, _ := strings.Cut(formatMillis(stats.Millis(d)), " ")
	return trimZeros(number) + " " + unit
}

// FormatClock writes an instant of a run as 5:10 or 13:05:10, and a part of a second as 0:02.25.
func FormatClock(d time.Duration) string {
	seconds := trimZeros(fmt.Sprintf("%06.3f", (d % time.Minute).Truncate(time.Millisecond).Seconds()))
	if d < time.Hour {
		return fmt.Sprintf("%d:%s", d/time.Minute, seconds)
	}
	return fmt.Sprintf("%d:%02d:%s", d/time.Hour, d%time.Hour/time.Minute, seconds)
}

func formatMillis(ms float64) string {
	if ms == 0 {
		return "0 ms"
	}
	scale := timeScale(ms, 0.9995, 999.5, 10*minute, 2*hour) // the first two round up to 1 and 1,000
	number := digits(scale.units(ms))
	if scale.Size < 1 {
		number = trimZeros(number)
	}
	return number + scale.suffix
}

// formatShare adds decimals as needed, so that only all is 100% and only none is 0%.
func formatShare(x float64) string {
	decimals := 1
	gap := 100 * min(x, math.Abs(1-x))
	if gap > 1e-9 && gap < 0.1 {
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
		return Count.Format(figure.Figure(x))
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

// Counted writes "1 call" or "2 calls".
func Counted[N ~int | ~int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return FormatCount(n) + " " + noun
}
