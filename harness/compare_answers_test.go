package harness_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/reports/compare"
)

// A grader is a gateway that always answers alike. It knows the team of ticket n, and is wrong about the
// tickets below a number that the question's wording or the model's name gives, as in "miss 18".
type grader struct {
	url      string
	attempts atomic.Int64
}

func teamOf(n int) string { return []string{"billing", "tech"}[n%2] }

func newGrader(t *testing.T) *grader {
	g := &grader{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.attempts.Add(1)
		var request struct{ State struct{ N int } }
		body, _ := io.ReadAll(r.Body)
		if err := json.Unmarshal(body, &request); err != nil {
			t.Error(err)
		}
		n, misses := request.State.N, 0
		if _, rest, ok := strings.Cut(string(body), "miss "); ok {
			_, _ = fmt.Sscanf(rest, "%d", &misses)
		}
		if n < misses {
			n++
		}
		fmt.Fprintf(w, `{"model":"m","answers":{"team":{"type":"choice","choice":%q,"confidence":0.8,"probabilities":{%[1]q:0.9,%q:0.1}}},`+
			`"usage":{"inputTokens":200,"outputTokens":20}}`, teamOf(n), teamOf(n+1))
	}))
	t.Cleanup(server.Close)
	g.url = server.URL + "/v1/evaluate"
	return g
}

func ticket(id string, n int, team string) string {
	line := fmt.Sprintf(`{"state":{"n":%d}`, n)
	if id != "" {
		line += fmt.Sprintf(`,"id":%q`, id)
	}
	if team != "" {
		line += fmt.Sprintf(`,"labels":{"team":%q}`, team)
	}
	return line + "}\n"
}

func tickets(count int, line func(n int) string) (lines []string) {
	for n := range count {
		lines = append(lines, line(n))
	}
	return lines
}

func named(n int) string { return ticket(fmt.Sprint("t", n), n, teamOf(n)) }

const (
	billingFirst = `{"billing":"Money.","tech":"Faults."}`
	techFirst    = `{"tech":"Faults.","billing":"Money."}`
)

func teamQuestion(t *testing.T, wording, criteria string) string {
	return scratchFile(t, "q.json", fmt.Sprintf(`{"team":{"type":"choice","instructions":%q,"criteria":%s}}`, wording, criteria))
}

func (g *grader) config(t *testing.T, lines []string, questions string) (c harness.Config) {
	c.Target.Target = g.url
	c.Scenario.Cases.Cases, c.Scenario.Cases.Questions = scratchFile(t, "cases.jsonl", strings.Join(lines, "")), questions
	return c
}

func ids(format string, from, to int) []string {
	return tickets(to-from, func(n int) string { return fmt.Sprintf(format, from+n) })
}

func TestOnePassJudgesAWordingOrAModel(t *testing.T) {
	unlabelled := func(n int) string { return ticket("", n, "") }
	for name, c := range map[string]struct {
		line          func(int) string
		before, after string
		model         string
		by            []string
		want          compare.Judgement
		broken        []string
		finding       string
		attempts      int64
	}{
		"accuracy halves": {named, "Which?", "miss 30", "", nil, compare.Worse, ids("t%d", 0, 30), "(100% to 49.2%; 30 cases broken, 0 fixed)", 118},
		"another model":   {named, "Which?", "", "miss 18", nil, compare.Worse, ids("t%d", 0, 18), "Keep variant 1", 118},
		"18 are fixed":    {named, "miss 18", "Which?", "", nil, compare.Better, nil, "Use variant 2", 118},
		"1 is fixed":      {named, "miss 1", "Which?", "", []string{"quality.team.accuracy"}, compare.Inconclusive, nil, "cases would settle the answers", 118},
		"none differs":    {named, "Which?", "What team?", "", []string{"quality.team.accuracy"}, compare.Inconclusive, nil, "cases would settle the answers", 118},
		"no labels":       {unlabelled, "Which?", "miss 30", "", nil, compare.Changed, nil, "30 of 59 decisions flipped", 177},
	} {
		g := newGrader(t)
		a := g.config(t, tickets(59, c.line), teamQuestion(t, c.before, billingFirst))
		b := a
		if b.Target.Model = c.model; c.after != "" {
			b.Scenario.Cases.Questions = teamQuestion(t, c.after, billingFirst)
		}
		judging := harness.Judging{By: c.by, FailOn: compare.Worse, Out: t.TempDir()}
		plan, err := harness.PrepareCompare(harness.CompareConfig{Variants: pair(a, b), Judging: judging})
		if err != nil {
			t.Fatal(err)
		}
		result, err := plan.Run(t.Context())
		v, fails := result.Variants[1], c.want == compare.Worse || c.want == compare.Changed
		if v.Verdict != c.want || errors.Is(err, harness.ErrUnmet) != fails || !strings.Contains(result.Finding, c.finding) {
			t.Errorf("%s: %s, %v: %s", name, v.Verdict, err, result.Finding)
		}
		if answers := v.Answers["team"]; answers != nil && !slices.Equal(answers.Broken, c.broken) {
			t.Errorf("%s: broke %v", name, answers.Broken)
		}
		if sent, planned := g.attempts.Load(), *plan.Estimate().Requests; sent != c.attempts || planned != 177 {
			t.Errorf("%s: %d requests, of a planned %d", name, sent, planned)
		}
		if stored, _ := harness.ReportComparison(harness.ReportOptions{}, judging.Out); studyJSON(t, stored) != studyJSON(t, result) {
			t.Errorf("%s: the folder gives another result", name)
		}
	}
}

