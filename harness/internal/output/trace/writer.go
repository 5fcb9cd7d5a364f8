package trace

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"time"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/harness/internal/output"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// A Writer writes a line for each iteration that ends.
type Writer struct {
	encoder *json.Encoder
	run     Run
	missing int // iterations that have started and have no line
}

// Output writes each iteration to a new file at path, which must be none of those taken.
func Output(path string, taken []string) output.Output {
	suits := func(*record.Run) error {
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			return fmt.Errorf("%s already exists, and is never overwritten; name another file", path)
		}
		return nil
	}
	return &output.File{Setting: setting.Trace, Path: path, Taken: taken, Suits: suits, Begin: NewWriter}
}

// NewWriter returns a Writer to out. It needs both the run's events and its traces.
func NewWriter(out io.Writer) output.Writer {
	w := &Writer{encoder: json.NewEncoder(out)}
	w.encoder.SetEscapeHTML(false)
	return w
}

// Add implements record.Sink.
func (w *Writer) Add(e record.Event) {
	if e.Run != nil {
		w.run = RunOf(e.Run)
	} else if e.IterationStart != nil {
		w.missing++
	}
}

// Finish counts the iterations that have no line.
func (w *Writer) Finish() (lacks string, err error) {
	if w.missing > 0 {
		lacks = fmt.Sprintf("the iterations that were unfinished or dropped: %d", w.missing)
	}
	return lacks, nil
}

// Observe takes a finished iteration.
func (w *Writer) Observe(t *scenarios.Trace) error {
	w.missing--
	root := t.Spans[0]
	b := builder{trace: t, zero: root.Start}
	l := &line{
		Version: 1, RunID: w.run.ID(t.ID), ChainID: root.ID, Status: statusOf(t.Outcome),
		StartedAt: w.run.Stamp(root.Start),
		Duration:  b.offset(root.End), Spans: make([]span, len(t.Spans)), Models: []string{}, Error: ErrorOf(t, root),
		Probe: origin{Iteration: t.ID, Case: t.Case, Target: w.run.Target, Simulated: w.run.Simulated},
	}
	for i, s := range t.Spans {
		l.Spans[i] = b.span(s)
	}
	l.Input, l.Output = l.Spans[0].Input, l.Spans[0].Output
	if t.Outcome == record.Halted {
		l.Halted = &halt{Path: t.Stopped.Path, NodeID: t.Stopped.ID, Summary: summaryOf(t.Stopped.Fork)}
	}
	l.total()
	if b.err != nil {
		return b.err
	}
	return w.encoder.Encode(l)
}

func statusOf(o record.Outcome) string {
	if o == record.Failed || o == record.Cancelled {
		return "error"
	}
	return string(o)
}

// total numbers the calls in the order in which they finished, and adds them up.
func (l *line) total() {
	var calls []*call
	for _, s := range l.Spans {
		for i := range s.Calls {
			calls = append(calls, &s.Calls[i])
		}
	}
	slices.SortStableFunc(calls, func(a, b *call) int {
		return cmp.Or(cmp.Compare(a.End, b.End), cmp.Compare(a.Start, b.Start))
	})
	u, batches := &l.Usage, map[string]bool{}
	for i, c := range calls {
		c.ID = "call_" + strconv.Itoa(i+1)
		u.InputTokens, u.OutputTokens = u.InputTokens+c.InputTokens, u.OutputTokens+c.OutputTokens
		u.Cost += c.Cost
		if c.Batch == nil {
			u.Requests++
		} else {
			batches[c.Batch.ID] = true
		}
		if !slices.Contains(l.Models, c.Model) {
			l.Models = append(l.Models, c.Model)
		}
	}
	u.Calls, u.Requests = len(calls), u.Requests+len(batches)
}

// A builder turns one iteration's spans into the format's.
type builder struct {
	trace *scenarios.Trace
	zero  time.Duration
	err   error
}

func (b *builder) offset(at time.Duration) float64 { return stats.Millis(at - b.zero) }

func (b *builder) span(s *scenarios.Span) span {
	out := span{
		Path: s.Path, NodeID: s.ID, Kind: s.Kind, Title: s.Title, Status: statusOf(s.Outcome),
		Start: b.offset(s.Start), End: b.offset(s.End), Input: cutStrings(s.Input), Output: cutStrings(s.Output),
		Calls: []call{}, Retries: b.retries([]retry{}, s.Retries, "step"), Logs: []log{}, Decision: decisionOf(s),
		Error: ErrorOf(b.trace, s),
	}
	if s.Parent != nil {
		out.ParentPath, out.Edge = &s.Parent.Path, &s.Edge
	}
	for _, c := range s.Calls {
		if c.Result == nil {
			continue
		}
		out.Retries = b.retries(out.Retries, c.Result.Retries, "jev")
		if c.Result.OK {
			out.Calls = append(out.Calls, b.call(c))
		}
	}
	for _, l := range s.Logs {
		out.Logs = append(out.Logs, log{b.offset(l.At), l.Message})
	}
	return out
}

func (b *builder) retries(dst []retry, retries []dispatch.Retry, source string) []retry {
	for _, r := range retries {
		dst = append(dst, retry{At: b.offset(r.At), Attempt: r.Attempt, Delay: stats.Millis(r.Delay),
			Error: newError(r.Cause, r.Status, r.Message), Source: source})
	}
	return dst
}

func (b *builder) call(c scenarios.Call) call {
	r := c.Result
	out := call{
		Model: r.Model, State: jsontext.Value(c.State.JSON), Questions: c.Questions.AppendJSON(nil, "noul"),
		InputTokens: r.InputTokens, OutputTokens: r.OutputTokens, Cost: r.Cost,
		Start: b.offset(c.Start), End: b.offset(r.End), Latency: stats.Millis(r.End - r.Closed), Attempts: r.Attempts,
		Tier: c.Tier,
	}
	if r.Batch.Size > 0 {
		out.Batch = &batch{ID: "batch_" + strconv.Itoa(r.Batch.Number), Size: r.Batch.Size,
			Questions: r.Batch.Questions}
	}
	// An answer that was asked in advance may be invalid in a call that is ok.
	var questions jev.Questions
	var answers []jev.Answer
	for i, a := range r.Answers {
		if a.Invalid == "" {
			questions, answers = append(questions, c.Questions[i]), append(answers, a)
		}
	}
	var err error
	out.Answers, err = scenarios.AppendAnswers(nil, questions, answers)
	b.err = errors.Join(b.err, err)
	return out
}
