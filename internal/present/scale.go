package present

import (
	"math"
	"strconv"

	"github.com/jevprobe/probe/internal/stats"
)

// A Scale writes values of one magnitude, such as the ticks of an axis.
type Scale struct {
	Size           float64 // in the values' own terms
	prefix, suffix string
}

const minute, hour = 60e3, 3600e3

var timeScales = []Scale{{1e-3, "", " µs"}, {1, "", " ms"}, {1e3, "", " s"}, {minute, "", " min"}, {hour, "", " h"}}

// timeScale takes the next larger scale for each of the limits that ms has reached.
func timeScale(ms float64, limits ...float64) Scale {
	reached := 0
	for reached < len(limits) && ms >= limits[reached] {
		reached++
	}
	return timeScales[reached]
}

// Scale picks the scale that suits a value.
func (u Unit) Scale(v float64) Scale {
	v = math.Abs(v)
	switch {
	case u == Milliseconds:
		return timeScale(v, 0.9999, 999.9)
	case u == Elapsed:
		return timeScale(v, 0.9999, 999.9, 10*minute, 10*hour)
	case u == Share:
		return Scale{Size: 0.01, suffix: "%"}
	case u == Dollars:
		return Scale{Size: 1, prefix: "$"}
	case v >= 1e9:
		return Scale{Size: 1e9, suffix: "G"}
	case v >= 1e6:
		return Scale{Size: 1e6, suffix: "M"}
	case v >= 1e4:
		return Scale{Size: 1e3, suffix: "k"}
	}
	return Scale{Size: 1}
}

// units is how many of the scale's units v holds.
func (s Scale) units(v float64) float64 {
	if s.Size < 1 { // binary holds 1000 exactly, and not 0.001
		return v * (1 / s.Size)
	}
	return v / s.Size
}

// Format writes nine digits, which drop the noise of binary fractions and keep close ticks apart.
func (s Scale) Format(v float64) string {
	if v == 0 && s.suffix != "%" {
		return "0"
	}
	return s.prefix + strconv.FormatFloat(stats.Significant(s.units(v), 9), 'f', -1, 64) + s.suffix
}

// ShortCount writes a count in at most four characters.
func ShortCount(n int64) string {
	v := float64(n)
	if n >= 1e4 {
		v = stats.Significant(v, 2)
	}
	return Count.Scale(v).Format(v)
}
