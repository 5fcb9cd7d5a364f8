package casefile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/scenarios/internal/casefile"
)

const topic = "topic: {type: choice, instructions: What about?, criteria: [parcel, bill]}"

func wantLeftOut(t *testing.T, set *casefile.Set, want ...string) {
	t.Helper()
	if diff := cmp.Diff(append([]string{}, want...), set.First.LeftOut); diff != "" {
		t.Errorf("left out (-want +got):\n%s", diff)
	}
}

func TestOnlyALabelIsALabel(t *testing.T) {
	const broken = `"type": "boolean", "instructions": "Broken?"`
	for _, row := range []string{`"question": {` + broken + `}`, broken} {
		set := sample{name: "c.jsonl", text: `{"state": "It boils.", ` + row + `, "checked": true}`}.want(t, `#1 "It boils."`)
		wantLeftOut(t, set, "checked")
	}
	sample{name: "c.jsonl", text: `{"state": "x", ` + broken + `, "checked": true}`, label: "question=checked"}.
		want(t, `#1 "x" broken=true`)
}

func TestALabelInsideItsQuestion(t *testing.T) {
	const q = `{"type": "boolean", "instructions": "Broken?", "label": true}`
	sample{name: "c.jsonl", text: `{"state": "x", "question": ` + q + `}`}.want(t, `#1 "x" broken=true`)
	set := sample{name: "c.jsonl", text: `{"state": "x", "questions": {"a": ` + q + `}}`}.want(t, `#1 "x" a=true`)
	if wire := set.Cases[0].Questions.AppendJSON(nil, "boolean"); strings.Contains(string(wire), "label") {
		t.Errorf("the question is sent as %s", wire)
	}
}

func TestLabelsOfOtherQuestionsAreNotSent(t *testing.T) {
	for _, name := range []string{"expected_mood", "Mood Expected", "expectedMood", "mood_label", "label_mood", "labels.mood"} {
		for file, text := range map[string]string{
			"c.csv":   "id,text,expected_topic," + name + "\na,Where?,parcel,calm",
			"c.jsonl": `{"id": "a", "text": "Where?", "expected_topic": "parcel", "` + name + `": "calm"}`,
		} {
			wantLeftOut(t, sample{name: file, text: text, questions: topic}.want(t, `a {"text":"Where?"} topic=parcel`), name)
		}
	}
}

func TestStateBesideOtherFields(t *testing.T) {
	lines := sample{name: "c.jsonl", questions: refund, text: `{"id": 1, "message": "Pay me", "state": "open", "refund": true}
		{"id": 2, "state": "shut", "by": "Al"}`}
	wantLeftOut(t, lines.want(t, `1 "open" refund=true`, `2 "shut"`), "message", "by")
	sheet := sample{name: "c.csv", questions: refund, text: "id,message,state,refund\n1,Pay me,open,true\n2,,shut,"}
	sheet.refused(t, `c.csv:1: the column "state" may be the whole state or a part of it; give --state state, or --state message,state`)
	for _, s := range []sample{lines, sheet} {
		s.state = "state"
		s.want(t, `1 "open" refund=true`, `2 "shut"`)
		s.state = "State,message"
		s.want(t, `1 {"state":"open","message":"Pay me"} refund=true`, `2 {"state":"shut","message":null}`)
		s.state = "message"
		s.refused(t, "the case has no state")
	}
	sample{name: "c.csv", text: "text,state\nWhere?,parcel", questions: topic, label: "topic=state"}.
		want(t, `#1 {"text":"Where?"} topic=parcel`)
}

