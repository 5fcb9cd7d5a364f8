package gate

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/threshold"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// anyThreshold ends the name of a metric that the user gives a threshold.
const anyThreshold = "@T"

var thresholdMetrics = []Metric{
	acting("coverage", "cases automated by the threshold that keeps the error allowed",
		func(c *threshold.Cases, allowed float64) Measurement {
			t := c.Choose(allowed)
			return Measurement{Estimate: within(t.Coverage, t.CoverageInterval), needed: t.CasesNeeded}
		}).higher(),
	acting("coverage"+anyThreshold, "cases automated by a fixed threshold, such as coverage@0.9",
		func(c *threshold.Cases, at float64) Measurement {
			return Measurement{Estimate: c.At(at).Coverage}
		}).higher(),
	acting("error"+anyThreshold, "wrong answers among those cases",
		func(c *threshold.Cases, at float64) Measurement { return Measurement{Estimate: c.At(at).Error} }),
}

func acting(name, help string, of func(*threshold.Cases, float64) Measurement) Metric {
	m := quality(name, help, present.Share, nil)
	m.ofCases, m.fixed = of, strings.HasSuffix(name, anyThreshold)
	return m
}

// OnThreshold reports whether the metric judges a threshold. Its interval counts distinct cases.
func (m Metric) OnThreshold() bool { return m.ofCases != nil }

// Allowing gives the metric a run's allowance of errors, or 0 for none. It fails if the metric needs one.
func (m Metric) Allowing(maxError float64) (Metric, error) {
	if !m.OnThreshold() || m.fixed {
		return m, nil
	}
	if maxError == 0 {
		return m, fmt.Errorf("needs %s, or a threshold as in %s@0.9", setting.MaxError, present.Plain(m.Name))
	}
	m.at = maxError
	return m, nil
}

// withThreshold reads the threshold that ends a metric's name.
func (m Metric) withThreshold(name, text string) (Metric, error) {
	at, err := strconv.ParseFloat(text, 64)
	if err != nil || at < 0 || at > 1 || math.Round(at*100)/100 != at {
		return m, fmt.Errorf("the threshold is %q; want whole hundredths from 0 to 1, such as 0.93",
			present.Clip(text, 40))
	}
	m.Name, m.at = name, at
	return m, nil
}

func (m Metric) measureThreshold(s *summary.Summary) Measurement {
	q := s.Quality[m.Question]
	switch {
	case q == nil || q.Evidence == nil:
	case m.fixed:
		return m.ofCases(q.Evidence, m.at)
	case m.at > 0 || s.Run.MaxError > 0:
		return m.ofCases(q.Evidence, cmp.Or(m.at, s.Run.MaxError))
	}
	return Measurement{Estimate: figure.Exactly(figure.None())}
}
