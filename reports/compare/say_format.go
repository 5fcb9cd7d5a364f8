package compare

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/reports/internal/wording"
)

// format writes "-12%" and "[-14,-9.5]". The interval is in the value's unit, and empty if it has no width.
func (c Change) format() (value, interval string) {
	e := c.Change
	if !e.Value.Known() {
		return "n/a", ""
	}
	scale, unit := figure.Figure(1), ""
	switch {
	case c.Relative:
		scale, unit = 100, "%"
	case c.Unit == present.Share:
		scale, unit = 100, " pt"
	case c.Unit == present.Milliseconds:
		unit = " ms"
	}
	low, high := signed(e.Low*scale, unit != ""), signed(e.High*scale, unit != "")
	value = signed(e.Value*scale, unit != "")
	if c.Unit == present.Share {
		value = when(e.Value > dust, "+") + when(e.Value < -dust, "-") + c.points()
	}
	if c.Relative && e.High > 100 {
		high = ">9999"
	}
	if e.Low.Known() && e.High.Known() && e.High-e.Low > 1e-12 {
		interval = "[" + low + "," + high + "]"
	}
	return when(c.FiniteOnly, "*") + value + unit, interval
}

func (c Change) phrase() string {
	switch c.Metric {
	case requests.Name, iterationRequests.Name:
		return c.size() + map[string]string{"higher": " more", "lower": " fewer"}[c.direction()] + " requests"
	case cost.Name, iterationCost.Name:
		return c.size() + " " + c.direction() + " cost"
	}
	if !c.from.Known() || !c.Value.Known() {
		return fmt.Sprintf("a %s %s (%s)", c.direction(), wording.Heading(c.Metric), c.fromTo())
	}
	return fmt.Sprintf("%s %s %s (%s)", c.size(), c.direction(), wording.Heading(c.Metric), c.fromTo())
}

func (c Change) direction() string {
	if c.Change.Value < 0 {
		return "lower"
	}
	return "higher"
}

func (c Change) fromTo() string { return c.Unit.Format(c.from) + " to " + c.Unit.Format(c.Value) }

// size is the change without its sign.
func (c Change) size() string {
	size := figure.Figure(math.Abs(float64(c.Change.Value)))
	switch {
	case c.Relative:
		return percent(size) + "%"
	case c.Unit == present.Share:
		return c.points() + " points"
	}
	return c.Unit.Format(size)
}

// signed writes about two digits. A coarse number has at most one decimal.
func signed(f figure.Figure, coarse bool) string {
	size := figure.Figure(math.Abs(float64(f)))
	text := present.Ratio.Format(size)
	if coarse {
		text = percent(size / 100)
	}
	switch {
	case text == "0":
		return text
	case f < 0:
		return "-" + text
	}
	return "+" + text
}

// percent writes a fraction in hundredths, with a decimal where there would be only one digit.
func percent(f figure.Figure) string {
	decimals := 0
	if f < 0.0995 || f > 0.99 && f < 1 {
		decimals = 1
	}
	return strings.TrimSuffix(strconv.FormatFloat(100*float64(f), 'f', decimals, 64), ".0")
}

// points is the size of a change in a share, as a reader would work it out from the two figures shown.
func (c Change) points() string {
	size := math.Abs(float64(c.Change.Value))
	shown := math.Abs(math.Round(1000*float64(c.Value))-math.Round(1000*float64(c.from))) / 1000
	if size >= 0.002 {
		size = shown
	}
	return strings.TrimSuffix(present.Share.Format(figure.Figure(size)), "%")
}

// Label is the variant's values without their flags, for a table or a plot.
func (v *Variant) Label() string {
	if len(v.Settings) == 0 {
		return present.Plain(v.Name)
	}
	return v.join(", ", func(s Setting) string { return s.Value })
}

// flags is the variant as a user would type it.
func (v *Variant) flags() string {
	if len(v.Settings) == 0 {
		return v.Name
	}
	return v.join(" ", func(s Setting) string {
		if s.Value == "true" || s.Value == "false" {
			return fmt.Sprintf("%s=%s", setting.Name(s.Flag), s.Value)
		}
		return fmt.Sprintf("%s %s", setting.Name(s.Flag), s.Value)
	})
}

func (v *Variant) join(separator string, write func(Setting) string) string {
	return present.Plain(strings.Join(slice.Map(v.Settings, write), separator))
}

// Varied names what differs between the variants, such as "batch-window".
func (c *Comparison) Varied() string {
	first := c.Variants[0]
	if len(first.Settings) > 0 {
		return first.join(", ", func(s Setting) string { return s.Flag })
	}
	return "variant"
}

// names lists the first few variants.
func names(variants []*Variant) string {
	return firstFew(slice.Map(variants, func(v *Variant) string { return v.Name }), 5)
}

// firstFew reads as a part of a sentence, however few there are.
func firstFew(items []string, most int) string {
	if len(items) > most {
		return present.FirstFew(items, most)
	}
	return present.List(items)
}

// when is a sentence that is said only if something holds.
func when(holds bool, format string, args ...any) string {
	if !holds {
		return ""
	}
	return fmt.Sprintf(format, args...)
}