func TestTheUserNamesTheFields(t *testing.T) {
	for _, c := range []struct{ text, state, label, want string }{
		{"text,answer\nhi,yes", "", "refund=answer", `#1 {"text":"hi"} refund=true`},
		{"text,answer\nhi,yes", "text,answer", "", `#1 {"text":"hi","answer":"yes"}`},
		{"text,label_printer,refund\nhi,HP,no", "text,label_printer", "", `#1 {"text":"hi","label_printer":"HP"} refund=false`},
		{"text,label_printer\nhi,HP", "text", "", `#1 "hi"`},
		{"text,refund,gold\nhi,12,no", "text,refund", "refund=gold", `#1 {"text":"hi","refund":12} refund=false`},
		{"text,refund,gold\nhi,yes,no", "", "refund=gold", `#1 {"text":"hi"} refund=false`},
		{"word,count,refund\ntotal,9,no", "word,count", "", `#1 {"word":"total","count":9} refund=false`},
		{"Report\nHow was it?,Why so?\nbad,slow", "how was it?", "", `#1 "bad"`},
		{`{"input": {"a": 1}, "gold": {"refund": 1}}`, "input", "refund=gold", `#1 {"a":1} refund=true`},
		{`{"state": "x", "labels": {"money": 1}}`, "", "refund=money", `#1 "x" refund=true`},
		{`{"type": "boolean", "question": "So?", "label": 1}`, "type,question", "", `#1 {"type":"boolean","question":"So?"} refund=true`},
		{`{"type": "bug", "question": "So?", "label": 1}`, "", "", `#1 {"type":"bug","question":"So?"} refund=true`},
	} {
		sample{name: "c", text: c.text, questions: refund, state: c.state, label: c.label}.want(t, c.want)
	}
	for _, c := range [][3]string{
		{"text,txet", "", `c.csv: no case has "txet"; did you mean "text"?`},
		{"text,text", "", "--state names a key twice"},
		{"", "refund=glod", `no case has "glod"; did you mean "gold"?`},
		{"", "refnud=gold", `--label: there is no question "refnud"; did you mean "refund"?`},
		{"text,gold", "refund=gold", `--label and --state both name "gold"`},
	} {
		sample{name: "c.csv", text: "text,gold\nhi,no", questions: refund, state: c[0], label: c[1]}.refused(t, c[2])
	}
}

func TestOtherToolsShapesAreRefusedByName(t *testing.T) {
	const q = `{"type": "boolean", "instructions": "So?"}`
	for text, want := range map[string]string{
		`{"questions": {"a": ` + q + `}, "states": [{"text": "x"}]}`:      `one object with "questions", "states"; if "states" holds the cases, make it a list named "cases"`,
		`{"a": {"state": "x"}, "b": {"state": "y"}}`:                      `one object with "a", "b"`,
		`{"state": "x", "question": {"kind": "noul", "prompt": "So?"}}`:   `"type" is missing among "kind", "prompt"; add it, or rename`,
		`{"question": {"prompt": "So?"}, "cases": [{"state": "x"}]}`:      `"type" is missing among "prompt"`,
		`{"state": "x", "question": {"type": "noul", "prompt": "Is it"}}`: `no "instructions", and "prompt" would not be sent; rename`,
	} {
		sample{name: "c.json", text: text}.refused(t, want)
	}
	sample{name: "c.csv", text: "state\nx", questions: "kind: noul\nprompt: So?"}.refused(t, `"type" is missing among "kind", "prompt"`)
	set := sample{name: "c.jsonl", text: `{"state": "x", "kind": "noul", "prompt": "So?", "label": true}`}.want(t, `#1 "x"`)
	if want := `has "state", "kind", "prompt", "label", and holds no questions`; !strings.Contains(fmt.Sprint(set.NoQuestions), want) {
		t.Errorf("got %v, want %s", set.NoQuestions, want)
	}
}

func TestATableWithNoHeaderIsRefused(t *testing.T) {
	for _, text := range []string{
		"t01,Where is my parcel?\nt02,Thanks", "t01,parcel lost\nt02,thanks", "t01,topic\nt02,thanks", "Where is it?\nThanks",
		"my parcel has not come yet\nthanks", "lost,shop\nlate,shop", "lost,parcel\npaid,bill", "荷物はどこ？\nどうも", "lost,12\nlate,7",
		"apple,red\npear,green\nplum,blue", "broken screen\nlate parcel", "kim,late parcel\nlee,wrong size",
	} {
		first, _, _ := strings.Cut(text, "\n")
		sample{name: "c.csv", text: text, questions: topic}.refused(t, fmt.Sprintf("c.csv:1: %q may be a case", first))
	}
}

func TestAHeaderWithNoKnownNameIsToldByItsColumns(t *testing.T) {
	for text, want := range map[string]string{
		"Customer Feedback\nlate":       `#1 {"customer feedback":"late"}`,
		"fruit,weight\npear,170":        `#1 {"fruit":"pear","weight":170}`,
		"Nachricht\nWo ist mein Paket?": `#1 {"nachricht":"Wo ist mein Paket?"}`,
	} {
		sample{name: "c.csv", text: text, questions: topic}.want(t, want)
	}
}

func TestTimesInAnotherUnitAreRefused(t *testing.T) {
	for times, want := range map[[2]string]string{
		{"1767225600", "1767225660"}:       "seconds since 1970",
		{"1767225600.25", "1767225600.75"}: "seconds since 1970",
		{"46023.5", "46023.51"}:            "a spreadsheet's days",
	} {
		text := fmt.Sprintf("state,at_ms\na,%s\nb,%s", times[0], times[1])
		sample{name: "c.csv", text: text, questions: refund}.refused(t, "c.csv:2: every at_ms could be "+want)
	}
	for text, gap := range map[string]string{"a,46023.5\nb,47023.5": "1s", "a,46023\nb,46024": "1ms"} {
		sample{name: "c.csv", text: "state,at_ms\n" + text, questions: refund}.want(t, `#1 "a" @0s`, `#2 "b" @`+gap)
	}
}

