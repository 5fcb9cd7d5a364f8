package capture

import (
	"bufio"
	"cmp"
	"io"
	"math"
	"net"
	"net/http"
)

// passReplies passes on every byte of the target's replies, as it is, for as long as that connection lasts.
func (l *link) passReplies() {
	defer close(l.replied)
	defer l.target.Close()
	t := &tap{link: l}
	head := &io.LimitedReader{R: t}
	in := bufio.NewReader(head)
	for {
		head.N = mostHead
		_, err := in.Peek(1)
		if l.idle.CompareAndSwap(true, false) {
			return // the target closed it, or spoke out of turn
		}
		x, last := <-l.sent, false
		if err == nil {
			last, err = l.readReply(x, in, head)
		}
		if l.hungUp.Load() {
			err = net.ErrClosed // a reply that crosses the hang-up answers nobody
		}
		// The exchange ends before its last bytes go on, and so before any call that waited for them can begin.
		if err == nil {
			l.end(x, "", "")
		} else {
			l.fail(x, err, true)
		}
		unheard := t.flush()
		if err == nil && x.status == http.StatusSwitchingProtocols {
			l.upgraded, last = true, true
			l.replied <- struct{}{}
			_, _ = io.Copy(io.Discard, in) // the tap passes it on
		}
		l.busy.Add(-1)
		if last || cmp.Or(err, unheard) != nil {
			l.stopWriting()
			return
		}
		l.idle.Store(true)
		l.replied <- struct{}{}
	}
}

// readReply reads a reply to its end, and keeps the start of an attempt's. It reports whether no other can follow.
//
//nolint:bodyclose // the body is the link's own connection, and is read to its end
func (l *link) readReply(x *exchange, in *bufio.Reader, head *io.LimitedReader) (last bool, err error) {
	reply, err := http.ReadResponse(in, x.request)
	for err == nil && reply.StatusCode < 200 && reply.StatusCode != http.StatusSwitchingProtocols {
		reply, err = http.ReadResponse(in, x.request)
	}
	if err != nil {
		return true, err
	}
	head.N = math.MaxInt64
	x.status, x.header = reply.StatusCode, reply.Header
	last = reply.Close || x.request.Close
	switch {
	case x.finished:
	case reply.ContentLength >= 0 && reply.ContentLength <= mostRead:
		x.reply = make([]byte, reply.ContentLength)
		_, err = io.ReadFull(reply.Body, x.reply)
		return last, err
	default:
		x.reply, err = io.ReadAll(io.LimitReader(reply.Body, mostRead+1))
	}
	_, rest := io.Copy(io.Discard, reply.Body)
	return last, cmp.Or(err, rest)
}

// A tap gives the application what was read from the target, before it waits for more.
type tap struct {
	link *link
	held []byte
}

func (t *tap) Read(p []byte) (int, error) {
	if err := t.flush(); err != nil {
		return 0, err
	}
	n, err := t.link.target.Read(p)
	t.held = append(t.held, p[:n]...)
	return n, err
}

func (t *tap) flush() error {
	if len(t.held) == 0 {
		return nil
	}
	_, err := t.link.app.Write(t.held)
	t.held = t.held[:0]
	if err != nil {
		t.link.hungUp.Store(true)
	}
	return err
}
