package capture

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/mockgateway"
)

// FaultsOf makes a profile of just the faults that o names, for a target other than the mock.
func FaultsOf(o mockgateway.Options) (*profile.Profile, error) {
	only := mockgateway.Options{
		FailRate: o.FailRate, Faults: o.Faults, RequestLimit: o.RequestLimit, TokenLimit: o.TokenLimit,
	}
	if !reflect.DeepEqual(o, only) {
		return nil, setting.Target.Faultf("%s, %s and the mock's answers cannot go with a real %s; %s and %s can",
			setting.Profile, setting.Latency, setting.Target, setting.Fault, setting.FailRate)
	}
	named, err := o.Resolve("")
	if err != nil {
		return nil, err
	}
	only.FailRate, only.Latency = cmp.Or(o.FailRate, new(0.0)), new(time.Duration(0)) // in place of the profile's own
	p, err := only.Resolve("")
	if err != nil {
		return nil, err
	}
	p.Changes = named.Changes
	if o.FailRate != nil {
		p.Changes[0] = string(setting.FailRate) + " " + strconv.FormatFloat(*o.FailRate, 'f', -1, 64)
	}
	if slices.ContainsFunc(p.Faults, needsTheMock) {
		return nil, setting.Fault.Errorf("cannot change the answers or the queue of a real %s; there it takes "+
			"errors (without per_in_flight), outage, rate_limit, hang, reset, cut_off, not_json and slow_connect",
			setting.Target)
	}
	return p, nil
}

func needsTheMock(f profile.Fault) bool {
	switch kind := f.Kinds()[0].(type) {
	case *profile.Errors:
		return kind.PerInFlight > 0
	case *profile.Capacity, *profile.MissingAnswer, *profile.OutOfRange, *profile.Cache, *profile.Crosstalk:
		return true
	}
	return false
}

// faults asks a mock that takes no time what becomes of each attempt. Those that it would answer go to the target.
type faults struct {
	loop    *loop.Loop
	mock    func() gateway.Gateway // made at the first attempt, from which faults are timed
	reader  requestReader
	running sync.WaitGroup
}

func startFaults(c Config) (*faults, error) {
	l, err := loop.NewReal()
	if err != nil {
		return nil, err
	}
	f := &faults{loop: l}
	f.mock = sync.OnceValue(func() gateway.Gateway { return mockgateway.New(l, c.Faults, c.Seed, nil) })
	f.running.Go(l.Run)
	return f, nil
}

func (f *faults) stop() {
	f.loop.Post(f.loop.Stop)
	f.running.Wait()
}

// decide waits as long as the faults say. It gives nil if the application hangs up first.
func (f *faults) decide(ctx context.Context, x *exchange) *gateway.Reply {
	request := f.reader.read(x)
	decided := make(chan *gateway.Reply, 1)
	var cancel gateway.Cancel
	f.loop.Post(func() {
		cancel = f.mock().Send(gateway.Attempt{Request: request}, func(r *gateway.Reply) { decided <- r })
	})
	select {
	case reply := <-decided:
		return reply
	case <-ctx.Done():
		f.loop.Post(func() { cancel() })
		return nil
	}
}

// inject reports whether a fault has dealt with the attempt, and if so whether the link can go on.
// The target then never has the attempt, so it costs nothing.
func (l *link) inject(ctx context.Context, x *exchange) (dealt, goOn bool) {
	watched, stop := l.watch(ctx)
	reply := l.faults.decide(watched, x)
	stop()
	// A request's size is the target's to judge.
	if reply != nil && (reply.OK() || reply.Message == wire.TooManyTokens.Message) {
		return false, true
	}
	x.unsent = true
	if reply == nil {
		l.fail(x, context.Canceled, true)
		return true, false
	}
	if reply.Fault == "" {
		if reply.HasRetryAfter {
			x.header = http.Header{"Retry-After": {strconv.Itoa(int(reply.RetryAfter / time.Second))}}
		}
		return true, l.refuse(x, wire.RefusalOf(reply.Status))
	}
	x.status = reply.Status
	l.end(x, reply.Fault, reply.Message)
	const page, part = "<html><body>A page in place of the reply.</body></html>\n", `{"answers":{`
	switch {
	case reply.Fault == gateway.BadResponse:
		return true, l.answer(x, "text/html", []byte(page), len(page))
	case reply.Status != 0:
		return true, l.answer(x, "application/json", []byte(part), 2*len(part))
	}
	_ = l.app.SetLinger(0) // so that closing resets it
	l.app.Close()
	return true, false
}
