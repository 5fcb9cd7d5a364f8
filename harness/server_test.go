package harness_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/transport"
)

// A parityServer is a gateway written apart from the mock. It answers parity perfectly.
type parityServer struct {
	transport.Options
	attempts atomic.Int64
}

// newParityServer lets intercept see each attempt first, and answer it by returning true.
func newParityServer(t *testing.T, intercept func(w http.ResponseWriter, r *http.Request, n int) bool) *parityServer {
	t.Helper()
	s := &parityServer{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.attempts.Add(1)
		var request struct{ State struct{ N int } }
		if body, err := io.ReadAll(r.Body); err != nil || json.Unmarshal(body, &request) != nil {
			w.WriteHeader(http.StatusBadRequest)
		} else if n := request.State.N; intercept == nil || !intercept(w, r, n) {
			answer(w, float64(1-n%2))
		}
	}))
	t.Cleanup(server.Close)
	s.Target = server.URL + "/v1/evaluate"
	return s
}

func answer(w http.ResponseWriter, probability float64) {
	fmt.Fprintf(w, `{"model":"m","answers":{"even":{"type":"boolean","probability":%v}},"usage":{"inputTokens":276,"outputTokens":20}}`, probability)
}

func run(t *testing.T, c harness.Config) *reports.Summary {
	t.Helper()
	result, err := harness.Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	addsUp(t, result.Summary)
	return result.Summary
}

func addsUp(t *testing.T, s *reports.Summary) {
	t.Helper()
	if i := s.Iterations; i.OK+i.Failed+i.Halted+i.Dropped+i.Unfinished != i.Total {
		t.Errorf("iterations do not add up: %+v", i)
	}
	if c := s.Calls; c.OK+c.Failed+c.Cancelled+c.Unfinished != c.Total {
		t.Errorf("calls do not add up: %+v", c)
	}
}
