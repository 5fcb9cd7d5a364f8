package threshold

import (
	"fmt"
	"math"
	"regexp"

	"github.com/jevprobe/probe/jev"
)

var plainID = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// lines gives, for each kind of node that can apply a threshold, the members that do, or a decision's clause.
// The user fills in each "...".
func (c *Cases) lines(t Threshold) map[string]string {
	id := "QUESTION"
	if plainID.MatchString(c.Question) {
		id = c.Question
	}
	if c.Type == jev.Boolean {
		return booleanLines(id, t.AtLeast, t.AtMost)
	}
	lines := map[string]string{
		"cascade":  fmt.Sprintf("minConfidence: %v", *t.AtLeast),
		"gate":     fmt.Sprintf("unsure: {minConfidence: %v, then: ...}", *t.AtLeast),
		"decision": fmt.Sprintf("{value: answers.%s.confidence, enter: %v, outcome: act}", id, *t.AtLeast),
	}
	if c.Type == jev.Choice {
		lines["route"] = fmt.Sprintf("lowConfidence: {below: %v, then: ...}", *t.AtLeast)
	}
	return lines
}

func booleanLines(id string, least, most *float64) map[string]string {
	lines := map[string]string{}
	if least != nil {
		lines["gate"] = fmt.Sprintf("pass: {min: %v}", *least)
		lines["decision"] = fmt.Sprintf("{question: %s, enter: %v, outcome: act}", id, *least)
	}
	if most != nil {
		lines["gate"] = fmt.Sprintf("pass: {max: %v}", *most)
		lines["decision_false"] = fmt.Sprintf("{test: answers.%s.probability <= %v, outcome: skip}", id, *most)
	}
	if least != nil && most != nil {
		// A gate is unsure strictly within its margin, so both thresholds are acted on.
		middle, margin := math.Round(100*(*least+*most))/200, math.Round(100*(*least-*most))/200
		lines["gate"] = fmt.Sprintf("pass: {min: %v}, unsure: {margin: %v, then: ...}", middle, margin)
	}
	return lines
}
