package jev_test

import (
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/jevprobe/probe/internal/gateway"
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
	if got := gateway.ListPrice.Of(389); got != 0.000016338 {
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

// The characters a token are those that others measured on the service.
func TestTokensFollowTheKindOfText(t *testing.T) {
	const english = "I was charged twice for my order, and nobody has answered. Please refund it! "
	for name, c := range map[string]struct {
		start, part, end string
		perToken         float64
	}{
		"English":         {`"`, english, `"`, 4.9},
		"English in JSON": {`{"text":"`, english, `"}`, 4.9},
		"JSON":            {`[`, `{"id":4711,"name":"Ada","tags":["new","paid"]},`, `{}]`, 2.35},
		"hexadecimal":     {`"`, "9f86d081884c7d659a2feaa0c55ad015", `"`, 2.35},
		"spaced numbers":  {`"`, "3.14 2718 0x1f ", `"`, 2.35},
		"Chinese":         {`"`, "我的订单被重复扣款，请退款。", `"`, 1},
	} {
		for _, repeats := range []int{10, 100, 5000} {
			state, err := jev.ParseState([]byte(c.start + strings.Repeat(c.part, repeats) + c.end))
			want := float64(repeats*utf8.RuneCountInString(c.part)) / c.perToken
			if err != nil || math.Abs(float64(state.Tokens())/want-1) > 0.06 {
				t.Errorf("%s, %d times: %d tokens, want %.0f (%v)", name, repeats, state.Tokens(), want, err)
			}
		}
	}
	mixed := jev.TextState(strings.Repeat("word ", 4900) + strings.Repeat("数", 5000))
	if math.Abs(float64(mixed.Tokens())/10_000-1) > 0.06 {
		t.Errorf("5,000 tokens of English and 5,000 of Chinese came to %d", mixed.Tokens())
	}
}
