package journal

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/jev"
)

// A Label is what turned out to be true of one decision. It does not say of which of its questions.
type Label struct {
	Line  int
	truth any // a bool, a string or a float64
	at    time.Time
}

// ReadLabels returns the latest label for each decision, by its id. Of two at one instant, the later line wins.
func ReadLabels(path string) (labels map[string]Label, warnings []string, err error) {
	type fields struct {
		ID    string `json:"id"`
		Time  string `json:"t"`
		Truth any    `json:"truth"`
	}
	labels = map[string]Label{}
	warnings, err = readLines(path, func(line int, f *fields) error {
		switch f.Truth.(type) {
		case bool, string, float64:
		default:
			return errors.New(`a label needs "truth": true or false, a choice's option, or a score's level from 0`)
		}
		if f.ID == "" {
			return errors.New(`a label needs the "id" of a decision in the journal`)
		}
		at, err := parseTime(f.Time)
		if old, ok := labels[f.ID]; !ok || !at.Before(old.at) {
			labels[f.ID] = Label{Line: line, truth: f.Truth, at: at}
		}
		return err
	})
	return labels, warnings, err
}

// parseTime reads ISO 8601 as JavaScript does: a date alone is in UTC, and a time with no zone is local.
func parseTime(text string) (time.Time, error) {
	iso := strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1)
	if at, err := time.Parse(time.DateOnly, iso); err == nil {
		return at, nil
	}
	for _, clock := range []string{"15:04:05", "15:04"} {
		for _, zone := range []string{"Z07:00", "Z0700", "Z07", ""} {
			if at, err := time.ParseInLocation(time.DateOnly+"T"+clock+zone, iso, time.Local); err == nil {
				return at, nil
			}
		}
	}
	return time.Time{}, fmt.Errorf(`"t" is %.60q; want a time such as 2027-03-01T12:00:00Z`, text)
}

// Option is the index in q.Options of the label's truth.
func (l Label) Option(q *jev.Question) (int, error) {
	switch q.Type {
	case jev.Boolean:
		if truth, ok := l.truth.(bool); ok {
			return slices.Index([]bool{false, true}, truth), nil
		}
		return 0, fmt.Errorf("the truth is %#v; want true or false, with no quotes", l.truth)
	case jev.Choice:
		truth, ok := l.truth.(string)
		i := slices.Index(q.Options, truth)
		if ok && i >= 0 {
			return i, nil
		}
		return 0, fmt.Errorf("the truth is %#v; %s", l.truth, present.Suggest(truth, q.Options))
	}
	for level := range q.Options {
		if l.truth == float64(level) {
			return level, nil
		}
	}
	return 0, fmt.Errorf("the truth is %#v; want a level from 0 to %d", l.truth, len(q.Options)-1)
}
