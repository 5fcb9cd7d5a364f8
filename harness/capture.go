package harness

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/jevprobe/probe/harness/internal/capture"
	"github.com/jevprobe/probe/harness/internal/load"
	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/harness/internal/output"
	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/harness/internal/traffic"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/transport"
)

// CaptureConfig describes a capture. Its zero value is a proxy on a free port, in front of the mock, that
// writes no file. The fields without a comment are as in Config.
type CaptureConfig struct {
	Listen     string        // a loopback address
	Duration   time.Duration // 0 for no end but the context's
	WorstOver  time.Duration // as in Load
	GroupBy    string        // the header that ties an iteration's calls together; "" for traceparent
	KeepStates bool          // traffic.jsonl holds each state's text

	Target  transport.Options   // it takes no key, header or model, and may be a base URL
	Mock    mockgateway.Options // its faults and limits work in front of any target
	Seed    uint64
	Price   *float64
	Require []string
	Out     string

	// Ready, if set, is given the proxy's base URL once the application may call it.
	Ready    func(url string, run record.Run)
	Progress func(Progress)
	// Unwritten, if set, is told at once when a file can no longer be written. The proxy goes on.
	Unwritten func(error)
}

// Capture is a proxy for an application until ctx ends, and then reports on the application's calls as on a run.
// That end is no error, and nor are calls that failed.
func Capture(ctx context.Context, c CaptureConfig) (*Result, error) {
	proxy := capture.Config{
		Seed: c.Seed, GroupBy: cmp.Or(c.GroupBy, capture.DefaultGroupBy),
		Billing: dispatch.Config{Price: (*gateway.Price)(c.Price), Mock: c.Target.IsMock()},
	}
	run := &record.Run{
		Format: record.Format, Program: Version(), Seed: c.Seed, Price: proxy.Billing.Price, Require: c.Require,
		Scenario: record.Scenario{Name: "your application", Inputs: "captured", OneCall: true},
		Load:     record.Load{Shape: shape.OpenLoop, WorstOver: c.WorstOver},
		Capture:  &record.Capture{GroupBy: proxy.GroupBy},
	}
	err := cmp.Or(load.CheckWorstOver(c.WorstOver), checkHeader(proxy.GroupBy), checkPrice(c.Price),
		results.CheckUnused(c.Out))
	if err != nil {
		return nil, err
	}
	var mockURL string
	if c.Target.IsMock() {
		server, err := c.startMock(&run.Target)
		if err != nil {
			return nil, err
		}
		defer server.Close()
		mockURL = server.URL()
	} else if !c.Mock.IsZero() {
		if proxy.Faults, err = capture.FaultsOf(c.Mock); err != nil {
			return nil, err
		}
		run.Capture.Faults = proxy.Faults.Changes
	}
	if proxy.Relay, err = remote.NewRelay(c.Target, mockURL); err != nil {
		return nil, err
	}
	run.Target.Name, run.Target.Options = proxy.Relay.Info()
	gates, err := outcome.ParseGates(c.Require, run)
	if err != nil {
		return nil, err
	}
	summary, err := c.serve(ctx, proxy, run)
	if summary == nil {
		return nil, err
	}
	result, ended := conclude(summary, gates, c.Out)
	return result, cmp.Or(err, ended)
}

func checkHeader(name string) error {
	if !httpguts.ValidHeaderFieldName(name) {
		return setting.GroupBy.Errorf("takes the name of a header, such as x-request-id")
	}
	return nil
}

func (c *CaptureConfig) startMock(target *record.Target) (*mockgateway.Server, error) {
	_, unsuited := remote.ResolveMock(c.Target, "http://127.0.0.1")
	p, err := c.Mock.Resolve("")
	if err := cmp.Or(unsuited, err); err != nil {
		return nil, err
	}
	if err := describeMock(target, c.Target, p); err != nil {
		return nil, err
	}
	return mockgateway.Listen("127.0.0.1:0", p, c.Seed, nil)
}

// serve writes the record and the traffic as it goes. It gives no summary if it could not begin.
func (c *CaptureConfig) serve(ctx context.Context, proxy capture.Config, run *record.Run) (*reports.Summary, error) {
	listener, err := capture.Listen(cmp.Or(c.Listen, "127.0.0.1:0"))
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	run.Started = time.Now().UTC()
	failed := func(err error) { // this stops only the writing
		if c.Unwritten != nil {
			go c.Unwritten(err)
		}
	}
	var outputs output.Set
	sinks, err := outputs.Open(Outputs{}.list(c.Out), run, failed)
	if err != nil {
		return nil, err
	}
	calls, closeCalls := io.Discard, func() error { return nil }
	if c.Out != "" {
		file, err := results.Create(c.Out, traffic.FileName)
		if err != nil {
			return nil, errors.Join(err, outputs.Close())
		}
		calls, closeCalls = file, file.Close
	}
	fold := reports.NewFold()
	sinks = append(sinks, fold)
	proxy.Sink, proxy.Traffic = sinks, traffic.NewWriter(calls, run.Started, c.KeepStates, failed)
	proxy.Sink.Add(record.Event{Run: run})
	if c.Duration > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, c.Duration)
		defer cancel()
	}
	if c.Ready != nil {
		c.Ready("http://"+listener.Addr().String(), *run)
	}
	var latest atomic.Pointer[Progress]
	proxy.Tick = func(elapsed time.Duration) { latest.Store(&Progress{Counts: fold.Counts(), Elapsed: elapsed}) }
	proxy.Tick(0)
	stopWatching := watch(c.Progress, func(give func(Progress)) { give(*latest.Load()) })
	err = capture.Serve(ctx, listener, proxy)
	stopWatching()
	return fold.Summary(), errors.Join(err, results.Unwritable(proxy.Traffic.Close()), outputs.Close(), closeCalls())
}
