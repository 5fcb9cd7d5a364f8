package remote

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/internal/wire"
)

// An Endpoint is a target with all that it takes to call it. It never changes,
// and may serve many transports.
type Endpoint struct {
	Wire  *wire.Wire
	Model string
	Named bool // it is on the host of a named target, however it was given
	Keyed bool // it is sent a key or another credential
	// MayBill is false only for a target on loopback that is sent nothing that could be a credential.
	MayBill bool

	name    string
	options map[string]string
	vendor  *namedTarget // nil unless Named
	keyEnv  string       // where the key came from, if there is one

	url     *url.URL
	host    string // for the Host header, if it is not the URL's
	header  http.Header
	proxy   *url.URL
	tls     *tls.Config
	http2   bool
	mock    bool // it is the run's own
	secrets secrets
}

// Info is the target's name and the settings that differ from the defaults, by name. Neither holds a secret.
func (e *Endpoint) Info() (name string, options map[string]string) {
	return e.name, maps.Clone(e.options)
}

// Format prints the name alone, so that no verb can print the key.
func (e *Endpoint) Format(f fmt.State, _ rune) { fmt.Fprint(f, e.name) }

func (e *Endpoint) note(name setting.Name, value string) {
	if value == "" {
		return
	}
	if e.options == nil {
		e.options = map[string]string{}
	}
	e.options[string(name)] = e.secrets.hide(value)
}

// private reports whether nobody on the network can read what the target is sent.
func (e *Endpoint) private() bool {
	return e.url.Scheme == "https" || e.local()
}

func (e *Endpoint) local() bool {
	ip, _ := netip.ParseAddr(e.url.Hostname())
	return e.proxy == nil && (ip.IsLoopback() || strings.EqualFold(e.url.Hostname(), "localhost"))
}

// trust loads the certificates now, so that the first connection's time does not include it.
func (e *Endpoint) trust(caFile string) error {
	if e.url.Scheme != "https" && caFile == "" {
		return nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return fmt.Errorf("reading the system's certificates: %w", err)
	}
	if caFile != "" {
		pem, err := textfile.Read(caFile, 16*textfile.MiB)
		if err != nil {
			return setting.CA.Wrap(err)
		}
		if !roots.AppendCertsFromPEM(pem) {
			return setting.CA.Wrap(textfile.Errorf(caFile, 0, "the file holds no certificate in PEM form"))
		}
	}
	e.tls = &tls.Config{RootCAs: roots}
	return nil
}
