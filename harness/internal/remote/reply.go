package remote

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/wire"
)

// The limits on responses. The answers to the largest request that Jev takes are under 1 MiB.
const (
	maxBody    = 4 << 20 // before and after decompression
	maxHeaders = 64 << 10
	maxHeld    = 256 << 20 // by all the responses that are being read
	usualSize  = 16 << 10  // a body up to this size does not count in maxHeld, and its memory is used again
)

var (
	errTooLarge    = fmt.Errorf("the response is larger than %d MiB", maxBody>>20)
	errLongHeaders = fmt.Errorf("the response's headers are larger than %d KiB", maxHeaders>>10)
	errNoRoom      = fmt.Errorf("the responses under way are larger than %d MiB in all", maxHeld>>20)
)

// A replyReader turns responses into replies. Connections borrow one only
// once a response arrives, so that waiting costs little memory.
type replyReader struct {
	transport   *Transport
	header      fasthttp.ResponseHeader
	decoder     wire.ReplyDecoder
	body, plain []byte     // as it came, and decompressed
	passing     [2048]byte // on its way to the body
	held        int64      // its part of the transport's

	model, safeModel string // the last reply's
}

func (t *Transport) borrowReader() *replyReader {
	r := t.readers.Get().(*replyReader)
	r.body = r.body[:0]
	return r
}

// hold counts n more bytes against the limit on all responses.
func (r *replyReader) hold(n int) error {
	r.held += int64(n)
	if r.transport.held.Add(int64(n)) > maxHeld {
		return errNoRoom
	}
	return nil
}

// release ends the loan. A reader that has grown large is left to the collector.
func (r *replyReader) release() {
	if r.held > 0 {
		r.transport.held.Add(-r.held)
	} else if cap(r.plain) <= usualSize {
		r.transport.readers.Put(r)
	}
}

// Write adds to the body. It takes memory as the bytes come, whatever length was announced.
func (r *replyReader) Write(data []byte) (int, error) {
	size, had := len(r.body)+len(data), cap(r.body)
	if size > maxBody {
		return 0, errTooLarge
	}
	if size > had {
		room := min(max(2*had, size), maxBody)
		if room > usualSize && r.hold(room-had) != nil {
			return 0, errNoRoom
		}
		r.body = append(make([]byte, 0, room), r.body...)
	}
	r.body = append(r.body, data...)
	return len(data), nil
}

func (r *replyReader) readBody(in io.Reader, announced int64) error {
	if announced > maxBody {
		return errTooLarge
	}
	n, err := io.CopyBuffer(r, in, r.passing[:])
	switch {
	case err != nil && !isAny(err, errTooLarge, errNoRoom):
		return fmt.Errorf("%w: %w", errInterrupted, err)
	case err == nil && n < announced:
		return io.ErrUnexpectedEOF
	}
	return err
}

// read fills x's reply from a response whose body was read as far as err.
// A failing status stands whatever became of its body.
func (r *replyReader) read(x *exchange, status int, header func(name string) string, err error) {
	reply, fault := &x.reply, readFault(err)
	if err == nil {
		fault, err = gateway.BadResponse, r.decode(x, status, header("Content-Encoding"))
	}
	failed := status/100 != 2
	if err != nil {
		reply.Status, reply.Message = status, r.transport.endpoint.explain(fault, err)
		reply.Unreadable = !errors.Is(err, errTooLarge) && !errors.Is(err, errNoRoom)
		if !failed {
			reply.Fault = fault
		}
	}
	reply.MadeUp = header(gateway.MockHeader) != ""
	if failed {
		reply.RetryAfter, reply.HasRetryAfter = wire.ParseRetryAfter(
			header("Retry-After-Ms"), header("Retry-After"), time.Now())
	}
}

// isSlow reports whether the body is compressed or large.
func (r *replyReader) isSlow(encoding string) bool { return encoding != "" || len(r.body) > usualSize }

// decode takes turns with slow bodies: thousands at once would fill memory, and delay a stop.
func (r *replyReader) decode(x *exchange, status int, encoding string) (err error) {
	t, body := r.transport, r.body
	if r.isSlow(encoding) {
		if err := t.decoding.Acquire(t.ctx, 1); err != nil {
			return err
		}
		defer t.decoding.Release(1)
	}
	if encoding != "" {
		r.plain, err = Decompress(r.plain[:0], body, encoding)
		if err != nil {
			return err
		}
		body = r.plain
	}
	r.decoder.Decode(&x.reply, t.endpoint.Wire, x.Questions, status, body)
	r.hideSecrets(&x.reply)
	return nil
}

func (r *replyReader) hideSecrets(reply *gateway.Reply) {
	e := r.transport.endpoint
	if reply.Message != "" {
		reply.Message = e.secrets.hide(reply.Message)
	}
	if reply.Model != r.model {
		r.model, r.safeModel = reply.Model, e.secrets.hide(reply.Model)
	}
	if reply.Model != e.Model {
		reply.Model = r.safeModel
	}
	for i := range reply.Answers {
		a := &reply.Answers[i]
		if a.Invalid != "" {
			a.Invalid = e.secrets.hide(a.Invalid)
		}
	}
}
