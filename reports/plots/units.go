package plots

import (
	"math"
	"strconv"

	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
)

// A unit is how an axis writes values of one magnitude.
type unit struct {
	size           float64 // in the values' own terms
	prefix, suffix string
}

func (u unit) format(v float64) string {
	if v == 0 && u.suffix != "%" {
		return "0"
	}
	// Nine digits drop the noise of binary fractions and keep close ticks apart.
	return u.prefix + strconv.FormatFloat(stats.Significant(v/u.size, 9), 'f', -1, 64) + u.suffix
}

// A quantity picks the unit that suits a value.
type quantity func(v float64) unit

func milliseconds(v float64) unit {
	switch v = math.Abs(v); {
	case v < 0.9999:
		return unit{size: 1e-3, suffix: " µs"}
	case v < 999.9:
		return unit{size: 1, suffix: " ms"}
	default:
		return unit{size: 1e3, suffix: " s"}
	}
}

// elapsed is milliseconds, going on to minutes and hours.
func elapsed(v float64) unit {
	const minute, hour = 60e3, 3600e3
	switch {
	case v >= 10*hour:
		return unit{size: hour, suffix: " h"}
	case v >= 10*minute:
		return unit{size: minute, suffix: " min"}
	default:
		return milliseconds(v)
	}
}

func number(v float64) unit {
	switch v = math.Abs(v); {
	case v >= 1e9:
		return unit{size: 1e9, suffix: "G"}
	case v >= 1e6:
		return unit{size: 1e6, suffix: "M"}
	case v >= 1e4:
		return unit{size: 1e3, suffix: "k"}
	default:
		return unit{size: 1}
	}
}

func dollars(float64) unit { return unit{size: 1, prefix: "$"} }

func share(float64) unit { return unit{size: 0.01, suffix: "%"} }

func quantityOf(u reports.Unit) quantity {
	switch u {
	case reports.Milliseconds:
		return milliseconds
	case reports.Share:
		return share
	case reports.Dollars:
		return dollars
	}
	return number
}

// shortCount writes a count in at most four characters.
func shortCount(n int64) string {
	if n < 1e4 {
		return strconv.FormatInt(n, 10)
	}
	v := stats.Significant(float64(n), 2)
	return number(v).format(v)
}
