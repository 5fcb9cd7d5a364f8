package scenarios_test

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

const ms = time.Millisecond

// tester is what testing.T, testing.B and rapid.T share.
type tester interface {
	Helper()
	Errorf(string, ...any)
	Fatalf(string, ...any)
}

// A rig runs a scenario on the virtual clock against a scripted gateway, and keeps all that happens.
type rig struct {
	loop     *loop.Loop
	scenario *scenarios.Scenario
	client   *dispatch.Client
	runner   *scenarios.Runner
	// reply answers an attempt. By default that takes 100 ms and the answers are drawn.
	reply func(gateway.Attempt) (*gateway.Reply, time.Duration)

	sent      []sent
	inFlight  int
	starts    int
	lastStart record.CallStart
	calls     []record.Call
	attempts  []record.Attempt
	nodes     []record.Node
	events    []record.Event // the client's
	traces    map[int64]*scenarios.Trace
	ended     []record.Iteration
}

type sent struct {
	at time.Duration
	gateway.Attempt
}

func load(t tester, o scenarios.Options) *scenarios.Scenario {
	t.Helper()
	s, err := scenarios.Load(o)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return s
}

func newRig(t tester, o scenarios.Options) *rig {
	t.Helper()
	return newRigWith(t, load(t, o), client.Options{Retry: "none"}, scenarios.RunOptions{Seed: 1})
}

func newRigWith(t tester, s *scenarios.Scenario, co client.Options, ro scenarios.RunOptions) *rig {
	t.Helper()
	settings, err := dispatch.Resolve(co, "none")
	if err != nil {
		t.Fatalf("%v", err)
	}
	s = s.ForRun()
	r := &rig{loop: loop.NewVirtual(), scenario: s, traces: map[int64]*scenarios.Trace{}}
	r.answer(drawn)
	ro.Done = func(it record.Iteration) { r.ended = append(r.ended, it) }
	ro.Observe = func(trace *scenarios.Trace) { r.traces[trace.ID] = trace }
	r.client = dispatch.New(r.loop, r, record.Observer(r), dispatch.Config{Settings: settings, Model: "jev-latest"})
	r.runner = s.NewRunner(r.loop, r.client, r, ro)
	return r
}

// answer makes every attempt succeed in 100 ms, with these answers.
func (r *rig) answer(answer func(jev.State, jev.Named) jev.Answer) {
	r.reply = func(a gateway.Attempt) (*gateway.Reply, time.Duration) { return answered(a, answer), 100 * ms }
}

// say answers every boolean with p.
func (r *rig) say(p float64) {
	r.answer(func(jev.State, jev.Named) jev.Answer { return wire.BooleanAnswer(p) })
}

func answered(a gateway.Attempt, answer func(jev.State, jev.Named) jev.Answer) *gateway.Reply {
	reply := &gateway.Reply{Status: 200, Model: "jev-1.13.0", Usage: gateway.Usage{Input: 200 + 10*len(a.Questions), Output: len(a.Questions)}}
	for _, q := range a.Questions {
		reply.Answers = append(reply.Answers, answer(a.State, q))
	}
	return reply
}

// drawn is an answer that depends only on the state and on what is asked.
func drawn(state jev.State, q jev.Named) jev.Answer {
	p := luck.Key(q.Digest).For(state.Canonical).Uniform()
	if q.Type == jev.Boolean {
		return wire.BooleanAnswer(p)
	}
	probabilities := make([]float64, len(q.Options))
	probabilities[0], probabilities[len(q.Options)-1] = p, 1-p
	return wire.SpreadAnswer(q.Type, probabilities)
}

func (r *rig) Send(a gateway.Attempt, done func(*gateway.Reply)) gateway.Cancel {
	r.sent = append(r.sent, sent{r.loop.Now(), a})
	r.inFlight++
	reply, delay := r.reply(a)
	timer := r.loop.After(delay, func() { r.inFlight--; done(reply) })
	return func() bool { r.inFlight--; timer.Stop(); return false }
}

func (r *rig) Add(e record.Event) {
	switch e = e.Clone(); {
	case e.CallStart != nil:
		r.starts, r.lastStart = r.starts+1, *e.CallStart
		r.events = append(r.events, e)
	case e.Call != nil:
		r.calls, r.events = append(r.calls, *e.Call), append(r.events, e)
	case e.Attempt != nil:
		r.attempts, r.events = append(r.attempts, *e.Attempt), append(r.events, e)
	case e.Node != nil:
		r.nodes = append(r.nodes, *e.Node)
	}
}

// run runs n iterations, due one gap apart, to their end.
func (r *rig) run(n int, gap time.Duration) *rig {
	for i := range int64(n) {
		due := time.Duration(i) * gap
		r.loop.At(due, func() { r.runner.Start(i, due) })
	}
	r.loop.Run()
	return r
}

// once runs one iteration and returns its trace.
func (r *rig) once() *scenarios.Trace { return r.run(1, 0).traces[0] }

func output(trace *scenarios.Trace) string { return string(trace.Spans[0].Output) }

// outcomes lists each span as "path outcome".
func outcomes(trace *scenarios.Trace) (lines []string) {
	for _, s := range trace.Spans {
		lines = append(lines, s.Path+" "+string(s.Outcome))
	}
	return lines
}

func idsOf(questions jev.Questions) (ids []string) {
	for _, q := range questions {
		ids = append(ids, q.ID)
	}
	return ids
}

func question(t jev.Type, text string, options ...string) *jev.Question {
	q, err := jev.NewQuestion(t, text, options...)
	if err != nil {
		panic(err)
	}
	return q
}

// booleans are questions whose text is their id.
func booleans(ids ...string) (questions jev.Questions) {
	for _, id := range ids {
		questions = append(questions, jev.Named{ID: id, Question: question(jev.Boolean, id)})
	}
	return questions
}

func equal[T any](t tester, what string, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// write saves text in a folder of the test's. A tab at the start of a line is dropped.
func write(t interface {
	tester
	TempDir() string
}, name, text string,
) string {
	t.Helper()
	lines := strings.Split(strings.TrimPrefix(text, "\n"), "\n")
	for i := range lines {
		lines[i] = strings.TrimLeft(lines[i], "\t")
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatalf("%v", err)
	}
	return path
}
