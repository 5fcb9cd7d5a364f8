package traffic

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/jev"
)

// The limits on a line, past which it is damaged.
const (
	maxLine      = 128 << 20
	maxState     = 64 << 20 // bytes, and the tokens of a state or of a call's questions
	maxQuestions = 100_000
	maxTime      = 366 * 24 * time.Hour
)

// A Reader reads the calls of a traffic.jsonl.
type Reader struct {
	// Client is the last that has been read.
	Client Client
	// CutOff is set once the last line has been skipped for being only part of one.
	CutOff bool
	// End is nil until it has been read.
	End *End

	lines  *textfile.Lines
	sets   []jev.Questions
	sized  int64 // calls whose questions were made up
	lastID int64
	lastAt time.Duration
}

// NewReader reads the first line. Errors call the file name.
func NewReader(in io.Reader, name string) (*Reader, error) {
	r := &Reader{lines: textfile.NewLines(in, name, maxLine), lastID: -1}
	text, _ := r.lines.Next() // no line has no format
	// The version alone is read, since in a newer format the rest may not decode.
	var first struct{ Traffic struct{ Format int } }
	err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &first)
	format := first.Traffic.Format
	if err != nil || format < 1 {
		return nil, r.lines.Errorf("this is not the first line of a capture's traffic")
	}
	if format > Format {
		return nil, r.lines.Errorf("the traffic has format version %d and this probe reads up to %d; use a newer probe",
			format, Format)
	}
	return r, nil
}

// Next returns the next call, or io.EOF.
func (r *Reader) Next() (Call, error) {
	for {
		text, err := r.lines.Next()
		if err != nil {
			return Call{}, err
		}
		var l line
		err = json.Unmarshal(text, &l)
		if err != nil && r.lines.Partial {
			r.CutOff = true
			return Call{}, io.EOF
		}
		if err == nil {
			err = r.take(l)
		}
		if err != nil {
			return Call{}, r.lines.Errorf("the line is damaged: %w", err)
		}
		if l.Call != nil {
			return l.Call.Call, nil
		}
	}
}

func (r *Reader) take(l line) error {
	switch {
	case l.Call != nil:
		return r.complete(l.Call)
	case l.Questions != nil:
		return r.addSet(l.Questions)
	case l.Client != nil:
		r.Client = *l.Client
	case l.End != nil:
		r.End = l.End
	default:
		return errors.New("it is not a call, a set of questions or a client")
	}
	return nil
}

func (r *Reader) addSet(s *set) error {
	if s.Set != len(r.sets)+1 || s.Set > maxSets || len(s.List) == 0 {
		return fmt.Errorf("want the questions of set %d", len(r.sets)+1)
	}
	questions := make(jev.Questions, len(s.List))
	for i, q := range s.List {
		text, _ := json.Marshal(q) // it has just been JSON
		parsed, err := jev.ParseQuestion(text)
		if err != nil {
			return err
		}
		questions[i] = jev.Named{ID: q.ID, Question: parsed}
	}
	r.sets = append(r.sets, questions)
	return nil
}

// complete checks a call, and gives it its questions.
func (r *Reader) complete(c *callLine) error {
	switch {
	case c.ID <= r.lastID || c.At < r.lastAt:
		return errors.New("the call is not later than the one before it")
	case c.At > maxTime || c.Think < 0 || c.Think > maxTime:
		return errors.New("a time is out of range")
	case min(c.State.Bytes, c.State.Tokens) < 0 || max(c.State.Bytes, c.State.Tokens, c.QuestionTokens) > maxState:
		return errors.New("a size is out of range")
	case c.Set > 0 && c.Set <= len(r.sets):
		c.Questions = r.sets[c.Set-1]
	case c.Set == 0 && c.QuestionCount > 0 && c.QuestionCount <= maxQuestions:
		r.sized++
		c.Questions = madeUpQuestions(c.QuestionCount, c.QuestionTokens)
	default:
		return errors.New("the call has no questions")
	}
	r.lastID, r.lastAt = c.ID, c.At
	return nil
}
