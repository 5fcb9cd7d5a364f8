package remote

import (
	"cmp"
	"fmt"
	"net/url"

	"golang.org/x/net/http/httpproxy"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/transport"
)

// Resolve checks the options of a target other than the mock and reads its key. It sends nothing.
func Resolve(o transport.Options) (*Endpoint, error) {
	e, err := locate(o)
	if err != nil {
		return nil, err
	}
	if err := e.findProxy(); err != nil {
		return nil, err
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
func ResolveMock(o transport.Options, baseURL string) (*Endpoint, error) {
	if o.HTTP2 {
		return nil, setting.HTTP2.Errorf("needs a %s: the mock speaks HTTP/1.1", setting.Target)
	}
	if o.Target == "" && (o.KeyEnv != "" || o.EnvFile != "") {
		return nil, setting.KeyEnv.Errorf("and %s need a %s: the mock takes no key", setting.EnvFile, setting.Target)
	}
	w, err := chosenWire(o, wire.Vercel)
	if err != nil {
		return nil, err
	}
	u, err := url.Parse(baseURL + w.Path)
	if err != nil {
		return nil, fmt.Errorf("the mock's address: %w", err)
	}
	e := &Endpoint{Wire: w, name: mockName, url: u, mock: true}
	return e, e.configure(o)
}

func (e *Endpoint) findProxy() (err error) {
	if e.proxy, err = httpproxy.FromEnvironment().ProxyFunc()(e.url); err != nil {
		return fmt.Errorf("the proxy's setting: %w", err)
	}
	return nil
}

// configure applies the options that every target takes.
func (e *Endpoint) configure(o transport.Options) error {
	e.Model, e.http2 = cmp.Or(o.Model, e.usualModel()), o.HTTP2
	if err := e.addHeaders(o.Headers); err != nil {
		return err
	}
	if e.Keyed && !e.private() {
		return setting.Target.Wrap(errKeyInPlainHTTP)
	}
	if err := e.trust(o.CA); err != nil {
		return err
	}
	e.secrets.addURL(e.proxy)
	if e.secrets.hideKeys(e.Model) == hidden {
		return setting.Model.Errorf("holds the key")
	}
	e.note(setting.CA, o.CA)
	e.note(setting.EnvFile, o.EnvFile)
	if o.KeyEnv != "" && !e.mock {
		e.note(setting.KeyEnv, cmp.Or(usualVariable.FindString(o.KeyEnv), hidden))
	}
	if o.HTTP2 {
		e.note(setting.HTTP2, "true")
	}
	if o.Preconnect {
		e.note(setting.Preconnect, "true")
	}
	if e.proxy != nil {
		e.note("proxy", e.proxy.Scheme+"://"+e.proxy.Host)
	}
	return nil
}
