package record

import (
	"io"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/internal/spool"
)

// FileName is the record's name in a run's folder.
const FileName = "record.jsonl"

// A Writer is a Sink that writes JSON Lines. Add only fills a buffer: a
// goroutine does the writing, so that the disk cannot stall a real-time run.
type Writer struct {
	spool   *spool.Spool
	event   Event
	encoder *json.Encoder
}

// NewWriter returns a Writer to out. At its first failure it calls onError,
// on any goroutine, and from then on drops events. The caller must Close it.
func NewWriter(out io.Writer, onError func(error)) *Writer {
	w := &Writer{spool: spool.New(out, onError)}
	w.encoder = json.NewEncoder(w.spool)
	w.encoder.SetEscapeHTML(false)
	return w
}

// Add implements Sink.
func (w *Writer) Add(e Event) {
	w.event = e
	w.spool.Fail(w.encoder.Encode(&w.event))
	if e.Run != nil {
		w.spool.Waits = e.Run.Simulated
		w.spool.Flush()
	}
}

// Close writes what is left and returns the first failure. It does not close the destination.
func (w *Writer) Close() error { return w.spool.Close() }
