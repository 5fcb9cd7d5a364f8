package journal

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
	"github.com/google/uuid"

	"github.com/jevprobe/probe/harness/internal/output"
	"github.com/jevprobe/probe/harness/internal/output/trace"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// A Writer writes a run's decisions in the order in which they were made.
//
// A replay depends on that order, but a decision's details come only with its
// iteration's trace, and iterations end in another. So each decision reserves a
// place when the run's events tell of it, and lines leave as places are filled.
type Writer struct {
	out       io.Writer
	run       trace.Run
	remembers map[string]bool    // by path, the decisions whose order matters
	queue     []*place           // not yet written
	reserved  map[int64][]*place // by iteration
}

type place struct {
	path   string
	lines  bytes.Buffer
	filled bool
}

// Output appends each decision to a journal at path, which must be none of those taken.
func Output(path string, taken []string) output.Output {
	var unended bool
	suits := func(run *record.Run) (err error) {
		if !slices.ContainsFunc(run.Scenario.Nodes, isDecision) {
			return fmt.Errorf("does not apply: the scenario %q has no decision, as support has; %s suits any scenario",
				run.Scenario.Name, setting.Trace)
		}
		unended, err = checkAppend(path)
		return err
	}
	begin := func(out io.Writer) output.Writer {
		if unended {
			fmt.Fprintln(out)
		}
		return NewWriter(out)
	}
	return &output.File{Setting: setting.Journal, Path: path, Taken: taken, Suits: suits, Begin: begin}
}

func isDecision(n record.NodeInfo) bool { return n.Kind == trace.DecisionKind }

// NewWriter returns a Writer to out. It needs both the run's events and its traces.
func NewWriter(out io.Writer) *Writer {
	return &Writer{out: out, remembers: map[string]bool{}, reserved: map[int64][]*place{}}
}

// Add implements record.Sink.
func (w *Writer) Add(e record.Event) {
	if e.Run != nil {
		w.run = trace.RunOf(e.Run)
		inWalk := map[string]bool{}
		for _, n := range e.Run.Scenario.Nodes {
			inWalk[n.Path] = n.Kind == "walk" || inWalk[n.Parent]
			w.remembers[n.Path] = isDecision(n) && !inWalk[n.Path]
		}
	}
	n := e.Node
	if n != nil && n.Outcome == record.OK && w.remembers[n.Path] {
		w.reserved[n.Iteration] = append(w.reserved[n.Iteration], w.reserve(n.Path))
	}
}

func (w *Writer) reserve(path string) *place {
	p := &place{path: path}
	w.queue = append(w.queue, p)
	return p
}

// Observe takes a finished iteration.
func (w *Writer) Observe(t *scenarios.Trace) error {
	places := make(map[string]*place, len(w.reserved[t.ID]))
	for _, p := range w.reserved[t.ID] {
		places[p.path], p.filled = p, true
	}
	delete(w.reserved, t.ID)

	decided := appendDecided(nil, t.Spans[0])
	slices.SortStableFunc(decided, func(a, b *scenarios.Span) int { return cmp.Compare(a.End, b.End) })
	// A walk's visits have no place. They go with the next decision that has, which may be their parent.
	var lines bytes.Buffer
	encoder, ids := json.NewEncoder(&lines), idBySpan{}
	encoder.SetEscapeHTML(false)
	for _, s := range decided {
		r, err := w.recordOf(t, s, ids)
		if err := errors.Join(err, encoder.Encode(r)); err != nil {
			return err
		}
		p := places[s.Path]
		if p != nil {
			p.lines, lines = lines, bytes.Buffer{}
		}
	}
	if lines.Len() > 0 {
		p := w.reserve("")
		p.lines, p.filled = lines, true
	}
	return w.flush()
}

// Finish writes all that it can, and counts the decisions whose iteration never ended.
func (w *Writer) Finish() (lacks string, err error) {
	missing := 0
	for _, p := range w.queue {
		if !p.filled {
			missing, p.filled = missing+1, true
		}
	}
	if missing > 0 {
		lacks = fmt.Sprintf("the decisions of unfinished iterations: at least %d", missing)
	}
	return lacks, w.flush()
}

func (w *Writer) flush() error {
	for len(w.queue) > 0 && w.queue[0].filled {
		p := w.queue[0]
		w.queue[0], w.queue = nil, w.queue[1:]
		if _, err := p.lines.WriteTo(w.out); err != nil {
			return err
		}
	}
	return nil
}

// appendDecided appends the spans from s down that came to an outcome, children first.
func appendDecided(dst []*scenarios.Span, s *scenarios.Span) []*scenarios.Span {
	for _, child := range s.Children {
		dst = appendDecided(dst, child)
	}
	if s.Decided != nil {
		dst = append(dst, s)
	}
	return dst
}

// idBySpan draws ids apart from the seed: a label names one decision, however many runs share a journal.
type idBySpan map[*scenarios.Span]string

func (ids idBySpan) of(s *scenarios.Span) string {
	if s != nil && ids[s] == "" {
		ids[s] = uuid.NewString()
	}
	return ids[s]
}

func (w *Writer) recordOf(t *scenarios.Trace, s *scenarios.Span, ids idBySpan) (*Record, error) {
	d := s.Decided
	r := &Record{
		Time: w.run.Stamp(s.End), ID: ids.of(s), ParentID: ids.of(d.Parent), Node: s.ID, Key: d.Key,
		Provider: w.run.Target, Model: d.Model,
		Outcome: d.Outcome, Via: string(d.Via), Previous: d.Previous, Path: d.Path, RunID: w.run.ID(t.ID),
	}
	for _, c := range s.Calls {
		r.Usage = Usage{c.Result.InputTokens, c.Result.OutputTokens}
		r.Millis = math.Round(stats.Millis(c.Result.End - c.Start))
	}
	var errs [3]error
	r.StateHash, errs[0] = Hash(d.State.JSON)
	r.QuestionsHash, errs[1] = HashQuestions(d.Questions)
	r.Answers, errs[2] = scenarios.AppendAnswers(nil, d.Questions, d.Answers)
	return r, errors.Join(errs[:]...)
}

// checkAppend refuses a file that more records would damage. It reports whether
// the last line lacks its end. A file that does not exist yet is fine.
func checkAppend(path string) (unended bool, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return false, textfile.Wrap(path, err)
	}
	defer file.Close()
	for lines := newScanner(file); lines.Scan(); {
		text := trim(lines.Bytes())
		if len(text) > 0 {
			var r Record
			if decodeLine(text, &r) != nil || r.check() != nil {
				return false, textfile.Errorf(path, 0,
					"this is not a journal in UTF-8, so nothing is added to it; name another file")
			}
			break
		}
	}
	tail, err := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-int64(maxLine)), int64(maxLine)))
	if err != nil {
		return false, textfile.Wrap(path, err)
	}
	last := trim(tail[bytes.LastIndexAny(tail, "\r\n")+1:])
	if len(last) > 0 && !jsontext.Value(last).IsValid() {
		return false, textfile.Errorf(path, 0,
			"the last line is cut off, and would be damage with records after it; "+
				"delete that line or name another file")
	}
	return len(last) > 0, nil
}
