// Package cases reads the user's states, questions and labels from files.
package cases

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/jev"
)

// Options name the files to read.
type Options struct {
	Cases     string // --cases
	Questions string // --questions
	OneBased  bool   // --one-based: a score label of 1 is the lowest level
}

// A Set is what the files hold.
type Set struct {
	Cases []Case
	// Questions are the distinct questions of all the cases.
	Questions jev.Questions
	// Digest is equal for sets that hold the same, however their files are written.
	Digest string
	// Notes tell the user what was read in a way that they may not expect.
	Notes []string
}

// A Case is a state, the questions about it and their right answers.
type Case struct {
	ID    string
	State jev.State
	// Questions is Set.Questions, unless the file gives each row its own. Do not change it.
	Questions jev.Questions
	// Labels has, for each of Questions, an index of its Options or jev.NoLabel.
	Labels []int
	// At is when the case arrives, counted from the first, if HasAt.
	At    time.Duration
	HasAt bool
}

// Load reads the files that o names. When they hold no questions, labels are
// checked against asked, the questions that the scenario asks.
func Load(o Options, asked jev.Questions) (*Set, error) {
	set := &Set{Questions: asked}
	if o.Questions != "" {
		root, err := document.Read(o.Questions)
		if err != nil {
			return nil, err
		}
		if inner := root.Get("questions"); inner != nil {
			root = inner
		}
		if set.Questions, err = jev.ParseQuestions(root.JSON()); err != nil {
			return nil, root.Errorf("%w", err)
		}
	}
	if o.Cases == "" {
		return set, nil
	}
	text, err := textfile.Read(o.Cases, 256*textfile.MiB)
	if err != nil {
		return nil, err
	}
	set.Digest = fmt.Sprintf("%016x", xxhash.Sum64(text))
	for row, err := range document.Records(o.Cases, text) {
		if err != nil {
			return nil, err
		}
		if err := set.add(row); err != nil {
			return nil, err
		}
	}
	return set, nil
}

func (s *Set) add(row *document.Node) error {
	state, err := row.Need("state")
	if err != nil {
		return err
	}
	c := Case{Questions: s.Questions}
	if c.State, err = jev.ParseState(state.JSON()); err != nil {
		return state.Errorf("%w", err)
	}
	if c.ID, err = row.Get("id").Text(); err != nil {
		return err
	}
	for _, q := range s.Questions {
		label := jev.NoLabel
		if n := row.Get("labels").Get(q.ID); n != nil {
			text, _ := n.Text()
			if label = slices.Index(q.Options, text); label < 0 {
				if label, err = strconv.Atoi(text); err != nil || label < 0 || label >= len(q.Options) {
					return n.Want("one of the question's answers")
				}
			}
		}
		c.Labels = append(c.Labels, label)
	}
	s.Cases = append(s.Cases, c)
	return nil
}
