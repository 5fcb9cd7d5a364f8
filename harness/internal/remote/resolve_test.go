package remote_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/transport"
)

const key = "vck_9fQ2/xLm4+Zt7Rb1Kd8Wn3Yh="

func wantNoKey(t *testing.T, text string) {
	t.Helper()
	for _, piece := range []string{"vck_9fQ2", "xLm4+Zt7", "Zt7Rb1Kd", "Kd8Wn3Yh"} {
		if strings.Contains(text, piece) {
			t.Errorf("the key shows in %s", text)
		}
	}
}

// No test sends to these targets: they are only resolved.
func TestResolve(t *testing.T) {
	t.Setenv("AI_GATEWAY_API_KEY", key)
	t.Setenv("TYPESAFE_API_KEY", key)
	t.Setenv("OPENROUTER_API_KEY", key)
	escaped := url.QueryEscape(key)
	for _, c := range []struct {
		o    transport.Options
		want string
	}{
		{transport.Options{Target: "vercel"}, "vercel vercel typesafe-ai/jev named=true keyed=true"},
		{transport.Options{Target: "openrouter"}, "openrouter openrouter typesafe/jev-1.13 named=true keyed=true"},
		{transport.Options{Target: "https://openrouter.ai/api/v1/systemone"}, "https://openrouter.ai/api/v1/systemone typesafe typesafe/jev-1.13 named=true keyed=false"},
		{transport.Options{Target: "http://litellm.test/typesafe/v1/systemone"}, "http://litellm.test/typesafe/v1/systemone vercel-typesafe jev-latest named=false keyed=false"},
		{transport.Options{Target: "http://gateway.test/api/" + escaped + "/decide", Wire: "TypeSafe"}, "http://gateway.test/api/.../.../decide typesafe jev-latest named=false keyed=false"},
		{transport.Options{Target: "http://gateway.test/v1/systemone", Wire: "openrouter"}, "http://gateway.test/v1/systemone openrouter typesafe/jev-1.13 named=false keyed=false"},
		{transport.Options{Target: "typesafe", Model: "jev-1.13.0"}, "typesafe typesafe jev-1.13.0 named=true keyed=true"},
		{transport.Options{Target: "https://AI-Gateway.vercel.sh/typesafe/v1/systemone"}, "https://AI-Gateway.vercel.sh/typesafe/v1/systemone vercel-typesafe typesafe-ai/jev named=true keyed=false"},
		{transport.Options{Target: "http://gateway.test/api/v1/systemone"}, "http://gateway.test/api/v1/systemone typesafe jev-latest named=false keyed=false"},
		{transport.Options{Target: "http://[::1]:80/v1/evaluate", KeyEnv: "TYPESAFE_API_KEY"}, "http://[::1]:80/v1/evaluate vercel typesafe-ai/jev named=false keyed=true"},
		{transport.Options{Target: "https://u:" + escaped + "@gateway.test/v2/" + escaped + "/v1/evaluate?k=" + escaped + "#" + escaped},
			"https://gateway.test/v2/.../.../v1/evaluate vercel typesafe-ai/jev named=false keyed=true"},
	} {
		e := must.Get(remote.Resolve(c.o))
		name, _ := e.Info()
		if got := fmt.Sprintf("%s %s %s named=%v keyed=%v", name, e.Wire.Name, e.Model, e.Named, e.Keyed); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
		wantNoKey(t, fmt.Sprintf("%v %+v %#v", e, e, e))
	}
}

func TestInfoHoldsNoValues(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "http://ann:"+url.QueryEscape(key)+"@proxy.test:3128")
	o := transport.Options{Target: "https://gateway.test/v1/evaluate", Headers: []string{"x-b: " + key, "X-A: 1"}, HTTP2: true, Preconnect: true}
	_, got := must.Get(remote.Resolve(o)).Info()
	if diff := cmp.Diff(map[string]string{"header": "X-A, X-B", "http2": "true", "preconnect": "true", "proxy": "http://proxy.test:3128"}, got); diff != "" {
		t.Error(diff)
	}
	t.Setenv("NO_PROXY", ".test")
	if _, got := must.Get(remote.Resolve(o)).Info(); got["proxy"] != "" {
		t.Errorf("NO_PROXY is not heeded: %v", got)
	}
}

