package transport

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strconv"

	"golang.org/x/net/http/httpproxy"

	"github.com/jevprobe/probe/internal/wire"
)

// Mock is the name of the default target.
const Mock = "mock"

// Options say where attempts go and how. The zero value is the mock.
type Options struct {
	Target  string // mock, a named target, or an endpoint's full URL
	Wire    string // vercel, vercel-typesafe, typesafe or openrouter; "" is the one that the URL's path tells
	Model   string // "" is the usual name on the target's wire
	KeyEnv  string // the environment variable that holds the key
	EnvFile string // a .env file, for a variable that the environment lacks
	// KeyOptional lets a target resolve without its key, for a plan that sends nothing.
	KeyOptional bool

	Headers []string // each "Name: value"
	CA      string   // a PEM file of certificates to trust beside the system's
	HTTP2   bool
	// Preconnect asks whoever starts the run to call Transport.Preconnect first.
	Preconnect bool
}

// IsMock reports whether the target is the run's own mock.
func (o Options) IsMock() bool { return o.Target == "" || o.Target == Mock }

// Resolve checks the options of a target other than the mock and reads its key. It sends nothing.
func (o Options) Resolve() (*Endpoint, error) {
	if o.IsMock() {
		return nil, errors.New("--target: the mock has no address until it is started")
	}
	e, err := o.locate()
	if err != nil {
		return nil, err
	}
	if e.proxy, err = httpproxy.FromEnvironment().ProxyFunc()(e.url); err != nil {
		return nil, fmt.Errorf("the proxy's setting: %w", err)
	}
	if err := e.authorize(o); err != nil {
		return nil, err
	}
	if err := e.configure(o); err != nil {
		return nil, err
	}
	e.MayBill = e.MayBill || e.Keyed || !e.local() || len(o.Headers) > 0
	return e, nil
}

// ResolveMock is the endpoint of the embedded mock at baseURL. It gets no key and no proxy.
func (o Options) ResolveMock(baseURL string) (*Endpoint, error) {
	if o.HTTP2 {
		return nil, errors.New("--http2 needs a --target: the mock speaks HTTP/1.1")
	}
	if o.Target == "" && (o.KeyEnv != "" || o.EnvFile != "") {
		return nil, errors.New("--key-env and --env-file need a --target: the mock takes no key")
	}
	w, err := o.chosenWire(wire.Vercel)
	if err != nil {
		return nil, err
	}
	u, err := url.Parse(baseURL + w.Path)
	if err != nil {
		return nil, fmt.Errorf("the mock's address: %w", err)
	}
	e := &Endpoint{Wire: w, name: Mock, url: u, luck: true}
	return e, e.configure(o)
}

// configure applies the options that every target takes.
func (e *Endpoint) configure(o Options) error {
	e.Model, e.http2 = cmp.Or(o.Model, e.usualModel()), o.HTTP2
	if err := e.addHeaders(o.Headers); err != nil {
		return err
	}
	if err := e.checkSecretsAreSafe(); err != nil {
		return err
	}
	if err := e.trust(o.CA); err != nil {
		return err
	}
	e.secrets.addURL(e.proxy)
	if e.secrets.revealedBy(e.Model) {
		return errors.New("--model holds the key")
	}
	e.note("ca", o.CA)
	for flag, set := range map[string]bool{"http2": o.HTTP2, "preconnect": o.Preconnect} {
		if set {
			e.note(flag, strconv.FormatBool(set))
		}
	}
	if e.proxy != nil {
		e.note("proxy", e.proxy.Scheme+"://"+e.proxy.Host)
	}
	return nil
}
