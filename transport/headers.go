package transport

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/jevprobe/probe/internal/wire"
)

// ownHeaders frame or route the message, so --header cannot set them.
var ownHeaders = []string{
	"Connection", "Content-Encoding", "Content-Length", "Expect", "Host", "Keep-Alive",
	"Te", "Trailer", "Transfer-Encoding", "Upgrade", wire.LuckHeader,
}

// credentialName matches the names of headers and query parameters that carry credentials.
var credentialName = regexp.MustCompile(`(?i)auth|cookie|key|passw|secret|signature|token`)

func (e *Endpoint) addHeaders(lines []string) error {
	extra := http.Header{}
	for _, line := range lines {
		name, value, found := strings.Cut(line, ":")
		name, value = http.CanonicalHeaderKey(strings.TrimSpace(name)), strings.TrimSpace(value)
		switch {
		case !found || !httpguts.ValidHeaderFieldName(name):
			return errors.New("--header: want 'Name: value'")
		case !httpguts.ValidHeaderFieldValue(value):
			return fmt.Errorf("--header: the value of %s has a control character", name)
		case name == "Authorization":
			return errors.New("--header: a key is never given in a flag; put it in an environment variable, and name that with --key-env")
		case slices.Contains(ownHeaders, name):
			return fmt.Errorf("--header: probe sets %s itself", name)
		case credentialName.MatchString(name):
			e.Keyed = !e.luck
			e.secrets.addKey(value)
		case value != e.Model:
			e.secrets.addValue(value)
		}
		extra.Add(name, value)
	}
	e.note("header", strings.Join(slices.Sorted(maps.Keys(extra)), ", "))

	header := http.Header{"Content-Type": {"application/json"}}
	if !e.luck {
		header.Set("User-Agent", "probe")
		header.Set("Accept-Encoding", "gzip, deflate")
	}
	maps.Copy(header, e.header)
	maps.Copy(header, extra)
	e.header = header
	return nil
}
