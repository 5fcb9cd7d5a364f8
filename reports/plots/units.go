package plots

import (
	"math"
	"strconv"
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
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v/u.size, 'g', 9, 64), 64)
	return u.prefix + strconv.FormatFloat(v, 'f', -1, 64) + u.suffix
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
	case v >= 5*hour:
		return unit{size: hour, suffix: " h"}
	case v >= 5*minute:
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
	case v >= 1e3:
		return unit{size: 1e3, suffix: "k"}
	default:
		return unit{size: 1}
	}
}

func share(float64) unit { return unit{size: 0.01, suffix: "%"} }

// rounded writes v to so many significant digits.
func (q quantity) rounded(v float64, digits int) string {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return q(v).format(v)
}

// shortCount writes a count in at most four characters.
func shortCount(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return quantity(number).rounded(float64(n), 2)
}