func TestAStrayQuoteJoinsNoRows(t *testing.T) {
	for name, text := range map[string]string{
		"a.tsv": "id\tstate\trefund\na\tFine\tno\nb\t\"Great\tno\nc\tBad\tyes\nd\tA screen of 15\"\tno\n",
		"b.tsv": "state\trefund\nFine\tno\n\"Great\tno\n15\"\tno\n",
		"c.csv": "id,state,refund\nt1,Fine,no\nt2,\"Great,no\nt3,A screen of 15\",no\n",
	} {
		sample{name: name, text: text, questions: refund}.refused(t, name+":3: the quote that starts")
	}
	sample{name: "c.tsv", text: "size\ttext\trefund\n15\"\t\"Great\tno", questions: refund}.refused(t, "c.tsv:2: a cell that starts with a quote")
	sample{name: "c.tsv", text: "id\tstate\na\t\"Error\n\tat x\"\n", questions: refund}.want(t, `a "Error\n\tat x"`)
	sample{name: "c.csv", text: "id,state\n1,\"Hi,\n15, not 16\"\n", questions: refund}.want(t, `1 "Hi,\n15, not 16"`)
}

func TestTimesThatAreNoLogsAreRefused(t *testing.T) {
	for times, want := range map[string]string{
		"1767225600500 0 1767225601500":             "c.csv:3: at_ms is over a year from that on line 4",
		"1767225600500 1767225601500 1767225602":    "c.csv:4: at_ms is over a year",
		"5 1767225600500 9":                         "c.csv:3: at_ms is over a year",
		"1.76723E+12 1.76723E+12":                   `c.csv:2: at_ms is "1.76723E+12", which has lost its last digits`,
		"1767230000000 1767230000000 1767240000000": "c.csv:2: every at_ms ends in seven zeros",
		"1/2/2026":         `c.csv:2: at_ms is "1/2/2026"; want`,
		"2026-01-01T09:30": "a time with its seconds",
		"2026-01-01T09:30:00Z 2026-01-01T09:30:01": "c.csv:3: only one of at_ms here and on line 2 has a time zone",
	} {
		sample{name: "c.csv", text: "state,at_ms\nx," + strings.ReplaceAll(times, " ", "\nx,")}.refused(t, want)
	}
}

func TestTimesAsDates(t *testing.T) {
	text := "id,state,at_ms\na,x,2026-01-01T01:00:01.25+01:00\nb,y,2026-01-01 00:00:00 UTC\nc,z,1.767225602001e12\n"
	sample{name: "c.csv", text: text}.want(t, `b "y" @0s`, `a "x" @1.25s`, `c "z" @2.001s`)
}

func TestQuestionsThatFewRowsAskArePooledDespiteTheirIDs(t *testing.T) {
	var text strings.Builder
	for i := range 5000 {
		id := fmt.Sprint("q", i)
		if i%10 == 0 {
			id = "often"
		}
		fmt.Fprintf(&text, `{"state": "s%d", "question_id": %q, "type": "noul", "question": "So?", "label": 1}`+"\n", i, id)
	}
	set, err := sample{name: "c.jsonl", text: text.String()}.load(t)
	if err != nil {
		t.Fatal(err)
	}
	if len(set.Questions) != 2 || set.Questions[0].ID != "often" || set.Cases[4999].Questions[0].ID != "boolean" {
		t.Errorf("%d questions, of which the first is %q", len(set.Questions), set.Questions[0].ID)
	}

	text.Reset()
	var want []string
	for i := range 30 {
		const q = `{"type": "noul", "instructions": "So?"}`
		fmt.Fprintf(&text, `{"state": "x", "questions": {"a%d": %s, "b%[1]d": %[2]s}, "a%[1]d": 1, "b%[1]d": 0}`+"\n", i, q)
		want = append(want, `#1 "x" boolean=true boolean_2=false`)
	}
	sample{name: "c.jsonl", text: text.String()}.want(t, want...)
}

// A small file can stand for far more than memory holds.
func TestFilesThatExpandAreRefused(t *testing.T) {
	var many strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&many, "q%d: {type: noul, instructions: So}\n", i)
	}
	sample{name: "c.csv", text: "state\n" + strings.Repeat("x\n", 100_000), questions: many.String()}.
		refused(t, "c.csv:5002: the file holds more than the limit")
}
