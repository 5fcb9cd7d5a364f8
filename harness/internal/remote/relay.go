package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/sent"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/transport"
)

// A Relay is a target for an application's own requests, which bring their own keys. It adds nothing to them.
type Relay struct {
	endpoint *Endpoint
	base     string     // the path before a wire's own, as it is escaped
	chosen   *wire.Wire // the user's, for a path that tells none
	foreign  map[string]*namedTarget
}

// NewRelay checks the options for a capture. The target may be a base URL. For the mock, mockURL is where it listens.
func NewRelay(o transport.Options, mockURL string) (*Relay, error) {
	if o.KeyEnv != "" || o.EnvFile != "" || o.Model != "" || len(o.Headers) > 0 {
		return nil, errors.New("a capture adds no key, header or model: the application sends its own")
	}
	if o.HTTP2 {
		return nil, setting.HTTP2.Errorf("cannot go with a capture, which passes the application's HTTP/1.1 on")
	}
	r, mock := &Relay{foreign: map[string]*namedTarget{}}, o.IsMock()
	var err error
	r.chosen, err = chosenWire(o, nil)
	if err != nil {
		return nil, err
	}
	if mock {
		o.Target = mockURL
	}
	if !slices.Contains(Targets(), o.Target) {
		o.Wire = cmp.Or(o.Wire, wire.Vercel.Name) // each request's path tells its own
	}
	e, err := locate(o)
	if err != nil {
		return nil, err
	}
	if e.url.User != nil || e.url.RawQuery != "" {
		return nil, setting.Target.Errorf("has a password or a query, but a capture adds nothing to a request: " +
			"let the application send it")
	}
	if mock {
		e.name = mockName
	}
	r.endpoint, r.base = e, strings.TrimRight(e.url.EscapedPath(), "/")
	w := wire.Ending(r.base, wire.All)
	if w != nil {
		r.base = strings.TrimSuffix(r.base, w.Path)
	}
	for _, t := range namedTargets {
		key := strings.TrimSpace(os.Getenv(t.keyEnv))
		if e.Named && key != "" && key != strings.TrimSpace(os.Getenv(e.vendor.keyEnv)) {
			r.foreign["Bearer "+key] = t
		}
	}
	if err := e.findProxy(); err != nil {
		return nil, err
	}
	return r, e.configure(o)
}

// Info is as for an Endpoint.
func (r *Relay) Info() (name string, options map[string]string) { return r.endpoint.Info() }

// Dial opens a connection on which HTTP/1.1 can be spoken to the target. Through a proxy, that is a tunnel.
func (r *Relay) Dial(ctx context.Context) (net.Conn, error) {
	sent.Mark()
	e := r.endpoint
	tcp, err := new(net.Dialer).DialContext(ctx, "tcp", e.firstHop())
	if err != nil {
		return nil, err
	}
	conn, err := e.tunnel(ctx, tcp)
	if err == nil {
		conn, err = e.secure(ctx, conn, e.url, http1Protocol)
	}
	if err != nil {
		_ = tcp.Close()
		return nil, err
	}
	return conn, nil
}

// Route gives the URL at the target for a request, whatever host that names, and its path's wire, if any.
// Its error says why the request's key may not go there.
func (r *Relay) Route(in *http.Request) (*url.URL, *wire.Wire, error) {
	e, path := r.endpoint, in.URL.EscapedPath()
	if !strings.HasPrefix(path+"/", r.base+"/") {
		path = r.base + path
	}
	to := &url.URL{Scheme: e.url.Scheme, Host: e.url.Host, RawPath: path}
	to.Path, _ = url.PathUnescape(path) // both parts were escaped
	to.RawQuery, to.ForceQuery = in.URL.RawQuery, in.URL.ForceQuery
	w := wire.Ending(path, wire.All)
	if r.chosen != nil && to.Path == e.url.Path {
		w = r.chosen
	}
	t := r.foreign[in.Header.Get("Authorization")]
	if t != nil {
		return to, w, fmt.Errorf("this is the key of %s, and is not sent to %s", t.name, e.vendor.name)
	}
	if !e.private() && len(credentials(in)) > 0 {
		return to, w, errKeyInPlainHTTP
	}
	return to, w, nil
}

// credentials are the values of a request's headers and query that may be keys.
func credentials(in *http.Request) (values []string) {
	for _, named := range []map[string][]string{in.Header, in.URL.Query()} {
		for name := range named {
			if credentialName.MatchString(name) {
				values = append(values, named[name]...)
			}
		}
	}
	return values
}

// Hide makes text from the target fit for a record, without the keys of the request that it answered.
func (r *Relay) Hide(in *http.Request, text string) string {
	var keys secrets
	for _, value := range credentials(in) {
		keys.addKey(strings.TrimPrefix(value, "Bearer "))
	}
	return keys.hide(text)
}

// Explain classifies a failed exchange, in words that hold nothing that the target sent.
func (r *Relay) Explain(err error, connected bool) (gateway.Fault, string) {
	if !connected {
		return dialFault(err), r.endpoint.explain(dialFault(err), err)
	}
	// Package http gives these errors no type.
	if strings.Contains(err.Error(), "malformed") || strings.Contains(err.Error(), "headers exceeded") {
		return gateway.BadResponse, "the response is not valid HTTP"
	}
	return gateway.Broken, "the connection broke before the whole response came"
}
