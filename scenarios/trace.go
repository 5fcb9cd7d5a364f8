package scenarios

import (
	"time"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/ending"
	"github.com/jevprobe/probe/internal/policy"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// A Trace is all that happened in one iteration. Instants count from the start of the run.
type Trace struct {
	record.Iteration
	Case    string  // the case's id, when it has one
	Spans   []*Span // in start order, so the root is first
	Stopped *Span   // where the failure or the halt began; nil when all went well
}

// A Span is one visit to a node.
type Span struct {
	// Path is "$" for the root; a child adds "/" and its Edge. A walk's edges are its items' positions, such as "0.2".
	Path, Edge      string
	ID, Kind, Title string
	Node            Node // as it was declared, thresholds included. Do not change it
	Parent          *Span
	Children        []*Span // in start order

	Outcome    record.Outcome
	Start, End time.Duration
	// Input and Output are nil when there is none, or it has no JSON. Spans may share them.
	Input, Output jsontext.Value

	Calls   []Call
	Retries []dispatch.Retry // a step's own; a call's are in its Result
	Logs    []Log
	Fork    *ending.Fork // of a route, a gate or a cascade that took a way
	Decided *Decided     // of a decision whose outcome is OK
}

// A Call is one ask by a span.
type Call struct {
	Start     time.Duration
	Tier      string // of a cascade
	State     jev.State
	Questions jev.Questions    // as asked, speculative ones included
	Result    *dispatch.Result // nil if the call was cancelled or expired
}

// A Log is a line from Scope.Log.
type Log struct {
	At      time.Duration
	Message string
}

// Decided is what a decision made of its answers.
type Decided struct {
	Key       string
	State     jev.State
	Questions jev.Questions // its own, with no prefix
	Answers   []jev.Answer
	// Model answered them. A speculative child has no call of its own in its span.
	Model    string
	Outcome  string // its own
	Via      policy.Via
	Previous string   // empty for none
	Path     []string // the outcomes from this decision down
	// Parent is the decision that chose this one, through a branch or a walk, or nil.
	Parent *Span
}

// AppendAnswers appends an object of the answers by question id, in the shape that jevchain and huncho give them.
func AppendAnswers(dst []byte, questions jev.Questions, answers []jev.Answer) ([]byte, error) {
	return value.AppendJSON(dst, &value.Answers{Questions: questions, Answers: answers})
}

func (f *frame) openSpan(edge string) {
	n := f.node
	f.span = &Span{Path: "$", Edge: edge, ID: n.ID, Kind: n.Kind, Title: n.title, Node: n.spec, Start: f.start}
	if raw, ok := f.input.(*value.Raw); ok && f.parent != nil && f.parent.input == any(raw) {
		f.span.Input = f.parent.span.Input
	} else {
		f.span.Input, _ = value.AppendJSON(nil, f.input)
		_ = f.Hold(len(f.span.Input)) // the next node to begin is refused
	}
	if f.parent != nil {
		parent := f.parent.span
		f.span.Parent, f.span.Path = parent, parent.Path+"/"+pathEscaper.Replace(edge)
		parent.Children = append(parent.Children, f.span)
	}
	f.it.trace.Spans = append(f.it.trace.Spans, f.span)
}

func (f *frame) closeSpan(outcome record.Outcome) {
	f.span.Outcome, f.span.End = outcome, f.now()
	if outcome == record.OK {
		f.span.Output, _ = value.AppendJSON(nil, f.output)
		_ = f.Hold(len(f.span.Output)) // likewise
	}
}