func TestStoredRunsPairOnlyTheSameCases(t *testing.T) {
	g := newGrader(t)
	store := func(lines []string, wording, criteria string) string {
		c := g.config(t, lines, teamQuestion(t, wording, criteria))
		c.Out = filepath.Join(t.TempDir(), "run")
		run(t, c)
		return c.Out
	}
	nameless := func(n int) string { return ticket("", n, teamOf(n)) }
	backwards := func(lines []string) []string {
		slices.Reverse(lines)
		return lines
	}
	// The first 18 ids now stand for other tickets, or have the other label. The grader is wrong about all of those.
	restated := func(n int) string {
		if n < 18 {
			return ticket(fmt.Sprint("t", n), 1000+n, teamOf(n+1))
		}
		return named(n)
	}
	relabelled := func(n int) string {
		if n < 18 {
			return ticket(fmt.Sprint("t", n), n, teamOf(n+1))
		}
		return named(n)
	}
	base := store(tickets(59, named), "miss 4", billingFirst)
	for name, c := range map[string]struct {
		dir    string
		cases  int
		broken []string
	}{
		"reworded":               {store(tickets(59, named), "miss 22", billingFirst), 59, ids("t%d", 4, 22)},
		"cases added":            {store(tickets(80, named), "miss 22", billingFirst), 59, ids("t%d", 4, 22)},
		"cases removed":          {store(tickets(40, named), "miss 22", billingFirst), 40, ids("t%d", 4, 22)},
		"reordered, with no ids": {store(backwards(tickets(59, nameless)), "miss 22", billingFirst), 59, ids("#%d", 38, 56)},
		"options reordered":      {store(tickets(59, named), "miss 4", techFirst), 59, nil},
		"states changed":         {store(tickets(59, restated), "miss 4", billingFirst), 41, nil},
		"labels changed":         {store(tickets(59, relabelled), "miss 4", billingFirst), 41, nil},
	} {
		judging := harness.Judging{By: []string{"quality.team.accuracy"}, FailOn: compare.Worse}
		result, err := harness.CompareStored(judging, nil, base, c.dir)
		if result == nil || errors.Is(err, harness.ErrUnmet) != (c.broken != nil) {
			t.Fatalf("%s: %v", name, err)
		}
		if a := result.Variants[1].Answers["team"]; a.Cases != c.cases || !slices.Equal(a.Broken, c.broken) || len(a.Fixed) > 0 {
			t.Errorf("%s: %+v", name, a)
		}
		// 55 and 37 of 59 are 30.5 points apart.
		if c.cases == 59 && c.broken != nil && !strings.Contains(result.Finding, "30.5 points lower accuracy on team (93.2% to 62.7%") {
			t.Errorf("%s: %s", name, result.Finding)
		}
	}
}
