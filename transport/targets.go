package transport

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"github.com/jevprobe/probe/internal/wire"
)

type namedTarget struct {
	name, host string
	wire       *wire.Wire
	keyEnv     string
	account    string // where its keys and credit are managed
}

var namedTargets = []*namedTarget{
	{name: "vercel", host: "ai-gateway.vercel.sh", wire: wire.Vercel, keyEnv: "AI_GATEWAY_API_KEY", account: "Vercel AI Gateway"},
	{name: "typesafe", host: "api.typesafe.ai", wire: wire.TypeSafe, keyEnv: "TYPESAFE_API_KEY", account: "TypeSafe"},
}

// Targets lists the names that Options.Target takes.
func Targets() []string {
	names := []string{Mock}
	for _, t := range namedTargets {
		names = append(names, t.name)
	}
	return names
}

// locate finds the target's URL and wire. Its errors never quote a URL, which may hold a key.
func (o Options) locate() (*Endpoint, error) {
	for _, t := range namedTargets {
		if o.Target == t.name {
			u := &url.URL{Scheme: "https", Host: t.host, Path: t.wire.Path}
			return &Endpoint{Wire: t.wire, Named: true, name: t.name, vendor: t, url: u}, nil
		}
	}
	u, err := parseTarget(strings.TrimSpace(o.Target))
	if err != nil {
		return nil, fmt.Errorf("--target: %w", err)
	}
	e := &Endpoint{Wire: wire.Ending(u.Path), url: u}
	if e.Wire == nil {
		return nil, fmt.Errorf("--target: the URL's path tells the wire, and must end with one of %s", wire.Paths(wire.Spoken()))
	}
	for _, t := range namedTargets {
		if strings.TrimSuffix(strings.ToLower(u.Hostname()), ".") == t.host {
			e.Named, e.vendor = true, t
		}
	}
	e.name = publicURL(u, e.Wire)
	return e, nil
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
var plainSegment = regexp.MustCompile(`^(|ai|api|gateway|jev|proxy|typesafe|v[0-9]{1,2})$`)

// pathPrefix is the segments before the wire's own path.
func pathPrefix(u *url.URL, w *wire.Wire) []string {
	return strings.Split(strings.TrimSuffix(strings.TrimRight(u.Path, "/"), w.Path), "/")
}

// publicURL leaves out every part of a URL in which people put keys.
func publicURL(u *url.URL, w *wire.Wire) string {
	segments := pathPrefix(u, w)
	for i, s := range segments {
		if !plainSegment.MatchString(s) {
			segments[i] = "..."
		}
	}
	return u.Scheme + "://" + u.Host + strings.Join(segments, "/") + w.Path
}
