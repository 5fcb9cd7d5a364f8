package remote

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/transport"
)

const mockName = "mock"

type namedTarget struct {
	name, host string
	wire       *wire.Wire
	keyEnv     string
	account    string // where its keys and credit are managed
}

var namedTargets = []*namedTarget{
	{
		name: "vercel", host: "ai-gateway.vercel.sh", wire: wire.Vercel,
		keyEnv: "AI_GATEWAY_API_KEY", account: "Vercel AI Gateway",
	},
	{name: "typesafe", host: "api.typesafe.ai", wire: wire.TypeSafe, keyEnv: "TYPESAFE_API_KEY", account: "TypeSafe"},
	{
		name: "openrouter", host: "openrouter.ai", wire: wire.OpenRouter,
		keyEnv: "OPENROUTER_API_KEY", account: "OpenRouter",
	},
}

// Targets lists the names that Options.Target takes.
func Targets() []string {
	names := []string{mockName}
	for _, t := range namedTargets {
		names = append(names, t.name)
	}
	return names
}

// chosenWire is the wire that the user named, or else the usual one, which may be nil.
func chosenWire(o transport.Options, usual *wire.Wire) (*wire.Wire, error) {
	if o.Wire == "" {
		return usual, nil
	}
	w, err := wire.Named(o.Wire)
	return w, setting.Wire.Wrap(err)
}

// locate finds the target's URL and wire. Its errors never quote a URL, which may hold a key.
func locate(o transport.Options) (*Endpoint, error) {
	for _, t := range namedTargets {
		if o.Target == t.name {
			return locateNamed(o, t)
		}
	}
	u, err := parseTarget(strings.TrimSpace(o.Target))
	if err != nil {
		return nil, setting.Target.Wrap(err)
	}
	w, err := chosenWire(o, wire.Ending(u.Path, wire.Spoken()))
	if err != nil {
		return nil, err
	}
	if w == nil {
		return nil, setting.Target.Wrap(fmt.Errorf(
			"the URL's path must end with one of %s; for another path, name its wire with %s: %s",
			wire.Paths(wire.Spoken()), setting.Wire, strings.Join(wire.Names(), ", ")))
	}
	e := &Endpoint{Wire: w, name: publicURL(u), url: u}
	if e.name != strings.TrimRight(u.String(), "/") {
		e.note("url", "shortened")
	}
	for _, t := range namedTargets {
		if strings.TrimSuffix(strings.ToLower(u.Hostname()), ".") == t.host {
			e.Named, e.vendor = true, t
		}
	}
	return e, nil
}

func locateNamed(o transport.Options, t *namedTarget) (*Endpoint, error) {
	w, err := chosenWire(o, t.wire)
	if err != nil {
		return nil, err
	}
	if w != t.wire {
		return nil, setting.Wire.Errorf("is %s, but the target %s speaks %s; for another wire, give %s a URL",
			w.Name, t.name, t.wire.Name, setting.Target)
	}
	u := &url.URL{Scheme: "https", Host: t.host, Path: w.Path}
	return &Endpoint{Wire: w, Named: true, name: t.name, vendor: t, url: u}, nil
}

// usualModel is the model's name at a named target's host, and elsewhere on the wire.
func (e *Endpoint) usualModel() string {
	if e.vendor != nil {
		return e.vendor.wire.Model
	}
	return e.Wire.Model
}

var shortWord = regexp.MustCompile(`^[A-Za-z]{1,12}$`)

func parseTarget(target string) (*url.URL, error) {
	want := "want " + strings.Join(Targets(), ", ") + ", or a URL such as http://127.0.0.1:8787" + wire.Vercel.Path
	if shortWord.MatchString(target) {
		return nil, fmt.Errorf("no target is named %q; %s", target, want)
	}
	u, err := url.Parse(target)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("this is not an http or https URL; " + want)
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
		return nil, errors.New("the URL's port is not in 1 to 65535")
	}
	if strings.Contains(u.RawQuery, " ") {
		return nil, errors.New("the URL's query has a space; write it as %20")
	}
	if u.Host, err = idna.ToASCII(u.Host); err != nil {
		return nil, errors.New("the URL's host is not a valid name")
	}
	return u, nil
}

// plainSegment matches the parts of a path that cannot be a key.
var plainSegment = regexp.MustCompile(`^(|ai|api|decide|decisions?|evaluate|gateway|jev|proxy|typesafe|v[0-9]{1,2})$`)

// splitPath gives the segments before a wire's own path, and that path. The URL may have none.
func splitPath(u *url.URL) (segments []string, known string) {
	w := wire.Ending(u.Path, wire.Spoken())
	if w != nil {
		known = w.Path
	}
	return strings.Split(strings.TrimSuffix(strings.TrimRight(u.Path, "/"), known), "/"), known
}

// publicURL leaves out every part of a URL in which people put keys.
func publicURL(u *url.URL) string {
	segments, known := splitPath(u)
	for i, s := range segments {
		if !plainSegment.MatchString(s) {
			segments[i] = "..."
		}
	}
	return u.Scheme + "://" + u.Host + strings.Join(segments, "/") + known
}
