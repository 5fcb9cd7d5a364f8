// Package cases reads the user's states, questions and labels from files:
// JSON Lines, JSON, YAML, CSV and TSV. It checks every label against its
// question, and sends nothing.
package cases

import (
	"maps"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/jev"
)

// The limits on a case file.
const (
	maxFile  = 512 * textfile.MiB // and as much again for all the files that state_file names
	maxLine  = 1 * textfile.MiB   // of JSON Lines or a table
	maxState = 1 * textfile.MiB
	maxCases = 5_000_000
)

// Options name the files to read.
type Options struct {
	Cases     string
	Questions string
	OneBased  bool // a score label of 1 is the lowest level
}

// Check refuses options that are about a case file when none is named.
func (o Options) Check() error {
	switch {
	case o.Cases != "":
	case o.Questions != "":
		return setting.Questions.Errorf("needs %s, which holds the states to ask about", setting.Cases)
	case o.OneBased:
		return setting.OneBased.Errorf("is about the labels in %s, which is not given", setting.Cases)
	}
	return nil
}

// A Set is what the files hold.
type Set struct {
	// Cases are in the file's order, or in order of arrival if they have times.
	Cases []Case
	// Questions has one question for each id that the cases use.
	Questions jev.Questions
	// Digest is equal for sets that hold the same, however their files are written.
	Digest string
	// Notes tell the user what was read in a way that they may not expect.
	Notes []string
	// StateFiles are those that state_file names, as the case file writes them.
	StateFiles []string
}

// A Case is a state, the questions about it and their right answers.
type Case struct {
	// ID is the file's, or else "#" and the number of the case, or of the one that it repeats.
	// Cases that share an id share a state.
	ID    string
	State jev.State
	// Questions is Set.Questions, unless the file gives each row its own. One of
	// those may be pooled: then it has only its type and its number of options
	// in common with the question of that id in Set.Questions. Do not change it.
	Questions jev.Questions
	// Labels has, for each of Questions, an index of its Options or jev.NoLabel.
	Labels []int
	// At is when the case arrives, counted from the first. All cases have one, or none.
	At    time.Duration
	HasAt bool
}

// Load reads the files that o names. When they hold no questions, labels are
// checked against asked, the questions that the scenario asks.
func Load(o Options, asked jev.Questions) (*Set, error) {
	l := &loader{Options: o, suspectByKey: map[suspectKey]*suspect{}}
	if o.Questions == "" {
		l.ask(asked)
	} else {
		questions, err := readQuestions(o.Questions)
		if err != nil {
			return nil, err
		}
		l.ask(questions)
		l.given = true
	}
	if o.Cases != "" {
		if err := l.read(); err != nil {
			return nil, err
		}
	}
	set := l.set
	set.Digest, set.StateFiles = digest(&set), slices.Sorted(maps.Keys(l.files.states))
	return &set, nil
}
