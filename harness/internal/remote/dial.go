package remote

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/proxy"
)

// The protocols, as TLS names them.
const (
	http1Protocol = "http/1.1"
	http2Protocol = "h2"
)

var errNoHTTP2 = errors.New("the target does not speak HTTP/2")

// A link is a connection on which HTTP can be spoken to the target.
type link struct {
	socket    *socket
	stream    net.Conn      // the socket, or TLS over it
	roundTrip time.Duration // as long as it took to reach the target, before TLS
}

// Keep-alive probes would cost four system calls a connection, and hide what an application meets.
var dialer = net.Dialer{KeepAlive: -1}

func (e *Endpoint) dial(ctx context.Context, protocol string) (l link, err error) {
	began := time.Now()
	tcp, err := dialer.DialContext(ctx, "tcp", e.firstHop())
	if err != nil {
		return l, err
	}
	l.socket, err = newSocket(tcp.(*net.TCPConn))
	if err == nil && e.forwarded() {
		l.stream, err = e.secure(ctx, l.socket, e.proxy, http1Protocol)
	} else if err == nil {
		l.stream, err = e.tunnel(ctx, l.socket)
	}
	l.roundTrip = time.Since(began)
	if err == nil {
		l.stream, err = e.secure(ctx, l.stream, e.url, protocol)
	}
	if err != nil {
		_ = tcp.Close()
	}
	return l, err
}

// firstHop is the address of the proxy, or else of the target.
func (e *Endpoint) firstHop() string { return address(cmp.Or(e.proxy, e.url)) }

func address(u *url.URL) string {
	usualPorts := map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), usualPorts[u.Scheme]))
}

// forwarded reports whether a proxy is handed each request. Many refuse a tunnel for plain HTTP.
func (e *Endpoint) forwarded() bool {
	return e.proxy != nil && strings.HasPrefix(e.proxy.Scheme, "http") && e.url.Scheme == "http" && !e.http2
}

func (e *Endpoint) proxyHeader() http.Header {
	user := e.proxy.User
	if user == nil {
		return http.Header{}
	}
	return http.Header{"Proxy-Authorization": {"Basic " + basicCredentials(user)}}
}

// tunnel carries a connection to the first hop on to the target.
func (e *Endpoint) tunnel(ctx context.Context, conn net.Conn) (net.Conn, error) {
	if e.proxy == nil {
		return conn, nil
	}
	target := address(e.url)
	if socks, err := proxy.FromURL(e.proxy, dialed{conn}); err == nil {
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", target)
	}
	conn, err := e.secure(ctx, conn, e.proxy, http1Protocol)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	ask := &http.Request{
		Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: e.proxyHeader(),
	}
	_ = ask.Write(conn) // the read tells of a failure
	in := bufio.NewReader(io.LimitReader(conn, maxHeaders))
	reply, err := http.ReadResponse(in, ask) //nolint:bodyclose // the body is the tunnel
	switch {
	case err != nil:
		return nil, cmp.Or(ctx.Err(), err)
	case reply.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("it answered %d (%s)", reply.StatusCode, http.StatusText(reply.StatusCode))
	case in.Buffered() > 0: // an HTTP/2 server need not wait to be spoken to
		early, _ := in.Peek(in.Buffered())
		return begunConn{conn, io.MultiReader(bytes.NewReader(early), conn)}, nil
	}
	return conn, nil
}

// dialed is a dialer whose connection has been made.
type dialed struct{ conn net.Conn }

func (d dialed) Dial(_, _ string) (net.Conn, error) { return d.conn, nil }

// A begunConn is one from which too much was read.
type begunConn struct {
	net.Conn
	whole io.Reader
}

func (c begunConn) Read(p []byte) (int, error) { return c.whole.Read(p) }

// secure starts TLS if the URL calls for it.
func (e *Endpoint) secure(ctx context.Context, conn net.Conn, u *url.URL, protocol string) (net.Conn, error) {
	if u.Scheme != "https" {
		return conn, nil
	}
	config := cmp.Or(e.tls, new(tls.Config)).Clone()
	config.ServerName, config.NextProtos = u.Hostname(), []string{protocol}
	secured := tls.Client(conn, config)
	err := secured.HandshakeContext(ctx)
	if err == nil && protocol == http2Protocol && secured.ConnectionState().NegotiatedProtocol != protocol {
		err = errNoHTTP2
	}
	return secured, err
}
