// Package gate names the figures of a summary as metrics, and judges requirements on them.
package gate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
)

// A Gate is a requirement on a metric, such as calls.p95<800ms.
type Gate struct {
	Metric
	Limit figure.Figure // in the metric's unit

	text, comparison string
}

var gateSyntax = regexp.MustCompile(`^(.*?[^<>=!\s])\s*(<=|>=|==|<|>|=)\s*([^<>=]+)$`)

// Parse reads a requirement on a run whose scenario has these questions. Its error names the setting.
func Parse(expr string, questions []record.Question) (Gate, error) {
	g, err := parse(strings.TrimSpace(expr), questions)
	if err != nil {
		return Gate{}, setting.Require.Errorf("%q: %w", present.Clip(expr, 120), err)
	}
	return g, nil
}

func parse(expr string, questions []record.Question) (Gate, error) {
	match := gateSyntax.FindStringSubmatch(expr)
	if match == nil {
		return Gate{}, errors.New("want a metric, one of < <= > >= == and a limit, in quotes for the shell, " +
			"such as 'calls.p95<800ms'")
	}
	metric, err := ParseMetric(match[1], questions)
	if err != nil {
		return Gate{}, err
	}
	limit, err := parseLimit(metric.Unit, strings.ReplaceAll(match[3], " ", ""))
	return Gate{Metric: metric, Limit: figure.Figure(limit), text: expr, comparison: match[2]}, err
}

func parseLimit(u present.Unit, text string) (float64, error) {
	number, example := text, "a number"
	parse := func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }
	switch u {
	case present.Milliseconds:
		d, err := time.ParseDuration(text)
		if err != nil || d < 0 {
			return 0, fmt.Errorf("the limit is %q; want a time with its unit, such as 800ms or 1.5s", text)
		}
		return stats.Millis(d), nil
	case present.Share:
		parse, example = document.ParseShare, "a share, such as 99% or 0.99"
	case present.Dollars:
		number, example = strings.TrimPrefix(text, "$"), "US dollars, such as 0.05"
	case present.PerSecond:
		parse, example = shape.ParseRate, "a rate, such as 20 or 6/m"
	}
	x, err := parse(number)
	tooLow, tooHigh := x < 0 && u != present.Score, x > 1 && u == present.Share
	if err != nil || !figure.Figure(x).Known() || tooLow || tooHigh {
		return 0, fmt.Errorf("the limit is %q; want %s", text, example)
	}
	return x, nil
}

// String is the gate as it was written.
func (g Gate) String() string { return g.text }

// meets is false for NaN. A value within the dust of arithmetic counts as the limit itself.
func (g Gate) meets(value figure.Figure) bool {
	switch {
	case math.Abs(float64(value-g.Limit)) <= 1e-12*math.Abs(float64(g.Limit)):
		return strings.Contains(g.comparison, "=")
	case value < g.Limit:
		return g.comparison[0] == '<'
	}
	return value > g.Limit && g.comparison[0] == '>'
}

// CheckLasting refuses a gate that no run can show to hold in a longer one, and says which can.
// A gate on the worst stretch is taken to be about a run of a given length.
func (g Gate) CheckLasting() error {
	group, _, _ := strings.Cut(g.Name, ".")
	flawless := g.Unit == present.Share && (g.HigherIsBetter && g.Limit == 1 || !g.HigherIsBetter && g.Limit == 0)
	var why, instead string
	switch {
	case strings.HasSuffix(g.Name, ".failed"):
		why, instead = "a count grows with a run's length", group+".success>=99.9%"
	case strings.HasSuffix(g.Name, ".max"):
		why, instead = "a maximum grows with a run's length", fmt.Sprintf("%s.p99<%vms", group, float64(g.Limit))
	case g.total && !g.OnWorst():
		why, instead = "a total grows with a run's length", cmp.Or(insteadOfTotal[group], "cost.per_1000_calls<0.05")
		instead = strings.Replace(instead, anyQuestion, g.Question, 1)
	case flawless && g.HigherIsBetter:
		why, instead = "no run can prove 100%", g.Name+">=99.9%"
	case flawless:
		why, instead = "no run can prove 0%", g.Name+"<=0.1%"
	default:
		return nil
	}
	return setting.Require.Errorf("%q can confirm no rate, since %s; in its place, require the like of '%s'",
		present.Clip(g.text, 120), why, instead)
}

// insteadOfTotal has, by a metric's group, the like of a gate that does not grow with a run's length.
var insteadOfTotal = map[string]string{
	"requests": "requests.per_call<=1", "attempts": "attempts.per_request<=1.1", "wall": "iterations.p95<1s",
	"quality": "quality." + anyQuestion + ".accuracy>=90%",
}
