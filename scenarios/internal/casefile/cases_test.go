package casefile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/jevtest"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/casefile"
)

const questions = `
questions:
  refund: {type: noul, instructions: "Is money asked back?"}
  owner: {type: choice, instructions: "Whose is it?", criteria: {billing: Money, tech support: Faults, Café: Food}}
  anger: {type: score, instructions: "How angry?", criteria: [calm, "Irritated: sighs", furious]}
`

func write(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// A sample is a case file, and a questions file unless that is empty.
type sample struct {
	name, text, questions string
	oneBased, baseUnsaid  bool   // otherwise scores are said to start at 0
	state, label          string // as the flags have them
}

func init() { setting.Spell = func(n setting.Name) string { return "--" + string(n) } }

func (s sample) load(t *testing.T) (*casefile.Set, error) {
	t.Helper()
	dir := t.TempDir()
	o := cases.Options{Cases: write(t, filepath.Join(dir, s.name), s.text), OneBased: s.oneBased}
	o.ZeroBased = !s.oneBased && !s.baseUnsaid
	if s.state != "" {
		o.State = strings.Split(s.state, ",")
	}
	if question, key, ok := strings.Cut(s.label, "="); ok {
		o.Labels = map[string]string{question: key}
	}
	if s.questions != "" {
		o.Questions = write(t, filepath.Join(dir, "questions.yaml"), s.questions)
	}
	return casefile.Load(o, nil)
}

// want checks the cases, each written as its id, its state and its labels by name.
func (s sample) want(t *testing.T, lines ...string) *casefile.Set {
	t.Helper()
	set, err := s.load(t)
	if err != nil {
		t.Fatalf("%.200q: %v", s.text, err)
	}
	if diff := cmp.Diff(lines, describe(set)); diff != "" {
		t.Errorf("%.200q (-want +got):\n%s", s.text, diff)
	}
	return set
}

func (s sample) refused(t *testing.T, want string) {
	t.Helper()
	if _, err := s.load(t); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%.200q:\n got %v\nwant %s", s.text, err, want)
	}
}

