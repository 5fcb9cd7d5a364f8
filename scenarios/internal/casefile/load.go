// Package casefile reads the files that cases.Options name. It checks every
// label against its question, and sends nothing.
package casefile

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/jev"
)

// The limits on a case file, within which a run fits in 4 GB.
const (
	maxFile   = 256 * textfile.MiB // and as much again for the states that are made from it
	maxLine   = 1 * textfile.MiB   // of JSON Lines or a table
	maxState  = 1 * textfile.MiB
	maxSent   = 16384 * textfile.MiB // of state files, each counted as often as it is named
	maxCases  = 2_000_000
	maxLabels = 50_000_000 // cases times questions
	maxOwn    = 500_000    // distinct questions that rows bring with them
)

// A Set is what the files hold.
type Set struct {
	// Cases are in the file's order, or in order of arrival if they have times.
	Cases []Case
	// Questions has one question for each id that the cases use.
	Questions jev.Questions
	// Reworded has the ids of those that the cases word differently.
	Reworded map[string]bool
	// Digest is equal for sets that hold the same, however their files are written.
	Digest string
	// Notes tell the user what was read in a way that they may not expect.
	Notes []string
	// StateFiles are those that state_file names, as the case file writes them.
	StateFiles []string
	First      *cases.Preview
	// NoQuestions is the refusal for a caller that needs some, if there are none.
	NoQuestions error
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
	// Iteration names the iteration that a case with a time was a call of, if the file does.
	Iteration string

	line, place int // in the file, and among its cases
}

// HasLabel reports whether any of its questions has one.
func (c Case) HasLabel() bool { return missing(c.Labels) < len(c.Labels) }

// Load reads the files that o names. When they hold no questions, labels are
// checked against asked, the questions that the scenario asks.
func Load(o cases.Options, asked jev.Questions) (*Set, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	l := &loader{Options: o, fields: map[string]*field{}, keysFound: map[string]bool{}, flagsUsed: map[string]bool{}}
	l.files, l.flagged = map[string]jev.State{}, slices.Sorted(maps.Keys(o.Labels))
	l.ask(asked)
	if o.Questions != "" {
		root, err := document.Read(o.Questions)
		if err != nil {
			return nil, err
		}
		l.askFrom(root)
	}
	steps := []func(){l.read, l.checkNamed, l.nameOwnQuestions, l.checkLabels, l.checkRepeats, l.orderByArrival}
	for _, step := range steps {
		if l.err == nil {
			step()
		}
	}
	if l.err != nil {
		return nil, l.err
	}
	set := l.set
	set.Digest, set.StateFiles = digest(&set), slices.Sorted(maps.Keys(l.files))
	set.First = preview(&set.Cases[0], l.leftOut)
	if l.hasTime && !set.Cases[0].HasAt && !set.Cases[0].HasLabel() {
		set.Notes = append(set.Notes, logAdvice())
	}
	if len(set.Questions) == 0 {
		set.NoQuestions = textfile.Errorf(l.Cases, 0, `the file has %s, and holds no questions; give them with %s, `+
			`name a %s that has its own, or give each case a "type" and a "question"%s`,
			present.Quoted(l.keys), setting.Questions, setting.Scenario, l.ifTimed())
	}
	return &set, nil
}

func preview(c *Case, leftOut []string) *cases.Preview {
	p := &cases.Preview{ID: c.ID, State: json.RawMessage(c.State.JSON), Labels: map[string]string{}}
	p.LeftOut = append([]string{}, leftOut...)
	for i, q := range c.Questions {
		if c.Labels[i] != jev.NoLabel {
			p.Labels[q.ID] = q.Options[c.Labels[i]]
		}
	}
	return p
}

// digest hashes what a run depends on. The order of a case's questions is not part of that.
func digest(s *Set) string {
	hash := xxhash.New()
	var buf []byte
	add := func(c *Case) {
		var questions uint64
		for i, q := range c.Questions {
			buf = binary.AppendVarint(binary.AppendUvarint(buf[:0], q.Digest), int64(c.Labels[i]))
			buf = append(buf, q.ID...)
			questions += xxhash.Sum64(buf)
		}
		buf = binary.AppendVarint(binary.AppendUvarint(buf[:0], questions), int64(c.At))
		buf = append(append(append(append(buf, c.ID...), 0), c.State.Canonical...), 0)
		buf = append(buf, c.Iteration...)
		_, _ = hash.Write(buf) // never fails
	}
	add(&Case{Questions: s.Questions, Labels: slices.Repeat([]int{jev.NoLabel}, len(s.Questions))})
	for i := range s.Cases {
		add(&s.Cases[i])
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}
