// Package cases says where the user's states, questions and labels are, and
// how to read them. The files are JSON Lines, JSON, YAML, CSV or TSV.
package cases

import (
	"encoding/json"
	"slices"

	"github.com/jevprobe/probe/internal/setting"
)

// Options name the files to read. The rest is needed only where a file's own names do not tell.
type Options struct {
	Cases     string
	Questions string
	// State names the columns or keys that are sent. One gives its value, and several give an object.
	State []string
	// Labels maps a question's id to the column or key that holds its labels.
	Labels map[string]string
	// OneBased and ZeroBased say which number stands for a score's lowest level.
	OneBased, ZeroBased bool
}

// Check refuses options that disagree, or that are about a case file when none is named.
func (o Options) Check() error {
	const needs = "is about the file in %s, which is not given"
	switch {
	case o.OneBased && o.ZeroBased:
		return setting.OneBased.Errorf("cannot go with %s", setting.ZeroBased)
	case len(slices.Compact(slices.Sorted(slices.Values(o.State)))) < len(o.State):
		return setting.State.Errorf("names a key twice")
	case o.Cases != "":
	case o.Questions != "":
		return setting.Questions.Errorf("needs %s, which holds the states to ask about", setting.Cases)
	case len(o.State) > 0:
		return setting.State.Errorf(needs, setting.Cases)
	case len(o.Labels) > 0:
		return setting.Label.Errorf(needs, setting.Cases)
	case o.OneBased:
		return setting.OneBased.Errorf(needs, setting.Cases)
	case o.ZeroBased:
		return setting.ZeroBased.Errorf(needs, setting.Cases)
	}
	return nil
}

// A Preview is the first case as it was read. It holds a state, so no record or report has it.
type Preview struct {
	ID     string            `json:"id"`
	State  json.RawMessage   `json:"state"`
	Labels map[string]string `json:"labels"` // the right answer, by question id
	// LeftOut names the columns or keys, of any case, that are neither sent nor used. It has the first few.
	LeftOut []string `json:"left_out"`
}
