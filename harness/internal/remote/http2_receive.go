package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"golang.org/x/net/http2"

	"github.com/jevprobe/probe/internal/gateway"
)

var (
	errNotHTTP2 = errors.New("the response is not valid HTTP/2")
	errFlood    = errors.New("the target asks for acknowledgements, and does not read them")
)

// serve reads frames until the connection ends. It decodes responses outside the lock.
func (c *streamConn) serve() {
	defer context.AfterFunc(c.pool.ctx, c.close)()
	defer c.close()
	for open := true; open; {
		frame, err := c.framer.ReadFrame()
		c.pool.mu.Lock()
		if err == nil {
			err = c.take(frame)
		}
		open = err == nil || c.survive(err)
		c.pool.mu.Unlock()
		for _, s := range c.ended {
			c.pool.finish(s)
		}
		clear(c.ended)
		c.ended = c.ended[:0]
	}
}

// take acts on a frame. One for a stream that has ended is dropped, as it may have crossed a reset.
func (c *streamConn) take(frame http2.Frame) error {
	c.unheard, c.staleUntil = 0, 0
	s := c.streams[frame.Header().StreamID]
	switch f := frame.(type) {
	case *http2.MetaHeadersFrame:
		if s != nil {
			c.advance(s, c.takeHeaders(s, f), f.StreamEnded())
		}
	case *http2.DataFrame:
		c.renewWindow(int(f.Length))
		if s != nil {
			c.advance(s, s.takeData(f.Data()), f.StreamEnded())
		}
	case *http2.RSTStreamFrame:
		if s != nil {
			c.takeReset(s, f.ErrCode)
		}
	case *http2.GoAwayFrame:
		c.takeGoAway(f.LastStreamID)
	case *http2.WindowUpdateFrame:
		return c.takeWindow(s, f)
	case *http2.SettingsFrame:
		return c.takeSettings(f)
	case *http2.PingFrame:
		if !f.IsAck() {
			_ = c.framer.WritePing(true, f.Data)
			return c.acknowledge()
		}
	case *http2.PushPromiseFrame:
		return http2.ConnectionError(http2.ErrCodeProtocol)
	}
	return nil
}

// survive ends the streams that an error concerns, and reports whether the connection can go on.
func (c *streamConn) survive(err error) bool {
	if bad, ok := errors.AsType[http2.StreamError](err); ok {
		s := c.streams[bad.StreamID]
		if s != nil {
			c.advance(s, errNotHTTP2, false)
		}
		return true
	}
	if code, ok := errors.AsType[http2.ConnectionError](err); ok {
		_ = c.framer.WriteGoAway(0, http2.ErrCode(code), nil)
		c.flush()
		err = errNotHTTP2
	}
	if c.pool.now() < c.staleUntil && readFault(err) == gateway.Broken {
		err = errNotTaken
	}
	c.retired = true
	for _, s := range c.streams {
		c.end(s, err)
	}
	return false
}

func (c *streamConn) takeHeaders(s *stream, f *http2.MetaHeadersFrame) error {
	status, _ := strconv.Atoi(f.PseudoValue("status"))
	switch {
	case f.Truncated:
		return errLongHeaders
	case s.reader != nil && f.StreamEnded(), status/100 == 1: // trailers, or an interim response
		return nil
	case s.reader != nil, status < 200, status > 999:
		return errNotHTTP2
	}
	s.status, s.fields, s.reader = status, f.RegularFields(), c.pool.borrowReader()
	s.announced = -1
	if length, err := strconv.ParseUint(s.header("Content-Length"), 10, 63); err == nil {
		s.announced = int64(length)
	}
	if s.announced > maxBody {
		return errTooLarge
	}
	size := 0
	for _, field := range s.fields {
		size += int(field.Size())
	}
	if size > usualSize {
		return s.reader.hold(size)
	}
	return nil
}

func (s *stream) header(name string) string {
	for _, field := range s.fields {
		if len(field.Name) == len(name) && strings.EqualFold(field.Name, name) {
			return field.Value
		}
	}
	return ""
}

func (s *stream) takeData(data []byte) error {
	if s.reader == nil {
		return errNotHTTP2
	}
	_, err := s.reader.Write(data)
	return err
}

