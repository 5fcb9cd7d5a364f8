package remote

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/wire"
)

// ownHeaders frame the message, so the user cannot set them.
var ownHeaders = []string{
	"Connection", "Content-Encoding", "Content-Length", "Expect", "Keep-Alive",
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
			return setting.Header.Wrap(errors.New("want 'Name: value'"))
		case !httpguts.ValidHeaderFieldValue(value):
			return setting.Header.Wrap(fmt.Errorf("the value of %s has a control character", name))
		case name == "Authorization":
			return setting.Header.Wrap(fmt.Errorf(
				"a key is never given in a flag; put it in an environment variable, and name that with %s",
				setting.KeyEnv))
		case slices.Contains(ownHeaders, name):
			return setting.Header.Wrap(fmt.Errorf("probe sets %s itself", name))
		case name == "Host":
			if value == "" || !httpguts.ValidHostHeader(value) {
				return setting.Header.Wrap(errors.New("the value of Host is not a host's name"))
			}
			e.host = value
		case credentialName.MatchString(name):
			e.Keyed = !e.mock
			e.secrets.addKey(value)
		case value != e.Model:
			e.secrets.addValue(value)
		}
		extra.Add(name, value)
	}
	e.note(setting.Header, strings.Join(slices.Sorted(maps.Keys(extra)), ", "))

	header := http.Header{"Content-Type": {"application/json"}}
	if !e.mock {
		header.Set("User-Agent", "probe")
		header.Set("Accept-Encoding", "gzip, deflate")
	}
	maps.Copy(header, e.header)
	maps.Copy(header, extra)
	header.Del("Host")
	e.header = header
	return nil
}