func TestResolveRefuses(t *testing.T) {
	const local, far = "http://127.0.0.1:1/v1/evaluate", "http://gateway.test/v1/evaluate"
	t.Setenv("TYPESAFE_API_KEY", key)
	t.Setenv("TWO_LINES", key+"\r\nX: y")
	type options = transport.Options
	for _, c := range []struct {
		o    options
		want string
	}{
		{options{Target: "vercell"}, `target: no target is named "vercell"; want mock, vercel, typesafe, openrouter, or a URL`},
		{options{Target: key}, "target: this is not an http or https URL"},
		{options{Target: "https://u:" + key + "@gateway.test/%zz"}, "target: this is not an http or https URL"},
		{options{Target: "http://127.0.0.1:99999/v1/evaluate"}, "port"},
		{options{Target: "https://gateway.test/" + key}, "must end with one of /v1/evaluate, /typesafe/v1/systemone, /v1/systemone"},
		{options{Target: "vercel"}, "no key: AI_GATEWAY_API_KEY is not set"},
		{options{Target: "vercel", KeyEnv: "TYPESAFE_API_KEY"}, "is the key of typesafe, and is not sent to vercel"},
		{options{Target: "typesafe", Model: key}, "model holds the key"},
		{options{Target: local, KeyEnv: key}, "key-env takes the name of an environment variable"},
		{options{Target: local, KeyEnv: "vck_9fQ2xLm4Zt7Rb1Kd"}, "no key: the variable that key-env names is not set"},
		{options{Target: local, KeyEnv: "TWO_LINES"}, "the key in TWO_LINES has a space"},
		{options{Target: local, EnvFile: writeFile(t, "A=b")}, "unless key-env names its variable"},
		{options{Target: "vercel", EnvFile: writeFile(t, "OTHER="+key)}, "neither in the environment nor in the env-file"},
		{options{Target: "vercel", EnvFile: writeFile(t, `A="`+key)}, `file:1: not NAME=value (unmatched ")`},
		{options{Target: "vercel", EnvFile: writeFile(t, "A="+key+"\nMY-OTHER=1")}, "file:2: not NAME=value (key characters must be"},
		{options{Target: "vercel", EnvFile: writeFile(t, "AI_GATEWAY_API_KEY=`"+key+"`")}, "has a backtick"},
		{options{Target: local, Headers: []string{"Host: a b"}}, "not a host's name"},
		{options{Target: "typesafe", EnvFile: "absent.env"}, "env-file: absent.env: "},
		{options{Target: far, KeyEnv: "TYPESAFE_API_KEY"}, "never sent over plain HTTP"},
		{options{Target: "http://127.0.0.1.gateway.test/v1/evaluate", KeyEnv: "TYPESAFE_API_KEY"}, "never sent over plain HTTP"},
		{options{Target: "http://u:p@gateway.test/v1/evaluate"}, "never sent over plain HTTP"},
		{options{Target: far + "?api_key=" + key}, "never sent over plain HTTP"},
		{options{Target: far, Headers: []string{"X-Api-Key: " + key}}, "never sent over plain HTTP"},
		{options{Target: local, Headers: []string{"authorization: Bearer " + key}}, "a key is never given in a flag"},
		{options{Target: local, Headers: []string{key}}, "header: want 'Name: value'"},
		{options{Target: local, Headers: []string{"A: b\r\nC: " + key}}, "the value of A has a control character"},
		{options{Target: local, Headers: []string{"content-length: 1"}}, "probe sets Content-Length itself"},
		{options{Target: local, CA: writeFile(t, key)}, "holds no certificate"},
	} {
		_, err := remote.Resolve(c.o)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.o, err, c.want)
		}
		wantNoKey(t, fmt.Sprint(err))
	}
	if e, err := remote.Resolve(options{Target: "vercel", KeyOptional: true}); err != nil || !e.Keyed {
		t.Errorf("a plan without a key: %v", err)
	}
}