// advance ends a stream whose response has failed or is whole, and resets it if either side had more to send.
func (c *streamConn) advance(s *stream, err error, last bool) {
	if err == nil && !last {
		return
	}
	if !last || s.unsent != nil {
		_ = c.framer.WriteRSTStream(s.id, http2.ErrCodeCancel)
		c.flush()
	}
	switch {
	case err != nil:
	case s.reader == nil:
		err = errNotHTTP2
	case int64(len(s.reader.body)) < s.announced:
		err = io.ErrUnexpectedEOF
	case s.announced >= 0 && int64(len(s.reader.body)) > s.announced:
		err = errNotHTTP2
	}
	c.end(s, err)
}

func (c *streamConn) takeReset(s *stream, code http2.ErrCode) {
	if code == http2.ErrCodeRefusedStream {
		c.retired = true
		c.end(s, errNotTaken)
		return
	}
	c.end(s, fmt.Errorf("%w: the target reset the stream with %v", errInterrupted, code))
}

func (c *streamConn) takeGoAway(lastTaken uint32) {
	c.retired = true
	for _, s := range c.streams {
		if s.id > lastTaken {
			c.end(s, errNotTaken)
		}
	}
}

func (c *streamConn) end(s *stream, err error) {
	s.err, c.ended = err, append(c.ended, s)
	c.remove(s)
}

// renewWindow lets the target send on. A stream's own window outlasts the largest response.
func (c *streamConn) renewWindow(taken int) {
	c.received += taken
	if c.received >= receiveWindow/2 {
		_ = c.framer.WriteWindowUpdate(0, uint32(c.received))
		c.received = 0
		c.flush()
	}
}

func (c *streamConn) takeWindow(s *stream, f *http2.WindowUpdateFrame) error {
	window := &c.window
	if s != nil {
		window = &s.window
	} else if f.StreamID != 0 {
		return nil
	}
	if int64(*window)+int64(f.Increment) > math.MaxInt32 {
		return http2.ConnectionError(http2.ErrCodeFlowControl)
	}
	*window += int(f.Increment)
	if len(c.blocked) > 0 {
		c.unblock()
		c.flush()
	}
	return nil
}

// takeSettings passes over a larger size of frame, which need not be used.
func (c *streamConn) takeSettings(f *http2.SettingsFrame) error {
	if f.IsAck() {
		return nil
	}
	if err := f.ForeachSetting(http2.Setting.Valid); err != nil {
		return err
	}
	for i := range f.NumSettings() {
		setting := f.Setting(i)
		value := int(min(setting.Val, math.MaxInt32))
		switch setting.ID {
		case http2.SettingMaxConcurrentStreams:
			c.limit = value
		case http2.SettingHeaderTableSize:
			c.encoder.SetMaxDynamicTableSize(setting.Val)
		case http2.SettingInitialWindowSize:
			for _, s := range c.streams {
				s.window += value - c.streamWindow
			}
			c.streamWindow = value
		}
	}
	_ = c.framer.WriteSettingsAck()
	c.unblock()
	return c.acknowledge()
}

// acknowledge sends the answer to a PING or to SETTINGS. Unread ones must not fill memory.
func (c *streamConn) acknowledge() error {
	const mostUnread = 10_000
	c.flush()
	c.unread++
	if !c.socket.behind() {
		c.unread = 0
	}
	if c.unread > mostUnread {
		return errFlood
	}
	return nil
}

// finish hands over what became of a stream.
func (p *streamPool) finish(s *stream) {
	switch {
	case s.reader != nil:
		came := p.epoch.Add(p.now())
		decode := func() {
			s.reader.read(s.exchange, s.status, s.header, s.err)
			s.reader.release()
			p.loop.PostSince(came, func() { p.deliver(s.exchange) })
		}
		if s.reader.isSlow(s.header("Content-Encoding")) { // the other streams must not wait for it
			p.goroutines.Go(decode)
		} else {
			decode()
		}
	case !errors.Is(s.err, errNotTaken):
		p.fail(s.exchange, readFault(s.err), s.err)
	case s.fresh && s.reply.Connect > 0 && s.id == 1: // a new connection took nothing, so resending gets nowhere
		p.fail(s.exchange, gateway.Unreachable, s.err)
	default:
		p.fail(s.exchange, gateway.Stale, s.err)
	}
}
