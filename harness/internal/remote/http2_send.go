package remote

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"

	"github.com/jevprobe/probe/internal/setting"
)

const (
	// What holds on a connection until its other end says otherwise.
	frameSize   = 16 << 10
	firstWindow = 1<<16 - 1
	tableSize   = 4096
	usualLimit  = 1000 // on streams; the standard has none

	// receiveWindow holds no response back. Each is taken as it comes, within the limits on its size.
	receiveWindow = 4 * maxBody
)

// A streamConn is an HTTP/2 connection. Frames gather in out, where writing cannot fail, until a flush.
type streamConn struct {
	link
	pool    *streamPool
	framer  *http2.Framer
	out     bytes.Buffer
	encoder *hpack.Encoder
	block   bytes.Buffer // the encoder's output

	streams   map[uint32]*stream
	nextID    uint32
	limit     int
	unheard   int  // streams cancelled since the target's last frame; they keep their room, or a dead link stays in use
	retired   bool // it takes no more streams
	keepUntil time.Duration

	idleSince  time.Duration
	staleUntil time.Duration // if it breaks by then, with no frame, it had been lost while idle

	window, streamWindow int       // how much more data the target will take, and how much on a new stream
	blocked              []*stream // those with data that waits for a window, oldest first

	received int       // data that has not been made good in the target's window
	unread   int       // acknowledgements in a row that were queued behind a write
	ended    []*stream // by the last frame
}

// connect dials, and waits to be told how many streams the target allows.
func (p *streamPool) connect(ctx context.Context) (*streamConn, error) {
	ctx, cancel := p.connecting(ctx)
	defer cancel()
	l, err := p.endpoint.dial(ctx, http2Protocol)
	if err != nil {
		return nil, err
	}
	c := newStreamConn(p, l)
	stopWatching := context.AfterFunc(ctx, c.close)
	err = c.greet()
	switch {
	case !stopWatching():
		err = ctx.Err()
	case err == nil && c.limit > 0:
		return c, nil
	case err == nil || !refusedTLS(err):
		err = fmt.Errorf("it opened no HTTP/2 stream; if it speaks only HTTP/1.1, leave out %s", setting.HTTP2)
	}
	c.close()
	return nil, err
}

func newStreamConn(p *streamPool, l link) *streamConn {
	c := &streamConn{
		link: l, pool: p, streams: map[uint32]*stream{}, nextID: 1, limit: usualLimit,
		window: firstWindow, streamWindow: firstWindow,
	}
	c.encoder = hpack.NewEncoder(&c.block)
	c.framer = http2.NewFramer(&c.out, bufio.NewReaderSize(l.stream, frameSize))
	c.framer.ReadMetaHeaders, c.framer.MaxHeaderListSize = hpack.NewDecoder(tableSize, nil), maxHeaders
	c.framer.SetMaxReadFrameSize(frameSize)
	c.framer.SetReuseFrames()
	return c
}

func (c *streamConn) greet() error {
	c.out.WriteString(http2.ClientPreface)
	_ = c.framer.WriteSettings(
		http2.Setting{ID: http2.SettingEnablePush, Val: 0},
		http2.Setting{ID: http2.SettingInitialWindowSize, Val: receiveWindow},
		http2.Setting{ID: http2.SettingMaxHeaderListSize, Val: maxHeaders})
	_ = c.framer.WriteWindowUpdate(0, receiveWindow-firstWindow)
	c.flush()
	frame, err := c.framer.ReadFrame()
	if err != nil {
		return err
	}
	settings, ok := frame.(*http2.SettingsFrame)
	if !ok || settings.IsAck() {
		return errNotHTTP2
	}
	return c.takeSettings(settings)
}

func (c *streamConn) hasRoom() bool { return !c.retired && len(c.streams)+c.unheard < c.limit }

func (c *streamConn) open(s *stream, now time.Duration) {
	if len(c.streams) == 0 && now-c.idleSince >= safeIdle {
		c.staleUntil = now + c.echoTime()
	}
	s.conn, s.id, s.window = c, c.nextID, c.streamWindow
	c.streams[s.id] = s
	c.nextID += 2
	c.retired = c.nextID > math.MaxInt32
	c.writeHeaders(s)
	if !c.writeData(s) {
		c.blocked = append(c.blocked, s)
	}
	if c.out.Len() >= frameSize { // or the first of a burst would wait for the last
		c.flush()
	}
}

func (c *streamConn) writeHeaders(s *stream) {
	for _, field := range c.pool.fields {
		_ = c.encoder.WriteField(field)
	}
	_ = c.encoder.WriteField(hpack.HeaderField{Name: "content-length", Value: strconv.Itoa(len(s.unsent))})
	part := c.block.Next(frameSize)
	first := http2.HeadersFrameParam{StreamID: s.id, BlockFragment: part, EndHeaders: c.block.Len() == 0}
	_ = c.framer.WriteHeaders(first)
	for c.block.Len() > 0 {
		part = c.block.Next(frameSize)
		_ = c.framer.WriteContinuation(s.id, c.block.Len() == 0, part)
	}
}

// writeData writes what the windows allow, and reports whether that was all.
func (c *streamConn) writeData(s *stream) bool {
	for len(s.unsent) > 0 {
		n := min(len(s.unsent), frameSize, s.window, c.window)
		if n <= 0 {
			return false
		}
		_ = c.framer.WriteData(s.id, n == len(s.unsent), s.unsent[:n])
		s.unsent, s.window, c.window = s.unsent[n:], s.window-n, c.window-n
	}
	s.unsent = nil
	return true
}

func (c *streamConn) unblock() { c.blocked = slices.DeleteFunc(c.blocked, c.writeData) }

// flush leaves a failure for the reader to meet, since responses may have come before it.
func (c *streamConn) flush() {
	if c.out.Len() > 0 {
		_, _ = c.stream.Write(c.out.Next(c.out.Len()))
	}
}

func (c *streamConn) cancel(s *stream) {
	if c.streams[s.id] != s {
		return
	}
	_ = c.framer.WriteRSTStream(s.id, http2.ErrCodeCancel)
	c.flush()
	c.unheard++
	c.remove(s)
	if s.reader != nil {
		s.reader.release()
	}
}

func (c *streamConn) remove(s *stream) {
	delete(c.streams, s.id)
	if s.unsent != nil {
		s.unsent, c.blocked = nil, slices.DeleteFunc(c.blocked, func(other *stream) bool { return other == s })
	}
	if len(c.streams) == 0 {
		now := c.pool.now()
		c.idleSince, c.keepUntil = now, now+keepFor(s.header("Keep-Alive"))
		c.closeIfSpent(now)
	}
}

func (c *streamConn) closeIfSpent(now time.Duration) bool {
	spent := len(c.streams) == 0 && (c.retired || now >= c.keepUntil)
	if spent {
		c.retired = true
		go c.close() // it waits for the reader
	}
	return spent
}

func (c *streamConn) close() { _ = c.socket.Close() }
