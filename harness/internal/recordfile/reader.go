package recordfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/record"
)

// maxLine is the longest line that a Reader takes, in bytes.
const maxLine = 256 << 20

// A Reader reads one record.
type Reader struct {
	// Run is the record's first line.
	Run *record.Run
	// CutOff is set once the last line has been skipped for being only part of one.
	CutOff bool

	lines     *textfile.Lines
	ended     bool
	questions map[string]record.Question // by key

	// The events are reused.
	event          record.Event
	iterationStart record.IterationStart
	callStart      record.CallStart
	attempt        record.Attempt
	call           record.Call
	node           record.Node
	iteration      record.Iteration
}

// NewReader reads the first line of a record. Errors call the record name.
func NewReader(in io.Reader, name string) (*Reader, error) {
	r := &Reader{lines: textfile.NewLines(in, name, maxLine), questions: map[string]record.Question{}}
	line, err := r.lines.Next()
	if errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s is empty: the run ended before it sent anything", name)
	} else if err != nil {
		return nil, err
	}
	// The version first, and alone: in a newer format the rest may not decode.
	var version struct{ Run struct{ Format int } }
	if err := json.Unmarshal(line, &version); err != nil || version.Run.Format < 1 {
		return nil, r.lines.Errorf("this is not the first line of a probe record")
	}
	if version.Run.Format > record.Format {
		return nil, r.lines.Errorf("the record has format version %d and this probe reads up to %d; use a newer probe",
			version.Run.Format, record.Format)
	}
	var first record.Event
	if err := json.Unmarshal(line, &first); err != nil {
		return nil, r.lines.Errorf("the line is damaged: %w", err)
	}
	r.Run = first.Run
	if err := r.checkRun(); err != nil {
		return nil, r.lines.Errorf("the line is damaged: %w", err)
	}
	r.Run.Target.Wire = cmp.Or(wiresByLetter[r.Run.Target.Wire], r.Run.Target.Wire)
	return r, nil
}

// wiresByLetter has the names of the wires, which the first release recorded as letters.
var wiresByLetter = map[string]string{"C": wire.Vercel.Name, "D": wire.VercelTypeSafe.Name, "E": wire.TypeSafe.Name}

// Next returns the next event after the first line, which is good until the
// next call, or io.EOF.
func (r *Reader) Next() (record.Event, error) {
	line, err := r.lines.Next()
	if err != nil {
		return record.Event{}, err
	}
	if r.ended {
		return record.Event{}, r.lines.Errorf("there is more after the run's end")
	}
	if err = r.decode(line); err == nil {
		r.ended = r.event.End != nil
		return r.event, nil
	}
	failed := r.lines.Err()
	if failed != nil { // as in a compressed record that is cut off
		return record.Event{}, r.lines.Errorf("%w", failed)
	}
	if r.lines.Partial {
		r.CutOff = true
		return record.Event{}, io.EOF
	}
	return record.Event{}, r.lines.Errorf("the line is damaged: %w", err)
}

// decode points the event at the struct that the line's key names, so that decoding need not allocate one.
func (r *Reader) decode(line []byte) error {
	_, key, _ := bytes.Cut(line, []byte{'"'})
	key, _, _ = bytes.Cut(key, []byte{'"'})
	switch string(key) {
	case "iteration_start":
		r.event = record.Event{IterationStart: emptied(&r.iterationStart)}
	case "call_start":
		r.event = record.Event{CallStart: emptied(&r.callStart)}
	case "attempt":
		r.attempt = record.Attempt{Calls: r.attempt.Calls[:0]}
		r.event = record.Event{Attempt: &r.attempt}
	case "call":
		clear(r.call.Answers) // decoding leaves an absent field as it finds it
		r.call = record.Call{Answers: r.call.Answers[:0]}
		r.event = record.Event{Call: &r.call}
	case "node":
		r.event = record.Event{Node: emptied(&r.node)}
	case "iteration":
		r.event = record.Event{Iteration: emptied(&r.iteration)}
	case "end":
		r.event = record.Event{End: &record.End{}}
	default:
		return errors.New("it is not an event")
	}
	named := r.event
	if err := json.Unmarshal(line, &r.event); err != nil {
		return err
	}
	if r.event != named {
		return errors.New("it does not hold exactly one event")
	}
	return r.check(r.event)
}

func emptied[T any](p *T) *T {
	var zero T
	*p = zero
	return p
}
