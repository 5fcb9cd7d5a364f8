package casefile_test

import (
	"bytes"
	stdcsv "encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios"
	"github.com/jevprobe/probe/scenarios/internal/casefile"
)

// A grid is a table of cases as its author means it. The first column is the id.
type grid struct {
	names   []string
	rows    [][]any
	options cases.Options
	states  []any               // what is to be sent
	labels  []map[string]string // the right answers
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomValue(r *rand.Rand, row int) any {
	words := []string{"so, so", "a;b", "x|y", `15"`, `"Great`, "환불", "it's", "two\nlines", "tab\there", "{", "#1", "- a: b", "total"}
	text := fmt.Sprint(pick(r, words...), " case ", row, " ", pick(r, words...))
	return pick[any](r, text, text, text, "007", float64(row), 12.5, true, []any{"a", 1.0}, nil)
}

func randomGrid(r *rand.Rand) *grid {
	g := &grid{names: []string{"id"}}
	fields := pick(r, []string{"state"}, []string{"text"}, []string{"subject", "body", "sum"}, []string{"state", "city"})
	form := pick(r, "%s", "label_%s", "expected_%s", "%s label")
	labelNames := []string{fmt.Sprintf(form, "refund"), fmt.Sprintf(form, "owner"), pick(r, "expected_mood", "mood_label")}
	extra := r.IntN(3) == 0
	if r.IntN(3) == 0 {
		labelNames[0], g.options.Labels = "verdict", map[string]string{"refund": "verdict"}
	}
	if extra || slices.Contains(fields, "city") {
		g.options.State = fields
	}
	g.names = slices.Concat(g.names, fields, labelNames)
	if extra {
		g.names = append(g.names, "notes")
	}
	for i := range 1 + r.IntN(6) {
		row, state := []any{fmt.Sprint("t", i+1)}, map[string]any{}
		for j, name := range fields {
			value := randomValue(r, i)
			for _, isText := value.(string); j == 0 && !isText; _, isText = value.(string) {
				value = randomValue(r, i)
			}
			row, state[name] = append(row, value), value
		}
		g.states = append(g.states, state)
		if len(fields) == 1 && (fields[0] == "state" || extra) {
			g.states[i] = row[1]
		}
		refund, owner := r.IntN(2) == 0, pick[any](r, "billing", "Café", nil)
		row = append(row, pick[any](r, refund, map[bool]string{true: "Yes", false: "no"}[refund]), owner, "sulky")
		g.labels = append(g.labels, map[string]string{"refund": fmt.Sprint(refund)})
		if owner != nil {
			g.labels[i]["owner"] = owner.(string)
		}
		g.rows = append(g.rows, append(row, "surely a refund")[:len(g.names)])
	}
	return g
}

func toJSON(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

func (g *grid) objects(spell func(string) string, separator string) (objects []string) {
	for _, row := range g.rows {
		var members []string
		for i, name := range g.names {
			members = append(members, toJSON(spell(name))+": "+toJSON(row[i]))
		}
		objects = append(objects, strings.Join(members, separator))
	}
	return objects
}

// table writes g with a CSV library or, if careless, by joining the cells.
func (g *grid) table(r *rand.Rand, spell func(string) string, separator rune, careless bool) string {
	lines := pick(r, nil, nil, [][]string{{"Tickets, March"}, {""}}, [][]string{{"Export"}})
	lines = append(lines, nil)
	for _, name := range g.names {
		lines[len(lines)-1] = append(lines[len(lines)-1], spell(name))
	}
	for _, row := range g.rows {
		cells := make([]string, len(row))
		for i, value := range row {
			if text, ok := value.(string); ok {
				cells[i] = text
			} else if value != nil {
				cells[i] = toJSON(value)
			}
			if value == 12.5 && separator == ';' {
				cells[i] = "12,5"
			}
		}
		lines = append(append(lines, cells), pick(r, nil, nil, [][]string{make([]string, len(row))})...)
	}
	var out bytes.Buffer
	w := stdcsv.NewWriter(&out)
	w.Comma = separator
	for _, cells := range lines {
		// No reader could tell a separator, a line break or a pair of quotes around a text from the file's own.
		isQuoted := func(cell string) bool { return strings.HasPrefix(cell, `"`) && strings.HasSuffix(cell, `"`) }
		if careless && !slices.ContainsFunc(cells, isQuoted) && !strings.ContainsAny(strings.Join(cells, ""), "\n"+string(separator)) {
			out.WriteString(strings.Join(cells, string(separator)) + "\n")
		} else {
			_ = w.WriteAll([][]string{cells})
		}
	}
	return out.String()
}

// save returns g in every format, by the file's name.
func (g *grid) save(r *rand.Rand) map[string]string {
	spell := pick(r, strings.ToLower, strings.ToUpper)
	objects := g.objects(spell, ", ")
	files := map[string]string{
		"lines.jsonl":  "{" + strings.Join(objects, pick(r, "}\n{", "}\n\n{")) + "}\n",
		"list.json":    "[{" + strings.Join(objects, "},\n{") + "}]",
		"bundle.json":  `{"cases": [{` + strings.Join(objects, "},\n{") + "}]}",
		"list.yaml":    "- " + strings.Join(g.objects(spell, "\n  "), "\n- "),
		"commas.csv":   g.table(r, spell, ',', false),
		"others.csv":   g.table(r, spell, pick(r, ';', '|'), false),
		"quoted.tsv":   g.table(r, spell, '\t', false),
		"careless.tsv": g.table(r, spell, '\t', true),
	}
	ending, mark := pick(r, "\n", "\r\n"), r.IntN(3)
	for name, text := range files {
		text = strings.ReplaceAll(text, "\n", ending)
		files[name] = []string{text, "\ufeff" + text, utf16LE(text)}[mark]
	}
	return files
}

// A listener is a gateway that keeps the states which it is sent, and refuses them.
type listener struct {
	sync.Mutex
	states []any
}

func (l *listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body struct{ State any }
	_ = json.NewDecoder(r.Body).Decode(&body) // what is no JSON leaves a state that is not wanted
	l.Lock()
	defer l.Unlock()
	l.states = append(l.states, body.State)
	w.WriteHeader(http.StatusUnprocessableEntity)
}

func (l *listener) take() []any {
	l.Lock()
	defer l.Unlock()
	states := l.states
	l.states = nil
	return states
}

func TestATableIsTheSameInEveryFormat(t *testing.T) {
	gateway := &listener{}
	server := httptest.NewServer(gateway)
	defer server.Close()
	dir := t.TempDir()
	questionsFile := write(t, filepath.Join(dir, "q.yaml"), questions)
	quoteWithLine := regexp.MustCompile(`\.tsv:\d+: .*quote`)
	var read, refused int
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		g := randomGrid(r)
		for name, text := range g.save(r) {
			o := g.options
			o.Cases, o.Questions = write(t, filepath.Join(dir, name), text), questionsFile
			set, err := casefile.Load(o, nil)
			if err != nil && quoteWithLine.MatchString(err.Error()) {
				refused++
				continue
			}
			if err != nil {
				t.Fatalf("seed %d: %v\n%s", seed, err, text)
			}
			read++
			states, labels := contents(t, set)
			if seed%20 == 0 {
				send(t, o, server.URL)
				states = gateway.take()
			}
			if diff := cmp.Diff(g.states, states) + cmp.Diff(g.labels, labels); diff != "" {
				t.Fatalf("seed %d, %s (-want +got):\n%s\n%s", seed, name, diff, text)
			}
		}
	}
	if refused > read/8 {
		t.Errorf("%d files were refused, and %d read", refused, read)
	}
}

func contents(t *testing.T, set *casefile.Set) (states []any, labels []map[string]string) {
	t.Helper()
	states, labels = make([]any, len(set.Cases)), make([]map[string]string, len(set.Cases))
	for i, c := range set.Cases {
		if err := json.Unmarshal([]byte(c.State.JSON), &states[i]); err != nil {
			t.Fatal(err)
		}
		labels[i] = map[string]string{}
		for j, q := range c.Questions {
			if c.Labels[j] != jev.NoLabel {
				labels[i][q.ID] = q.Options[c.Labels[j]]
			}
		}
	}
	return states, labels
}

// send asks each case of a gateway, one at a time.
func send(t *testing.T, o cases.Options, url string) {
	t.Helper()
	c := harness.Config{Scenario: scenarios.Options{Cases: o}, Load: harness.Load{Concurrency: 1}}
	c.Target.Target = url + "/v1/systemone"
	if result, err := harness.Run(t.Context(), c); result == nil {
		t.Fatal(err)
	}
}