func describe(set *casefile.Set) (lines []string) {
	for _, c := range set.Cases {
		words := []string{c.ID, c.State.JSON}
		for i, q := range c.Questions {
			if c.Labels[i] != jev.NoLabel {
				words = append(words, q.ID+"="+q.Options[c.Labels[i]])
			}
		}
		if c.HasAt {
			words = append(words, "@"+c.At.String())
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func wantNote(t *testing.T, set *casefile.Set, want string) {
	t.Helper()
	if !strings.Contains(strings.Join(set.Notes, "\n"), want) {
		t.Errorf("notes are %q, want %q", set.Notes, want)
	}
}

const (
	rowA = `{"id": "a", "state": {"text": "Pay me, \"now\"", "sum": 12.5}, "labels": {"refund": true, "owner": "billing", "anger": 2}, "split": "x"}`
	rowB = `{"id": 7, "state": {"text": "환불", "sum": 3}, "labels": {"refund": false, "owner": null}}`
	csv  = "id,text,sum,refund,owner,anger\na,\"Pay me, \"\"now\"\"\",12.5,true,billing,2\n7,환불,3,false,,\n"
	tsv  = "id\ttext\tsum\trefund\towner\tanger\na\tPay me, \"now\"\t12.5\ttrue\tbilling\t2\n7\t환불\t3\tfalse\n"
	yaml = `
- id: a
  state: {text: 'Pay me, "now"', sum: 12.5}
  expected: {refund: yes, owner: billing, anger: furious}
- id: 7
  state:
    text: 환불
    sum: 3
  refund: no
`
	questionsJSON = `{"refund": {"type": "boolean", "instructions": "Is money asked back?"},
		"owner": {"type": "Choice", "instructions": "Whose is it?", "criteria": {"billing": "Money", "tech support": "Faults", "Café": "Food"}},
		"anger": {"type": "score", "question": "How angry?", "levels": ["calm", "Irritated: sighs", "furious"]}}`
)

func utf16LE(text string) string {
	out := []byte{0xff, 0xfe}
	for _, r := range text {
		out = append(out, byte(r), byte(r>>8))
	}
	return string(out)
}

func TestEveryShapeGivesTheSameCases(t *testing.T) {
	lines, body := rowA+"\n"+rowB+"\n", strings.TrimPrefix(csv, "id,text,sum,refund,owner,anger")
	semicolons := "id;text;sum;refund;owner;anger\na;\"Pay me, \"\"now\"\"\";12,5;true;billing;2\n7;환불;3;false;;\n"
	digests := map[string]bool{}
	for name, s := range map[string]sample{
		"JSON Lines":          {name: "c.jsonl", text: lines},
		"lines named .json":   {name: "c.json", text: lines},
		"lines, untidy":       {name: "c.JSONL", text: "\ufeff\r\n" + rowA + "\r\n  \r\n" + rowB},
		"keys in capitals":    {name: "c", text: strings.NewReplacer(`"id"`, `"ID"`, "state", "State", "labels", "LABELS", "refund", "Refund").Replace(lines)},
		"array":               {name: "c.json", text: "[\n" + rowA + ",\n" + rowB + "]"},
		"YAML":                {name: "c.yml", text: yaml},
		"YAML from a pipe":    {name: "63", text: "# cases" + yaml},
		"questions in JSON":   {name: "c.jsonl", text: lines, questions: questionsJSON},
		"questions in CRLF":   {name: "c.jsonl", text: lines, questions: "\ufeff" + strings.ReplaceAll(questions, "\n", "\r\n")},
		"JSON with questions": {name: "c.json", text: `{"questions": ` + questionsJSON + `, "samples": [` + strings.ReplaceAll(rowA+","+rowB, "labels", "label") + "]}", questions: "-"},
		"YAML with questions": {name: "c.yaml", text: questions + "examples:" + yaml, questions: "-"},
		"CSV":                 {name: "c.csv", text: csv},
		"TSV":                 {name: "c.tsv", text: tsv},
		"Unicode text":        {name: "c.txt", text: utf16LE(strings.ReplaceAll(tsv, "\n", "\r\n"))},
		"BOM and CRLF":        {name: "c.CSV", text: "\ufeff" + strings.ReplaceAll(csv, "\n", "\r\n")},
		"CR":                  {name: "c.csv", text: strings.ReplaceAll(csv, "\n", "\r")},
		"semicolons":          {name: "c.csv", text: semicolons},
		"sep line":            {name: "c.csv", text: "sep=;\n" + semicolons},
		"pipes":               {name: "c.csv", text: strings.ReplaceAll(tsv, "\t", " | ")},
		"title":               {name: "c.csv", text: "Tickets; March, final\n\n" + csv},
		"padded title":        {name: "c.csv", text: "Tickets,,,,,\nID,4711,,,,\n,,,Labels,,\n" + csv},
		"title with quotes":   {name: "c.csv", text: "\"Hard\" tickets\n" + csv},
		"empty rows":          {name: "c.csv", text: "\n" + strings.ReplaceAll(csv, "\n", "\n,,,,,\n  \n\n")},
		"header in capitals":  {name: "c.csv", text: "ID , Text,SUM,Refund,OWNER,Anger" + body},
		"label prefixes":      {name: "c.csv", text: "case id,text,sum,labels.refund,Label: owner,anger_expected" + body},
		"trailing separator":  {name: "c.csv", text: strings.ReplaceAll(csv, "\n", ",\n")},
		"data frame":          {name: "c.csv", text: "," + strings.Replace(csv, "\n", "\n0,", 2)},
		"JSON in a cell":      {name: "c.tsv", text: "state\tid\trefund\towner\tanger\n" + `{"text": "Pay me, \"now\"", "sum": 12.5}` + "\ta\t1\tbilling\t2\n" + `{"text":"환불","sum":3}` + "\t7\t0\t\t\n"},
	} {
		t.Run(name, func(t *testing.T) {
			switch s.questions {
			case "":
				s.questions = questions
			case "-":
				s.questions = ""
			}
			set := s.want(t,
				`a {"text":"Pay me, \"now\"","sum":12.5} refund=true owner=billing anger=furious`,
				`7 {"text":"환불","sum":3} refund=false`)
			digests[set.Digest] = true
		})
	}
	if len(digests) != 1 {
		t.Errorf("%d digests for the same cases", len(digests))
	}
}

func TestDigestTellsSetsApart(t *testing.T) {
	seen := map[string]string{}
	for _, change := range [][2]string{{"", ""}, {`"a"`, `"b"`}, {"12.5", "12.6"}, {"true", "false"}, {"How angry", "How sad"}} {
		edit := strings.NewReplacer(change[0], change[1]).Replace
		set, err := sample{name: "c.jsonl", text: edit(rowA), questions: edit(questions)}.load(t)
		if err != nil {
			t.Fatal(err)
		}
		if other, ok := seen[set.Digest]; ok {
			t.Errorf("changing %q gives the digest of changing %q", change[0], other)
		}
		seen[set.Digest] = change[0]
	}
}

func TestOneQuestionWithoutAnID(t *testing.T) {
	const examples = `"examples": [{"id": "a", "state": 5, "expected": "odd"}, {"id": "b", "state": "six"}]}`
	for _, question := range []string{
		`{"question": {"type": "choice", "instructions": "Which?", "criteria": {"even": null, "odd": null}}, `,
		`{"question": "Which?", "type": "choice", "options": ["even", "odd"], `,
	} {
		sample{name: "c.json", text: question + examples}.want(t, `a "5" question=odd`, `b "six"`)
		sample{name: "c.csv", text: "question,label\nWhy?,ODD", questions: question + examples}.want(t, `#1 {"question":"Why?"} question=odd`)
	}
}

func TestScenarioQuestionsCheckTheLabels(t *testing.T) {
	asked, err := jevtest.ParseQuestions([]byte(`{"even": {"type": "noul", "instructions": "Even?"}}`))
	if err != nil {
		t.Fatal(err)
	}
	path := write(t, filepath.Join(t.TempDir(), "c.jsonl"), `{"state": "4", "labels": {"even": 1, "prime": 0}}`)
	set, err := casefile.Load(cases.Options{Cases: path}, asked)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{`#1 "4" even=true`}, describe(set)); diff != "" {
		t.Error(diff)
	}
	wantNote(t, set, `labels for "prime" are ignored`)
}

func TestQuestionPerRow(t *testing.T) {
	for name, text := range map[string]string{
		"c.jsonl": `{"state": "환불", "type": "noul", "question": "Is it a refund?", "label": true}
			{"state": "환불", "type": "choice", "question": "어느 팀?", "options": ["a", "b"], "label": "b"}
			{"state": "hi", "type": "score", "question": "How angry?", "levels": ["low", "high"], "label": 1}
			{"state": "hi", "type": "boolean", "question": "Is it a refund?", "label": 0}`,
		"c.csv": `state,type,question,options,levels,label
			환불,noul,Is it a refund?,,,TRUE
			환불,choice,어느 팀?,a | b,,b
			hi,score,How angry?,,"[""low"",""high""]",1
			hi,boolean,Is it a refund?,,,0`,
	} {
		set := sample{name: name, text: text}.want(t,
			`#1 "환불" is_it_a_refund=true`, `#2 "환불" 어느_팀=b`, `#3 "hi" how_angry=high`, `#4 "hi" is_it_a_refund=false`)
		if len(set.Questions) != 3 {
			t.Errorf("%s has %d questions, want 3", name, len(set.Questions))
		}
	}
	sample{name: "c.jsonl", text: `{"state": "x", "questions": {"a": {"type": "noul", "instructions": "A?"}, "b": {"type": "noul", "instructions": "B?"}}, "labels": {"b": true}}`}.
		want(t, `#1 "x" b=true`)
	sample{name: "c.jsonl", text: `{"state": "x", "type": "noul", "question": "Is it one of the red ones?", "label": 1}
		{"state": "x", "type": "noul", "question": "Is it one of the blue ones?", "label": 0}`}.
		want(t, `#1 "x" is_it_one_of_the=true`, `#2 "x" is_it_one_of_the_2=false`)
}

func TestExamItemsAreScoredTogether(t *testing.T) {
	var text strings.Builder
	var want []string
	for i := range 30 {
		fmt.Fprintf(&text, `{"state": "sums", "type": "choice", "question": "%d+1?", "options": ["%[1]d", "%d"], "label": %[2]d}`+"\n", i, i+1)
		want = append(want, fmt.Sprintf(`#%d "sums" choice_of_2=%[1]d`, i+1))
	}
	set := sample{name: "c.jsonl", text: text.String()}.want(t, want...)
	if len(set.Questions) != 1 || !cmp.Equal(set.Questions[0].Options, []string{"option 1", "option 2"}) {
		t.Errorf("the set's questions are %s", set.Questions.AppendJSON(nil, "boolean"))
	}
	wantNote(t, set, "30 questions")
}

func TestArrivalTimes(t *testing.T) {
	sample{name: "c.csv", text: "id,state,At MS\na,x,1767225602000.25\nb,y,1767225600500\nc,z,1767225600500\n", questions: questions}.
		want(t, `b "y" @0s`, `c "z" @0s`, `a "x" @1.50025s`)
}

func TestRepeats(t *testing.T) {
	set := sample{name: "c.csv", text: "id,state,refund\na,x,1\na,x,\nb,x,1\n,y,1\n,y,1\n,y,0\n", questions: questions}.
		want(t, `a "x" refund=true`, `a "x"`, `b "x" refund=true`, `#4 "y" refund=true`, `#4 "y" refund=true`, `#6 "y" refund=false`)
	wantNote(t, set, "4 cases with the state and questions of an earlier one")
	wantNote(t, set, "first on lines 5 and 7")
}

func TestCellsInAState(t *testing.T) {
	set := sample{name: "c.csv", questions: questions, text: "Zip,partNo,Big,Paid,Note,Region,box size,label_tone,refund\n" +
		`007,12E345,12345678901234567890,TRUE,,CA,"5"" by` + "\r\n" + `6",dry,1`}.
		want(t, `#1 {"zip":"007","partNo":"12E345","big":12345678901234567890,"paid":true,"note":null,"region":"CA","box size":"5\" by\n6"} refund=true`)
	wantNote(t, set, `an object of "Zip", "partNo"`)
	sample{name: "c.csv", text: "a;b\n1.234;1,234\n", questions: questions}.want(t, `#1 {"a":"1.234","b":"1,234"}`)
}

func TestTablesWithoutAKnownName(t *testing.T) {
	for _, text := range []string{"text,kind\nhi,question\n", "Export\n\ntext;kind\nhi;question\n", ",text,kind\n0,hi,question\n"} {
		sample{name: "c.csv", text: text, questions: questions}.want(t, `#1 {"text":"hi","kind":"question"}`)
	}
	sample{name: "c.csv", text: "text\nhi\n\"so, so\"\n", questions: questions}.want(t, `#1 {"text":"hi"}`, `#2 {"text":"so, so"}`)
}
