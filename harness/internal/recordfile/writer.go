// Package recordfile writes and reads record.jsonl, and merges the records of a run's shards.
package recordfile

import (
	"io"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/internal/spool"
	"github.com/jevprobe/probe/record"
)

// FileName is the record's name in a run's folder.
const FileName = "record.jsonl"

// A Writer is a Sink that writes JSON Lines. Add only fills a buffer: a
// goroutine does the writing, so that the disk cannot stall a real-time run.
type Writer struct {
	spool   *spool.Spool
	line    line
	encoder *json.Encoder
}

// NewWriter returns a Writer to out. At its first failure it calls onError,
// on any goroutine, and from then on drops events. The caller must Close it.
func NewWriter(out io.Writer, onError func(error)) *Writer {
	w := &Writer{spool: spool.New(out, onError)}
	w.encoder = json.NewEncoder(&w.line)
	w.encoder.SetEscapeHTML(false)
	return w
}

// fastest puts a line's members in the order that is quickest to write.
var fastest = []json.EncodeOptionFunc{json.OptimizeFieldOrder()}

// Add implements Sink.
func (w *Writer) Add(e record.Event) {
	options := fastest
	if e.Run != nil {
		w.spool.Waits, options = e.Run.Simulated, nil
	}
	// To encode the Event itself would cost a quarter more, for its seven empty fields.
	key, value := member(&e)
	w.line = append(append(append(w.line[:0], `{"`...), key...), `":`...)
	if err := w.encoder.EncodeWithOption(value, options...); err != nil {
		w.spool.Fail(err)
		return
	}
	w.line = append(w.line[:len(w.line)-1], "}\n"...) // in place of the encoder's newline
	_, _ = w.spool.Write(w.line)                      // onError has been told
	if e.Run != nil {
		w.spool.Flush()
	}
}

// Close writes what is left and returns the first failure. It does not close the destination.
func (w *Writer) Close() error { return w.spool.Close() }

type line []byte

func (l *line) Write(text []byte) (int, error) {
	*l = append(*l, text...)
	return len(text), nil
}

// A line is an object of one member, whose key is one of these.
const (
	runKey            = "run"
	iterationStartKey = "iteration_start"
	callStartKey      = "call_start"
	attemptKey        = "attempt"
	callKey           = "call"
	nodeKey           = "node"
	iterationKey      = "iteration"
	endKey            = "end"
)

// member is the line's key, and the field that is set.
func member(e *record.Event) (key string, value any) {
	switch {
	case e.CallStart != nil:
		return callStartKey, e.CallStart
	case e.Call != nil:
		return callKey, e.Call
	case e.Attempt != nil:
		return attemptKey, e.Attempt
	case e.IterationStart != nil:
		return iterationStartKey, e.IterationStart
	case e.Iteration != nil:
		return iterationKey, e.Iteration
	case e.Node != nil:
		return nodeKey, e.Node
	case e.Run != nil:
		return runKey, e.Run
	}
	return endKey, e.End
}
