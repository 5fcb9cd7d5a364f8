package remote_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

func TestKeyIsHiddenInEveryOrdinarySpelling(t *testing.T) {
	t.Setenv("MY_KEY", key)
	each := func(format string) func(string) string {
		return func(text string) (out string) {
			for _, r := range text {
				out += fmt.Sprintf(format, r)
			}
			return out
		}
	}
	inBase64 := func(alphabet *base64.Encoding, before string) func(string) string {
		return func(text string) string { return alphabet.EncodeToString([]byte(before + text)) }
	}
	var echo atomic.Value
	s := route{}.serve(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, echo.Load().(string), 500) })
	s.options.KeyEnv = "MY_KEY"
	r := s.rig(t)
	for name, spell := range map[string]func(string) string{
		"as it is": strings.Clone, "query": url.QueryEscape, "path": url.PathEscape,
		"query twice": func(text string) string { return url.QueryEscape(url.QueryEscape(text)) },
		"percent":     each("%%%02x"), "hex": each("%02x"), "JSON": each(`\u%04x`), "HTML": each("&#%d;"), "HTML hex": each("&#x%x;"),
		"base64": inBase64(base64.StdEncoding, ""), "base64 of the header": inBase64(base64.StdEncoding, "Bearer "),
		"base64 for URLs": inBase64(base64.RawURLEncoding, "u:"),
	} {
		for _, part := range []string{key, key[:12], key[5:17], key[len(key)-12:]} {
			for _, text := range []string{spell(part), strings.ToUpper(spell(part)), strings.ToLower(spell(part))} {
				echo.Store("Bad key: " + text + " here")
				got := r.send(parity()).Message
				// What is left is the other words that were encoded with it, and a digit at each end.
				left := strings.NewReplacer("Bad key: ", "", "[hidden]", "", " here", "").Replace(got)
				if !strings.Contains(got, "[hidden]") || len(left) > len(spell(""))+4 {
					t.Errorf("%s: %s shows as %s", name, text, got)
				}
			}
		}
	}
	const harmless = `No route /a%20b &amp; "c\u0041" for KEY`
	echo.Store(harmless)
	if got := r.send(parity()).Message; got != harmless {
		t.Errorf("got %s", got)
	}
}
