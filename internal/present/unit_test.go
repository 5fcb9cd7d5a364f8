package present

import (
	"testing"

	"github.com/jevprobe/probe/internal/figure"
)

func TestFormat(t *testing.T) {
	for _, c := range []struct {
		unit   Unit
		figure figure.Figure
		want   string
	}{
		{Milliseconds, 0.0423, "42.3 µs"}, {Milliseconds, 0.9999, "1.00 ms"}, {Milliseconds, 99.96, "100 ms"},
		{Milliseconds, 999.7, "1.00 s"}, {Milliseconds, 3600e3, "60.0 min"}, {Milliseconds, figure.None(), "n/a"},
		{Share, 1, "100%"}, {Share, 0.96, "96%"}, {Share, 0.99999, "99.999%"}, {Share, 0.9996, "99.96%"},
		{Share, 0.00004, "0.004%"}, {Dollars, 0.0006048, "$0.000605"}, {Dollars, 1234.5, "$1,234.50"},
		{PerSecond, 12345.6, "12,346/s"}, {PerSecond, 50, "50/s"}, {Score, -0.0123, "-0.012"}, {Ratio, 1.5, "1.5"},
	} {
		got := c.unit.Format(c.figure)
		if got != c.want {
			t.Errorf("%v %s is written as %q, want %q", c.figure, c.unit, got, c.want)
		}
	}
}
