// Package canned records one exchange with the mock, so that a benchmark's
// server can repeat the reply at next to no cost, and another tool the request.
package canned

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/scenarios"
	"github.com/jevprobe/probe/transport"
)

// An Exchange is the bodies of a request and of its reply, on Vercel's wire, with the gateway's metadata.
type Exchange struct{ Request, Reply []byte }

// Record runs one iteration of a scenario that makes one request. It panics at a failure.
func Record(ctx context.Context, scenario string) (x Exchange) {
	profile := must.Get(mockgateway.Options{FailRate: new(0.0), Latency: new(time.Duration(0))}.Resolve(""))
	mock := must.Get(mockgateway.Listen("127.0.0.1:0", profile, 1, nil))
	defer mock.Close()
	// A failure in here fails the run's one call.
	tap := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		x.Request = must.Get(io.ReadAll(r.Body))
		response, err := http.Post(mock.URL()+r.URL.Path, "application/json", bytes.NewReader(x.Request))
		must.Do(err)
		defer response.Body.Close()
		x.Reply = must.Get(io.ReadAll(response.Body))
		must.Get(w.Write(x.Reply))
	}))
	must.Get(harness.Run(ctx, harness.Config{Scenario: scenarios.Options{Scenario: scenario},
		Load: harness.Load{Iterations: 1}, Target: transport.Options{Target: tap.URL + wire.Vercel.Path}}))
	tap.Close()
	return x
}
