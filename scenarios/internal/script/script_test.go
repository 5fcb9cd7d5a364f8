package script_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/jevprobe/probe/scenarios/internal/script"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

const input = `{"items":[{"id":"a","n":2},{"id":"b","n":1}],"note":"né😀","box":{"length":7},"none":null}`

var roots = []string{"input"}

// env has the input, and room for so many bytes.
type env struct{ room int }

func (*env) Lookup(path script.Path) any { return value.At(&value.Raw{JSON: input}, path[1:]) }

func (e *env) Hold(bytes int) error {
	e.room -= bytes
	if e.room < 0 {
		return errors.New("no room")
	}
	return nil
}

// outcome is a program's result as JSON, or its error.
func outcome(p *script.Program, err error) string {
	if err != nil {
		return "refused: " + err.Error()
	}
	v, err := p.Run(&env{room: 1 << 20})
	if err != nil {
		return "failed: " + err.Error()
	}
	text, err := value.AppendJSON(nil, v)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

func TestExpressions(t *testing.T) {
	for source, want := range map[string]string{
		`input.items[1].id`:                                    `"b"`,
		`input.items[len(input.items)-1]["id"]`:                `"b"`,
		`{z: input.none, a: 1}`:                                `{"a":1,"z":null}`,
		`{("a" + "b"): 1}`:                                     `{"ab":1}`,
		`input.gone?.id ?? "x"`:                                `"x"`,
		`input.items[len(input.items)-1].gone?.[input.note]`:   `null`,
		`map(sortBy(input.items, .n), .id)`:                    `["b","a"]`,
		`input.items | filter(.n > 1) | map(upper(.id))`:       `["A"]`,
		`[sum(input.items, .n), sum(1..4), max(1, 2.5)]`:       `[3,10,2.5]`,
		`["note" in input, 7 in 1..1000000000, 3 not in [1]]`:  `[true,true,true]`,
		`[input.note matches "^n.", input.none matches "a"]`:   `[true,false]`,
		`input.note not matches "^x"`:                          `true`,
		`[input.note[0:1], uniq([1, 1, "a"])]`:                 `["n",[1,"a"]]`,
		`date("2026-01-31").Add(duration("24h")).Format("02")`: `"01"`,
		`len(filter(1..200000, # % 7 == 0))`:                   `28571`,
		`let l = 1..2000; count(l, # in l)`:                    `2000`,
		`upper(1)`:                                             "refused: cannot use int",
		`input.note matches "("`:                               "refused: error parsing regexp",
		`now()`:                                                "refused: unknown name now",
		`$env`:                                                 "refused: unknown name $env",
		`let input = 1; 2`:                                     "refused: let cannot hide",
		`input.note + 1`:                                       "failed: invalid operation",
		`1..500000`:                                            "failed: no room",
	} {
		if got := outcome(script.Expression(source, roots)); !strings.HasPrefix(got, want) {
			t.Errorf("%s gave %.200s, want %s", source, got, want)
		}
	}
}

func TestWhatAnExpressionReads(t *testing.T) {
	for source, want := range map[string]string{
		`input.items[0].id + input.note`: "[[input items 0 id] [input note]] false",
		`input.items[1 + 0].id`:          "[[input items]] false",
		`input.a ?? 1`:                   "[[input a]] true",
		`"a" in input ? input.a : 0`:     "[[input] [input a]] true",
	} {
		p, err := script.Expression(source, roots)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(p.Reads, " ", p.Guarded); got != want {
			t.Errorf("%s reads %s, want %s", source, got, want)
		}
	}
}

func TestEndlessWorkFails(t *testing.T) {
	const (
		doubled = `let d = reduce(1..40, [#acc, #acc], [1]); `
		long    = `let s = repeat("a", 400000); `
		large   = "larger than 16 MiB"
		slow    = "goes through more than 128 MiB"
	)
	for source, want := range map[string]string{
		doubled + `d`: large, doubled + `flatten(d)`: large, doubled + `string(d)`: large, doubled + `toJSON(d)`: large,
		doubled + `d == d[:]`: large, doubled + `d in [d]`: large, doubled + `max(d)`: large, doubled + `input[d]`: large,
		doubled + `groupBy([d], 1)`:                      large,
		`string(reduce(1..40, ({a: #acc, b: #acc}), 1))`: large,
		`reduce(1..5000, [#acc], 1)`:                     "levels deep",
		`let l = 1..2000; map(l, count(l, true))`:        "loops more than",
		`let l = 1..400000; count(l, sum(l) > 0)`:        slow,
		`uniq(1..400000)`:                                slow,
		long + `count(1..400000, s contains "b")`:        slow,
		long + `count(1..400000, len(s) > 0)`:            slow,
		long + `s matches "(a|aa){900}b"`:                slow,
		`count(1..400000, "" matches "(a|b){900}")`:      slow,
	} {
		if got := outcome(script.Expression(source, roots)); !strings.HasPrefix(got, "failed: ") || !strings.Contains(got, want) {
			t.Errorf("%s gave %.200s, want %s", source, got, want)
		}
	}
}

func TestTemplates(t *testing.T) {
	for source, want := range map[string]string{
		`"{{input.items.0}}"`:                            `{"id":"a","n":2}`,
		`{"b":["{{ input.items.1.n }}",true],"a":"x"}`:   `{"b":[1,true],"a":"x"}`,
		`"{{input.note}}|{{input.none}}|{{input.box}}"`:  `"né😀||{\"length\":7}"`,
		`["{{input.items.length}}","{{input.gone.a}}"]`:  `[2,null]`,
		`"{{input.note.length}} {{input.box.length}} m"`: `"4 7 m"`,
		`"{{inptu.note}}"`:                               `refused: "{{inptu.note}}" starts from the unknown name "inptu"; did you mean "input"?`,
		`"` + strings.Repeat("{{input}}", 20_000) + `"`:  "failed: no room",
	} {
		if got := outcome(script.Template(source, roots)); got != want {
			t.Errorf("%.60s gave %.200s, want %s", source, got, want)
		}
	}
}
