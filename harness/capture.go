package harness

import (
	"cmp"
	"context"
	"errors"
	"time"

	json "github.com/goccy/go-json"
	"golang.org/x/net/http/httpguts"

	"github.com/jevprobe/probe/harness/internal/capture"
	"github.com/jevprobe/probe/harness/internal/load"
	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/harness/internal/results"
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
	run, proxy, stopMock, err := c.prepare()
	defer stopMock()
	if err != nil {
		return nil, err
	}
	gates, err := outcome.ParseGates(c.Require, run)
	if err != nil {
		return nil, err
	}
	listener, err := capture.Listen(cmp.Or(c.Listen, "127.0.0.1:0"))
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	run.Started = time.Now().UTC()
	folder, err := capture.OpenFolder(c.Out, run, c.KeepStates, func(err error) {
		if c.Unwritten != nil {
			go c.Unwritten(err)
		}
	})
	if err != nil {
		return nil, err
	}
	fold := reports.NewFold()
	proxy.Sink, proxy.Traffic = record.Sinks{folder.Record, fold}, folder.Traffic
	proxy.Sink.Add(record.Event{Run: run})
	if c.Duration > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, c.Duration)
		defer cancel()
	}
	if c.Ready != nil {
		c.Ready("http://"+listener.Addr().String(), *run)
	}
	var stopWatching func()
	proxy.Tick, stopWatching = c.watch(fold)
	err = capture.Serve(ctx, listener, proxy)
	stopWatching()
	err = errors.Join(err, folder.Close())
	result, ended := conclude(fold.Summary(), gates, c.Out)
	return result, cmp.Or(err, ended)
}

// prepare checks the configuration, and starts the mock if that is the target. Call stop even if it fails.
func (c *CaptureConfig) prepare() (run *record.Run, proxy capture.Config, stop func(), err error) {
	stop = func() {}
	proxy = capture.Config{
		Seed: c.Seed, GroupBy: cmp.Or(c.GroupBy, capture.DefaultGroupBy),
		Billing: dispatch.Config{Price: (*gateway.Price)(c.Price), Mock: c.Target.IsMock()},
	}
	run = &record.Run{
		Format: record.Format, Program: Version(), Seed: c.Seed, Price: proxy.Billing.Price, Require: c.Require,
		Scenario: record.Scenario{Name: "your application", Inputs: "captured", OneCall: true},
		Load:     record.Load{Shape: shape.OpenLoop, WorstOver: c.WorstOver},
		Capture:  &record.Capture{GroupBy: proxy.GroupBy},
	}
	if err := load.CheckWorstOver(c.WorstOver); err != nil {
		return nil, proxy, stop, err
	}
	if !httpguts.ValidHeaderFieldName(proxy.GroupBy) {
		return nil, proxy, stop, setting.GroupBy.Errorf("takes the name of a header, such as x-request-id")
	}
	if err := cmp.Or(checkPrice(c.Price), results.CheckUnused(c.Out)); err != nil {
		return nil, proxy, stop, err
	}
	var mockURL string
	if c.Target.IsMock() {
		mockURL, stop, err = c.startMock(&run.Target)
	} else {
		proxy.Faults, err = capture.FaultsOf(c.Mock)
	}
	if err != nil {
		return nil, proxy, stop, err
	}
	if proxy.Faults != nil {
		run.Capture.Faults = proxy.Faults.Changes
	}
	proxy.Relay, err = remote.NewRelay(c.Target, mockURL)
	if err == nil {
		run.Target.Name, run.Target.Options = proxy.Relay.Info()
	}
	return run, proxy, stop, err
}

func (c *CaptureConfig) startMock(target *record.Target) (url string, stop func(), err error) {
	stop = func() {}
	if _, err := remote.ResolveMock(c.Target, "http://127.0.0.1"); err != nil {
		return "", stop, err
	}
	p, err := c.Mock.Resolve("")
	if err != nil {
		return "", stop, err
	}
	*target = record.Target{Default: c.Target.Target == "", Profile: p.Name, ProfileChanges: p.Changes}
	target.ProfileSpec, err = json.Marshal(p)
	if err != nil {
		return "", stop, err
	}
	server, err := mockgateway.Listen("127.0.0.1:0", p, c.Seed, nil)
	if err != nil {
		return "", stop, err
	}
	return server.URL(), server.Close, nil
}

// watch gives Progress a goroutine of its own, so that a slow terminal cannot hold up the record.
func (c *CaptureConfig) watch(fold *reports.Fold) (tick func(time.Duration), stop func()) {
	snapshots, done := make(chan Progress), make(chan struct{})
	go func() {
		defer close(done)
		for p := range snapshots {
			c.Progress(p)
		}
	}()
	var next time.Duration
	tick = func(elapsed time.Duration) {
		if c.Progress == nil || elapsed < next {
			return
		}
		next = elapsed + progressEvery
		select {
		case snapshots <- Progress{Counts: fold.Counts(), Elapsed: elapsed}:
		default:
		}
	}
	return tick, func() {
		close(snapshots)
		<-done
	}
}
