package remote

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/jevprobe/probe/transport"
)

// Route only decides, so nothing here is sent.
func TestARelayKeepsTheRulesForKeys(t *testing.T) {
	t.Setenv("TYPESAFE_API_KEY", "the-other-key")
	for _, row := range []struct {
		target, path, key string
		allowed           bool
	}{
		{"http://gateway.invalid", "/v1/evaluate", "", true},
		{"http://gateway.invalid", "/v1/evaluate", "a-key", false},
		{"http://gateway.invalid", "/v1/models?api_key=a-key", "", false},
		{"https://gateway.invalid", "/v1/evaluate", "a-key", true},
		{"http://127.0.0.1:1", "/v1/evaluate", "a-key", true},
		{"vercel", "/v1/evaluate", "a-key", true},
		{"vercel", "/v1/systemone", "the-other-key", false},
		{"typesafe", "/v1/systemone", "the-other-key", true},
	} {
		relay, err := NewRelay(transport.Options{Target: row.target}, "")
		if err != nil {
			t.Fatal(err)
		}
		in := httptest.NewRequest("POST", row.path, nil)
		if row.key != "" {
			in.Header.Set("Authorization", "Bearer "+row.key)
		}
		if _, _, err := relay.Route(in); (err == nil) != row.allowed {
			t.Errorf("%+v: %v", row, err)
		}
	}
}

func TestARelayTunnelsThroughAProxy(t *testing.T) {
	through := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Host != "127.0.0.1:1" ||
			r.Header.Get("Proxy-Authorization") != "Basic dTpw" {
			w.WriteHeader(http.StatusProxyAuthRequired)
		}
	}))
	defer through.Close()
	relay, err := NewRelay(transport.Options{Target: "http://127.0.0.1:1"}, "")
	if err != nil {
		t.Fatal(err)
	}
	for user, want := range map[string]string{"u:p@": "<nil>", "": "it answered 407 (Proxy Authentication Required)"} {
		relay.endpoint.proxy, _ = url.Parse("http://" + user + through.Listener.Addr().String())
		conn, err := relay.Dial(t.Context())
		if fmt.Sprint(err) != want {
			t.Errorf("got %v; want %s", err, want)
		}
		if err == nil {
			conn.Close()
		}
	}
}
