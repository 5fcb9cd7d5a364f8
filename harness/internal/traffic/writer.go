package traffic

import (
	"hash/maphash"
	"io"
	"time"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/internal/spool"
	"github.com/jevprobe/probe/jev"
)

// A Writer writes traffic.jsonl. It only fills a buffer, which a goroutine writes out four times a second,
// so the disk never delays its caller. Only State is safe for concurrent use.
type Writer struct {
	spool    *spool.Spool
	encoder  *json.Encoder
	key      maphash.Seed
	keepText bool

	client   Client
	sets     map[uint64]int // numbers, by the hash of their questions
	setBytes int
	call     callLine // the last, and reused
}

// NewWriter returns a Writer to out, which keeps the text of states if keepText is set. At its first failure it
// calls onError, on any goroutine, and from then on drops what it is given. The caller must Close it.
func NewWriter(out io.Writer, started time.Time, keepText bool, onError func(error)) *Writer {
	w := &Writer{spool: spool.New(out, onError), key: maphash.MakeSeed(), keepText: keepText, sets: map[uint64]int{}}
	w.encoder = json.NewEncoder(w.spool)
	w.encoder.SetEscapeHTML(false)
	w.write(line{Traffic: &header{Format: Format, Started: started.UTC()}})
	w.spool.Flush()
	return w
}

// State is what the file keeps of a request's state. Requests to different models never share a hash.
func (w *Writer) State(r *jev.Request) State {
	hash := maphash.Comparable(w.key, [2]string{r.Model, r.State.Canonical})
	s := State{Hash: hash, Bytes: len(r.State.JSON), Tokens: r.State.Tokens()}
	if w.keepText {
		s.Text = jsontext.Value(r.State.JSON)
	}
	return s
}

// SetClient says what the application seems to use. It writes only a change.
func (w *Writer) SetClient(c Client) {
	if c != w.client {
		w.client = c
		w.write(line{Client: new(c)})
	}
}

// Add writes a call that has just begun and has questions. One that is earlier than the last is moved up to it.
func (w *Writer) Add(c Call) {
	c.At = max(c.At, w.call.At)
	w.call = callLine{Call: c, Set: w.setOf(c.Questions)}
	if w.call.Set == 0 {
		w.call.QuestionCount = len(c.Questions)
		for _, q := range c.Questions {
			w.call.QuestionTokens += q.Tokens()
		}
	}
	w.write(line{Call: &w.call})
}

// End writes the last line.
func (w *Writer) End(e End) { w.write(line{End: &e}) }

// setOf gives the number of a set, which it writes if it is new. It is 0 past the limits on sets.
func (w *Writer) setOf(questions jev.Questions) int {
	var h maphash.Hash
	h.SetSeed(w.key)
	size := 0
	for _, q := range questions {
		h.WriteString(q.ID)
		maphash.WriteComparable(&h, q.Digest)
		size += len(q.ID) + len(q.Instructions) + len(q.Criteria)
	}
	number, known := w.sets[h.Sum64()]
	if known || len(w.sets) == maxSets || w.setBytes+size > maxSetBytes {
		return number
	}
	s := set{Set: len(w.sets) + 1}
	for _, q := range questions {
		s.List = append(s.List, question{ID: q.ID, Type: q.Type, Instructions: q.Instructions, Criteria: q.Criteria})
	}
	w.sets[h.Sum64()], w.setBytes = s.Set, w.setBytes+size
	w.write(line{Questions: &s})
	return s.Set
}

func (w *Writer) write(l line) { w.spool.Fail(w.encoder.Encode(l)) }

// Close writes what is left and returns the first failure. It does not close the destination.
func (w *Writer) Close() error { return w.spool.Close() }
