package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	json "github.com/goccy/go-json"
	"github.com/valyala/fasthttp"

	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
)

const (
	maxBodySize = 4 << 20 // before and after decompression
	// ordinaryBodySize is twice the text that the usual token limits let through. A
	// larger body counts against the server's budget until its reply, and not only while it is read.
	ordinaryBodySize = 512 << 10
)

var tooLarge = wire.NewRefusal(413, "The request body is over the limit of 4 MiB.")

// readRequest returns one of three: an attempt for the model, the JSON of a page, or a refusal.
func (c *conn) readRequest(req *fasthttp.Request) (*jev.Request, []byte, *wire.Refusal) {
	header := &req.Header
	c.wire, c.headOnly, c.allow = nil, false, "POST"
	if err := header.Read(c.reader); err != nil {
		return nil, nil, c.unreadable(err)
	}
	c.last, c.headOnly = header.ConnectionClose(), header.IsHead()
	path, _, _ := bytes.Cut(header.RequestURI(), []byte{'?'})
	c.wire = wire.At(path)
	if c.wire == nil || !header.IsPost() {
		if c.wire == nil {
			c.allow = "GET, HEAD"
		}
		c.wire = nil
		c.last = c.last || header.ContentLength() > 0 || header.ContentLength() == chunked // its body stays unread
		page, refusal := c.server.page(string(header.Method()), string(path))
		return nil, page, refusal
	}
	c.server.countArrival(c.wire)
	request, refusal := c.readAttempt(req)
	return request, nil, refusal
}

// chunked is fasthttp's content length for a body that comes in chunks.
const chunked = -1

func (c *conn) readAttempt(req *fasthttp.Request) (*jev.Request, *wire.Refusal) {
	size := req.Header.ContentLength()
	if size > maxBodySize {
		return nil, c.unreadable(fasthttp.ErrBodyTooLarge)
	}
	if size == chunked || len(req.Header.ContentEncoding()) > 0 {
		size = maxBodySize
	}
	if size > maxHeaderSize && !c.reserve(size) {
		c.last = true
		return nil, wire.NewRefusal(503, "The mock is holding too many large requests at once.")
	}
	body, refusal := c.readBody(req)
	if len(body) <= ordinaryBodySize {
		defer c.release()
	}
	if refusal != nil {
		return nil, refusal
	}
	header := func(name string) string { return string(req.Header.Peek(name)) }
	request, refusal := c.server.decoder.Decode(c.wire, header, body)
	if refusal != nil {
		return nil, refusal
	}
	c.luck, c.longContext = 0, header(wire.LongContextHeader) == "true"
	luck := req.Header.Peek(wire.LuckHeader)
	if len(luck) > 0 {
		// The embedded mock takes any model, as a simulation does.
		c.luck, _ = strconv.ParseUint(string(luck), 16, 64)
	} else if !c.wire.Serves(request.Model) {
		return nil, wire.UnknownModel(request.Model)
	}
	return request, nil
}

// reserve waits for room in the server's budget for bodies.
func (c *conn) reserve(size int) bool {
	s := c.server
	if !s.bodies.TryAcquire(int64(size)) {
		ctx, cancel := context.WithTimeout(context.Background(), s.timeout)
		defer cancel()
		if s.bodies.Acquire(ctx, int64(size)) != nil {
			return false
		}
	}
	c.reserved = size
	return true
}

func (c *conn) release() {
	if c.reserved > 0 {
		c.server.bodies.Release(int64(c.reserved))
		c.reserved = 0
	}
}

func (c *conn) readBody(req *fasthttp.Request) ([]byte, *wire.Refusal) {
	if req.MayContinue() {
		c.write([]byte("HTTP/1.1 100 Continue\r\n\r\n"))
	}
	const parseMultipart = false
	if err := req.ContinueReadBody(c.reader, maxBodySize, parseMultipart); err != nil {
		return nil, c.unreadable(err)
	}
	body, err := req.BodyUncompressedWithLimit(maxBodySize)
	switch {
	case err == nil:
		return body, nil
	case errors.Is(err, fasthttp.ErrBodyTooLarge):
		return nil, tooLarge
	case errors.Is(err, fasthttp.ErrContentEncodingUnsupported):
		return nil, wire.NewRefusal(415, "The Content-Encoding must be zstd, gzip, deflate or br.")
	}
	return nil, wire.NewRefusal(400, "The request body cannot be decompressed.")
}

// unreadable refuses a request whose end cannot be found, so that the connection must end with it.
// The cause is not repeated, since fasthttp's errors quote the headers, and so the key.
func (c *conn) unreadable(err error) *wire.Refusal {
	c.last = true
	_, longHeader := errors.AsType[*fasthttp.ErrSmallBuffer](err)
	switch {
	case errors.Is(err, fasthttp.ErrBodyTooLarge):
		return tooLarge
	case longHeader:
		return wire.NewRefusal(431, "The request's headers are over the limit of 8 KiB.")
	case !c.deadline.IsZero() && !time.Now().Before(c.deadline):
		return wire.NewRefusal(408, fmt.Sprintf("The request took more than %v to arrive.", c.server.timeout))
	}
	return wire.NewRefusal(400, "The request is not valid HTTP/1.1.")
}

// page answers a request that is no attempt.
func (s *Server) page(method, path string) (page []byte, _ *wire.Refusal) {
	switch path {
	case "/health":
		page = []byte(`{"status":"ok"}`)
	case "/counts":
		page, _ = json.Marshal(s.Counts()) // numbers and strings cannot fail
	case "/v1/models", "/typesafe/v1/models":
		page = []byte(`{"models":[{"name":"jev-latest","description":"A mock of Jev","release_date":"2026-09-01"}]}`)
	default:
		if wire.At(path) != nil {
			return nil, wire.NewRefusal(405, "This path takes POST.")
		}
		return nil, wire.NewRefusal(404, "No such path. Post to one of "+wire.Paths(wire.All)+".")
	}
	if method != fasthttp.MethodGet && method != fasthttp.MethodHead {
		return nil, wire.NewRefusal(405, "This path takes GET.")
	}
	return page, nil
}
