package casefile_test

import (
	"fmt"
	"strings"
	"testing"
)

func labelled(question, label string) sample {
	return sample{name: "c.jsonl", questions: questions, text: fmt.Sprintf("\n"+`{"id": "a", "state": "x", "labels": {%q: %s}}`, question, label)}
}

func TestLabelSpellings(t *testing.T) {
	for want, labels := range map[string][]string{
		"refund=true":            {`true`, `"true"`, `"TRUE"`, `" Yes "`, `"y"`, `1`, `"1"`, `1.0`},
		"refund=false":           {`false`, `"False"`, `"NO"`, `"f"`, `0`, `"0.0"`},
		"owner=tech support":     {`"tech support"`, `"Tech_Support"`, `"tech\u00a0support "`},
		"owner=Café":             {`"CAFÉ"`, `"cafe\u0301"`},
		"anger=calm":             {`0`, `"0"`, `"Calm"`},
		"anger=Irritated: sighs": {`1`, `1.0`, `"irritated"`, `"Irritated: sighs"`},
	} {
		for _, label := range labels {
			question, _, _ := strings.Cut(want, "=")
			labelled(question, label).want(t, `a "x" `+want)
		}
	}
	for _, missing := range []string{`null`, `""`, `" "`, `"N/A"`, `"NaN"`, `"-"`} {
		for _, question := range []string{"refund", "owner", "anger"} {
			labelled(question, missing).want(t, `a "x"`)
		}
	}
}

func TestImpossibleLabels(t *testing.T) {
	for _, c := range [][3]string{
		{"refund", `"maybe"`, `c.jsonl:2: the label "maybe" does not fit the question "refund": want true or false`},
		{"refund", `2`, "c.jsonl:2: "},
		{"refund", `-1`, "c.jsonl:2: "},
		{"refund", `0.5`, "c.jsonl:2: "},
		{"owner", `"biling"`, `c.jsonl:2: the label "biling" does not fit the question "owner": did you mean "billing"?`},
		{"owner", `1`, `want one of "billing", "tech support", "Café"`},
		{"owner", `["billing"]`, `c.jsonl:2: "owner" is a list; want one answer`},
		{"anger", `3`, "a whole number from 0 to 2; if your scores start at 1, give --one-based"},
		{"anger", `1.5`, "a whole number from 0 to 2"},
		{"anger", `-1`, "a whole number from 0 to 2"},
		{"refnud", `true`, `c.jsonl:2: "refnud" is nearly the question "refund"; correct it, or give --label refund=refnud`},
		{"tone", `true`, `the labels are for "tone", but the questions are "refund", "owner", "anger"`},
	} {
		labelled(c[0], c[1]).refused(t, c[2])
	}
}

func TestOneBasedScores(t *testing.T) {
	s := sample{name: "c.csv", text: "state,anger,refund\nx,1,1\ny,3,0\nz,calm,0\n", questions: questions, oneBased: true}
	s.want(t, `#1 "x" refund=true anger=calm`, `#2 "y" refund=false anger=furious`, `#3 "z" refund=false anger=calm`)
	s.text = "state,anger\nx,0\n"
	s.refused(t, "c.csv:2: the label \"0\" does not fit the question \"anger\": want a level's name or a whole number from 1 to 3; if your scores start at 0, give --zero-based")
}

func TestLevelsNamedByNumbers(t *testing.T) {
	for _, oneBased := range []bool{false, true} {
		s := sample{name: "c.csv", text: "state,stars\nx,1\ny,3.0\n", questions: "stars: {type: score, criteria: [1, 2, 3]}", oneBased: oneBased}
		s.want(t, `#1 "x" stars=1`, `#2 "y" stars=3`)
		s.questions = `stars: {type: score, criteria: ["1: bad", "2: fair", "3: good"]}`
		s.want(t, `#1 "x" stars=1: bad`, `#2 "y" stars=3: good`)
		s.text = "state,stars\nx,0\n"
		s.refused(t, "c.csv:2: ")
	}
	// Levels that are objects have no names, so they go by their indexes, from 0.
	sample{name: "c.csv", text: "state,stars\nx,1\n", questions: "stars: {type: score, criteria: [{is: bad}, {is: good}]}", oneBased: true}.
		want(t, `#1 "x" stars=0`)
}

func TestOptionsThatLookAlike(t *testing.T) {
	s := sample{name: "c.csv", text: "state,q\na,US\nb,us\nc,n/a\nd,-1\ne,1\n", questions: "q: {type: choice, options: [US, us, N/A, -1, 1]}"}
	s.want(t, `#1 "a" q=US`, `#2 "b" q=us`, `#3 "c" q=N/A`, `#4 "d" q=-1`, `#5 "e" q=1`)
	s.text = "state,q\na,Us\n"
	s.refused(t, "spell it exactly")
}

func TestANumberInALevelNamesIt(t *testing.T) {
	for _, c := range []struct{ levels, label, want string }{
		{`"1 - poor", "2 - fair", "3 - good"`, "1", "1 - poor"},
		{`"1 star", "2 stars", "3 stars"`, "3", "3 stars"},
		{`"(1) poor", "(2) fair", "(3) good"`, "2", "(2) fair"},
		{`"Grade 1", "Grade 2", "Grade 3"`, "2", "Grade 2"},
		{`P3, P2, P1`, "1", "P1"},
		{`"-1 bad", "0 even", "+1 good"`, "0", "0 even"},
		{`"1. poor", fair, "3. good"`, "1", "1. poor"},
		// Amounts and ranges are no names, and leave the indexes alone.
		{`"0-5 min", "5-10 min", "10+ min"`, "1", "5-10 min"},
		{`under 1 hour, 1 to 4 hours, 4 hours or more`, "0", "under 1 hour"},
		{`none, 1 item, 2 items`, "0", "none"},
	} {
		sample{name: "c.csv", text: "state,n\nx," + c.label, questions: "n: {type: score, criteria: [" + c.levels + "]}"}.want(t, `#1 "x" n=`+c.want)
	}
	for _, label := range []string{"0", "2", "1.5"} {
		sample{name: "c.csv", text: "state,n\nx," + label, questions: "n: {type: score, criteria: [1 - poor, fair, 3 - good]}"}.refused(t, "c.csv:2: ")
	}
}

func TestScoresWithoutAZeroNeedTheUsersWord(t *testing.T) {
	s := sample{name: "c.csv", text: "state,anger\na,\nb,1\nc,2\n", questions: questions, baseUnsaid: true}
	s.refused(t, `c.csv:3: no label for "anger" is 0, so its scores could start at 0 or at 1; give --zero-based or --one-based`)
	s.baseUnsaid = false
	s.want(t, `#1 "a"`, `#2 "b" anger=Irritated: sighs`, `#3 "c" anger=furious`)
	s.oneBased = true
	s.want(t, `#1 "a"`, `#2 "b" anger=calm`, `#3 "c" anger=Irritated: sighs`)

	const rows = "state,type,question,levels,label\nx,score,A?,a|b|c,1\nx,score,B?,a|b|c,"
	sample{name: "c.csv", text: rows + "2", baseUnsaid: true}.refused(t, "c.csv:2: no label")
	sample{name: "c.csv", text: rows + "0", baseUnsaid: true}.want(t, `#1 "x" a=b`, `#2 "x" b=a`)
	sample{name: "c.csv", text: "state,anger\na,furious", questions: questions, baseUnsaid: true}.want(t, `#1 "a" anger=furious`)
}
