package remote

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"golang.org/x/net/proxy"

	"github.com/jevprobe/probe/internal/sent"
)

// Dial opens a connection on which HTTP/1.1 can be spoken to the target. Through a proxy, that is a tunnel.
func (r *Relay) Dial(ctx context.Context) (net.Conn, error) {
	sent.Mark()
	conn, err := r.reach(ctx)
	if err != nil {
		return nil, err
	}
	return r.secure(ctx, conn, r.endpoint.url)
}

func (r *Relay) reach(ctx context.Context) (net.Conn, error) {
	e, direct := r.endpoint, new(net.Dialer)
	if e.proxy == nil {
		return direct.DialContext(ctx, "tcp", e.address())
	}
	if socks, err := proxy.FromURL(e.proxy, direct); err == nil {
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", e.address())
	}
	conn, err := direct.DialContext(ctx, "tcp", (&Endpoint{url: e.proxy}).address())
	if err == nil {
		conn, err = r.secure(ctx, conn, e.proxy)
	}
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	ask := &http.Request{
		Method: http.MethodConnect, URL: &url.URL{Opaque: e.address()}, Host: e.address(), Header: http.Header{},
	}
	user := e.proxy.User
	if user != nil {
		ask.Header.Set("Proxy-Authorization", "Basic "+basicCredentials(user.Username(), password(user)))
	}
	_ = ask.Write(conn)                                         // the read tells of a failure
	reply, err := http.ReadResponse(bufio.NewReader(conn), ask) //nolint:bodyclose // the body is the tunnel
	if err == nil && reply.StatusCode != http.StatusOK {
		err = fmt.Errorf("it answered %d", reply.StatusCode)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// secure starts TLS if the URL calls for it.
func (r *Relay) secure(ctx context.Context, conn net.Conn, u *url.URL) (net.Conn, error) {
	if u.Scheme != "https" {
		return conn, nil
	}
	config := cmp.Or(r.endpoint.tls, new(tls.Config)).Clone()
	config.ServerName, config.NextProtos = u.Hostname(), []string{"http/1.1"}
	secured := tls.Client(conn, config)
	if err := secured.HandshakeContext(ctx); err != nil {
		conn.Close()
		return nil, err
	}
	return secured, nil
}
