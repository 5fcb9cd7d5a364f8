package jev_test

import (
	"strings"
	"testing"

	"github.com/jevprobe/probe/internal/jevtest"
	"github.com/jevprobe/probe/jev"
)

func TestParseState(t *testing.T) {
	for _, c := range []struct{ text, wire, canonical string }{
		{` {"b": 1.0, "a": "\u0041"} `, `{"b":1.0,"a":"\u0041"}`, `{"a":"A","b":1}`},
		{`[9007199254740993]`, `[9007199254740993]`, `[9007199254740993]`},
		{`7`, `"7"`, `"7"`},
		{`true`, `"true"`, `"true"`},
	} {
		if got, err := jev.ParseState([]byte(c.text)); err != nil || got != (jev.State{JSON: c.wire, Canonical: c.canonical}) {
			t.Errorf("%s: %+v, %v", c.text, got, err)
		}
	}
	for _, text := range []string{``, `null`, `{"a":`, `{"a":1,"a":2}`} {
		if got, err := jev.ParseState([]byte(text)); err == nil {
			t.Errorf("%q was read as %+v", text, got)
		}
	}
}

func TestParseQuestionNamesTheFault(t *testing.T) {
	for question, want := range map[string]string{
		`{"type":"rank"}`:                                      `the type is "rank"`,
		`{"type":"noul"}`:                                      "a boolean needs instructions or criteria",
		`{"type":"choice","criteria":{}}`:                      "1 to 255 options",
		`{"type":"choice","criteria":["a"]}`:                   "an object that maps each option",
		`{"type":"score","criteria":{"a":"b"}}`:                "a list of levels",
		`{"type":"score","criteria":[0,1,2,3,4,5,6,7,8,9,10]}`: "1 to 10 levels in its criteria, not 11",
		`"Is it?"`: "a question is an object",
	} {
		_, err := jev.ParseQuestion([]byte(question))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", question, err, want)
		}
	}
}

func TestDigestFollowsContent(t *testing.T) {
	questions, err := jevtest.ParseQuestions([]byte(`{
		"a": {"type": "boolean", "instructions": "Even?"},
		"b": {"instructions": "Ev\u0065n?", "type": " NOUL", "criteria": null},
		"c": {"type": "boolean", "instructions": "Odd?"}}`))
	if err != nil {
		t.Fatal(err)
	}
	if a, b, c := questions[0].Digest, questions[1].Digest, questions[2].Digest; a != b || a == c {
		t.Errorf("digests %x, %x, %x: want only the first two equal", a, b, c)
	}
}

func TestPrice(t *testing.T) {
	if got := jev.Cost(389); got != 0.000016338 {
		t.Errorf("389 tokens cost %v; the gateway billed 0.000016338", got)
	}
	even, _ := jev.NewQuestion(jev.Boolean, "Is the number even?")
	parity := jev.Request{State: jev.State{JSON: `{"n":0}`}, Questions: jev.Questions{{ID: "even", Question: even}}}
	if got := parity.EstimateTokens(); got != 276 {
		t.Errorf("the parity call is estimated at %d tokens, want 276", got)
	}
	// Chinese bills a token a character.
	parity.State = jev.TextState(strings.Repeat("数", 1000))
	if got := parity.TokenCeiling(); got < 1276 {
		t.Errorf("the ceiling is %d tokens, below the bill", got)
	}
}
