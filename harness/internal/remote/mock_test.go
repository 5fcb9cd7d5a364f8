package remote_test

import (
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/transport"
)

var threeTypes = jev.Questions{
	{ID: "even", Question: must.Get(jev.NewQuestion(jev.Boolean, "Is the number even?"))},
	{ID: "team", Question: must.Get(jev.NewQuestion(jev.Choice, "Which team?", "billing", "technical", "other"))},
	{ID: "urgency", Question: must.Get(jev.NewQuestion(jev.Score, "How urgent?", "never", "later", "soon", "now"))},
}

// oneByOne makes each attempt when the last has ended.
func oneByOne(l *loop.Loop, g gateway.Gateway, n int) (replies []gateway.Reply) {
	var next func()
	next = func() {
		i := len(replies)
		if i == n {
			l.Stop()
			return
		}
		request := &jev.Request{Model: "typesafe-ai/jev", State: jev.TextState(strconv.Itoa(i)), Questions: threeTypes}
		g.Send(gateway.Attempt{Request: request, Luck: uint64(i + 1)}, func(r *gateway.Reply) {
			replies = append(replies, *r)
			next()
		})
	}
	l.Defer(next)
	l.Run()
	return replies
}

func TestSimulatedRepliesAreThoseOverHTTP(t *testing.T) {
	p := must.Get(profile.Parse("p.yaml", []byte(`
latency: {median: 500us, sigma: 0.5}
answers: {accuracy: 0.7, temperature: 1.5, repeat_noise: 0.01}
faults:
  - missing_answer: {rate: 0.2}
  - out_of_range: {rate: 0.2}
  - errors: {rate: 0.1}
  - errors: {rate: 0.1, status: 529}
  - cut_off: {rate: 0.1}
  - not_json: {rate: 0.1}
  - reset: {rate: 0.1}
  - crosstalk: {size: 0.05}`)))
	const n = 200
	virtual := loop.NewVirtual()
	want := oneByOne(virtual, mockgateway.New(virtual, p, 1, nil), n)

	l := must.Get(loop.NewReal())
	server := must.Get(mockgateway.Listen("127.0.0.1:0", p, 1, nil))
	defer server.Close()
	client := remote.New(l, must.Get(remote.ResolveMock(transport.Options{}, server.URL())))
	defer client.Close()
	got := oneByOne(l, client, n)

	for i := range got {
		if got[i].Fault == gateway.Broken {
			got[i].Message, want[i].Message = "", "" // the operating system's words
		}
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(gateway.Reply{}, "Lag", "Connect", "MadeUp")); diff != "" {
		t.Error(diff)
	}
}
