package record

import (
	"bytes"
	"errors"
	"io"
	"sync"
	"time"

	json "github.com/goccy/go-json"
)

// FileName is the record's name in a run's folder.
const FileName = "record.jsonl"

const (
	flushEvery = 250 * time.Millisecond
	flushSize  = 256 << 10 // written without waiting for the tick
	// Past these backlogs a simulation waits for the disk, and a real-time run fails.
	simulatedBacklog = 4 * flushSize
	realBacklog      = 256 * flushSize
)

// ErrBacklog is the failure of a real-time run whose disk cannot keep up.
var ErrBacklog = errors.New("the disk cannot keep up with the run")

// A Writer is a Sink that writes JSON Lines. Add only fills a buffer: a
// goroutine does the writing, so that the disk cannot stall a real-time run.
type Writer struct {
	out     io.Writer
	onError func(error)
	event   Event
	encoder *json.Encoder
	waits   bool // the run is simulated

	mu      sync.Mutex
	drained sync.Cond
	buffer  bytes.Buffer
	err     error

	kick chan struct{}
	done chan struct{}
}

// NewWriter returns a Writer to out. At its first failure it calls onError,
// on any goroutine, and from then on drops events. The caller must Close it.
func NewWriter(out io.Writer, onError func(error)) *Writer {
	w := &Writer{out: out, onError: onError, kick: make(chan struct{}, 1), done: make(chan struct{})}
	w.drained.L = &w.mu
	w.encoder = json.NewEncoder(&w.buffer)
	w.encoder.SetEscapeHTML(false)
	go w.drain()
	return w
}

// Add implements Sink.
func (w *Writer) Add(e Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if e.Run != nil {
		w.waits = e.Run.Simulated
	}
	for w.waits && w.err == nil && w.buffer.Len() > simulatedBacklog {
		w.drained.Wait()
	}
	if w.buffer.Len() > realBacklog {
		w.fail(ErrBacklog)
	}
	if w.err != nil {
		return
	}
	w.event = e
	w.fail(w.encoder.Encode(&w.event))
	if e.Run != nil || w.buffer.Len() >= flushSize {
		select {
		case w.kick <- struct{}{}:
		default:
		}
	}
}

// Close writes what is left and returns the first failure. It does not close the destination.
func (w *Writer) Close() error {
	close(w.kick)
	<-w.done
	return w.err
}

func (w *Writer) drain() {
	defer close(w.done)
	ticker := time.NewTicker(flushEvery)
	defer ticker.Stop()
	var lines bytes.Buffer
	for open := true; open; {
		select {
		case _, open = <-w.kick:
		case <-ticker.C:
		}
		w.mu.Lock()
		lines, w.buffer = w.buffer, lines
		w.drained.Signal()
		w.mu.Unlock()
		if _, err := lines.WriteTo(w.out); err != nil {
			// Nothing may follow a part of a line, or it would read as damage.
			w.mu.Lock()
			w.fail(err)
			w.drained.Signal()
			w.mu.Unlock()
			return
		}
	}
}

func (w *Writer) fail(err error) {
	if err != nil && w.err == nil {
		w.err = err
		w.onError(err)
	}
}