func TestWhichKeyIsSent(t *testing.T) {
	seen := make(chan string, 1)
	s := route{}.serve(t, func(w http.ResponseWriter, r *http.Request) {
		seen <- r.Header.Get("Authorization")
		answerHandler(w, r)
	})
	t.Setenv("AI_GATEWAY_API_KEY", key)
	t.Setenv("TYPESAFE_API_KEY", key)
	t.Setenv("BOTH", " from-environment\n")
	file := writeFile(t, "\ufeff# keys\r\n\r\nexport FILED = \"from-file\"\r\nBOTH=from-file\r\nDOLLAR=abc$DEF123 # old\r\nQUOTED=\"a${BOTH}#b\"")
	for want, o := range map[string]transport.Options{
		"":                        {Target: s.options.Target},
		"Bearer from-file":        {Target: s.options.Target, KeyEnv: "FILED", EnvFile: file},
		"Bearer from-environment": {Target: s.options.Target, KeyEnv: "BOTH", EnvFile: file},
		"Bearer abc$DEF123":       {Target: s.options.Target, KeyEnv: "DOLLAR", EnvFile: file},
		"Bearer a${BOTH}#b":       {Target: s.options.Target, KeyEnv: "QUOTED", EnvFile: file},
		"Basic YW5uOnB3":          {Target: strings.Replace(s.options.Target, "//", "//ann:pw@", 1)},
	} {
		newRig(t, must.Get(remote.Resolve(o)), 0).wantOK()
		if got := await(t, seen); got != want {
			t.Errorf("sent %q, want %q", got, want)
		}
	}
}

func TestEchoedKeyIsHidden(t *testing.T) {
	t.Setenv("MY_KEY", key)
	escaped := url.QueryEscape(key)
	whole := func(status int, body string) string {
		return fmt.Sprintf("HTTP/1.1 %d X\r\nContent-Length: %d\r\n\r\n%s", status, len(body), body)
	}
	echoes := []string{
		whole(401, `{"error":{"message":"Bad key `+key+`"}}`),
		whole(401, `{"oops":"`+strings.ReplaceAll(key, "/", `\/`)+`"}`),
		whole(401, "Bad key "+key[:12]+"..."+key[len(key)-9:]),
		whole(404, "No route "+escaped),
		whole(500, strings.Repeat("x", 290)+key),
		whole(500, strings.Join(strings.Split(key, ""), "\x00")),
		whole(200, key),
		whole(200, `{"model":"`+key+`","answers":{"even":{"type":"`+key+`"}}}`),
		"HTTP/1.1 200 OK\r\nContent-Encoding: " + key + "\r\n\r\n",
		key + "\r\n\r\n",
	}
	for place, put := range map[string]func(*transport.Options){
		"variable": func(o *transport.Options) { o.KeyEnv = "MY_KEY" },
		"header":   func(o *transport.Options) { o.Headers = []string{"X-Team: " + key} },
		"password": func(o *transport.Options) { o.Target = strings.Replace(o.Target, "//", "//u:"+escaped+"@", 1) },
		"user":     func(o *transport.Options) { o.Target = strings.Replace(o.Target, "//", "//"+escaped+"@", 1) },
		"query":    func(o *transport.Options) { o.Target += "?k=" + escaped },
		"path":     func(o *transport.Options) { o.Target = strings.Replace(o.Target, "/v1/", "/"+escaped+"/v1/", 1) },
	} {
		t.Run(place, func(t *testing.T) {
			for _, echo := range echoes {
				s := route{}.serve(t, func(w http.ResponseWriter, _ *http.Request) { hijack(w, echo).Close() })
				put(&s.options)
				reply := s.rig(t).send(parity())
				if wantNoKey(t, fmt.Sprintf("%+v", reply)); reply.Fault == gateway.Unreachable {
					t.Errorf("got %+v", reply)
				}
			}
		})
	}
}

func TestAdvice(t *testing.T) {
	t.Setenv("TYPESAFE_API_KEY", key)
	named, bare := must.Get(remote.Resolve(transport.Options{Target: "typesafe"})), must.Get(remote.Resolve(transport.Options{Target: "http://127.0.0.1:1/v1/evaluate"}))
	for got, want := range map[string]string{
		named.Advice(401): "the key in TYPESAFE_API_KEY", named.Advice(402): "credit to your TypeSafe account",
		named.Advice(403): "may use the model jev-latest", bare.Advice(401): "No key was sent",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := named.Advice(500); got != "" {
		t.Errorf("advice on a 500: %q", got)
	}
}
