package document_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/jevprobe/probe/internal/document"
)

func parse(t *testing.T, file, text string) *document.Node {
	t.Helper()
	n, err := document.Parse(file, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestTreeAsJSON(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.json", `{ "b": 1.50, "a": [12345678901234567890123, null, true, "\u00e9<"] }`, `{"b":1.50,"a":[12345678901234567890123,null,true,"é<"]}`},
		{"a", "b: 1.50\na: [1e3, ~, True, 'x', \"2\", no]\nc:\n", `{"b":1.50,"a":[1e3,null,true,"x","2","no"],"c":null}`},
		{"a.yaml", "- 007\n- 0x1F\n- .inf\n- 2024-01-02\n- !!str 5\n- 12345678901234567890123", `["007","0x1F",".inf","2024-01-02","5",12345678901234567890123]`},
		{"a.yaml", "a: |\r\n  one\r\n  two\r\nb: >-\r\n  one\r\n  two\r\n", `{"a":"one\ntwo\n","b":"one two"}`},
		{"a.YML", "{true: a, 1: b, null: c}", `{"true":"a","1":"b","null":"c"}`},
		{"a.yaml", "---\n# note\na: &x {p: 1, q: 2}\nb: [*x]\nc:\n  <<: *x\n  q: 3\n...\n", `{"a":{"p":1,"q":2},"b":[{"p":1,"q":2}],"c":{"p":1,"q":3}}`},
	} {
		if got := string(parse(t, c.file, c.text).JSON()); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestRefused(t *testing.T) {
	// Each line after the first is made from its own number and the one before.
	stack := func(first, next string, n int) string {
		lines := []string{first}
		for i := range n {
			lines = append(lines, fmt.Sprintf(next, i+1, i))
		}
		return strings.Join(lines, "\n")
	}
	laughs, tower := stack("a0: &a0 [ha, ha]", "a%d: &a%[1]d [*a%d, *a%[2]d]", 40), stack("a0: &a0 []", "a%d: &a%[1]d [*a%d]", 300)
	for _, c := range []struct{ file, text, want string }{
		{"a.json", " \n", "a.json: the file is empty"},
		{"a.yaml", "# nothing\n", "a.yaml: the file is empty"},
		{"a.json", "{\n\"a\": 1,\n\"a\": 2}", `a.json:3: the key "a" is given twice`},
		{"a.yaml", "a: 1\r\n# note\r\n\r\na: 2", `a.yaml:4: the key "a" is already on line 1`},
		{"a.json", "{\n\"a\": 1\n\"b\": 2}", "a.json:3: not valid JSON"},
		{"a.json", "{\n\"a\": [1,\n\n", "a.json:2: the file ends in the middle"},
		{"a.json", "{}\n\n{}", "a.json:3: there is more after"},
		{"a.yaml", "a: 1\nb: [2\n", "a.yaml:2: not valid YAML"},
		{"a.yaml", "a: 1\n---\nb: 2", "a.yaml:3: a second YAML document"},
		{"a.yaml", "a: &a [*a]", `a.yaml:1: the alias "a" is inside its own anchor`},
		{"a.yaml", "a: 1\nwhen: !urgent && late\n", "a.yaml:2: "},
		{"a.yaml", "when: ! urgent\n", "a.yaml:1: YAML takes \"!\" for a tag"},
		{"a.yaml", "```yaml\na: 1\n```", "a.yaml:1: not valid YAML: remove the Markdown code fence"},
		{"a.yaml", "a:\n\tb: 1\n", "a.yaml:2: not valid YAML: indent with spaces, not tabs"},
		{"a.yaml", "a:\u00a01\nb: 2\n", "a.yaml:2: not valid YAML: there is a no-break space"},
		{"a.yaml", "a: 1\nb:\u00a02\nc: 3", "not valid YAML: there is a no-break space"},
		{"a.json", "```json\n{}\n```", "a.json:1: not valid JSON: remove the Markdown code fence"},
		{"a.json", "{\n// why\n}", "a.json:2: not valid JSON: it cannot have comments"},
		{"a.json", "{\n\"a\": 1,\n}", "a.json:2: not valid JSON: it cannot have a comma after the last item"},
		{"a.json", "{'a': 1}", "a.json:1: not valid JSON: text goes in straight double quotes"},
		{"a.json", `{"a": NaN}`, "a.json:1: not valid JSON: it has no NaN"},
		{"a.yaml", laughs, "aliases expand to more than the limit of 4 MiB"},
		{"a.yaml", tower, "a.yaml:256: objects and lists nest deeper than the limit of 256"},
		{"a.json", strings.Repeat("[", 100_000), "a.json:1: objects and lists nest deeper"},
		{"a.yaml", strings.Repeat("[", 100_000), "a.yaml:1: objects and lists nest deeper"},
		{"a.yaml", strings.Repeat("- ", 100_000), "a.yaml:1: objects and lists nest deeper"},
	} {
		if _, err := document.Parse(c.file, []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestKeys(t *testing.T) {
	n := parse(t, "a.yaml", "Fail-Rate: 1\nfailRate: 2\nnothing:\nlatncy: 3\n")
	if got := fmt.Sprint(n.Get("fail_rate"), n.Get("failRate"), n.Get("nothing") == nil, n.Member("nothing").Line, n.Get("a").Get("b") == nil); got != "1 2 true 3 true" {
		t.Errorf("got %s", got)
	}
	_, missing := n.Need("nothing")
	for want, err := range map[string]error{
		`a.yaml:2: the key "failRate" is already on line 1`:       n.Only("fail_rate"),
		`a.yaml:1: unknown key "Fail-Rate"; want one of "a", "b"`: n.Only("a", "b"),
		`a.yaml:2: unknown key "latncy"; did you mean "latency"?`: parse(t, "a.yaml", "\nlatncy: 3").Only("seed", "latency"),
		`a.yaml:1: "nothing" is missing`:                          missing,
		`a.yaml:4: "latncy" is 3; want an object`:                 n.Get("latncy").Only("a"),
	} {
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestScalars(t *testing.T) {
	show := func(value any, err error) string {
		if err != nil {
			return "x"
		}
		return fmt.Sprint(value)
	}
	for text, want := range map[string]string{ // as text, a boolean, a number, a whole number and a time
		"1e3": "1e3 x 1000 1000 x", `"0.5"`: "0.5 x 0.5 x x", "0": "0 x 0 0 0s", "Yes": "Yes true x x x", "FALSE": "false false x x x",
		"1.5 S": "1.5 S x x x 1.5s", "-1s": "-1s x x x x", "NaN": "NaN x x x x", "1e30": "1e30 x 1e+30 x x", "[1]": "x x x x x",
		"": " false 0 0 0s",
	} {
		n := parse(t, "a.yaml", "a: "+text).Get("a")
		if got := strings.Join([]string{show(n.Text()), show(n.Bool()), show(n.Float()), show(n.Int()), show(n.Duration())}, " "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

// FuzzParse holds that a tree's JSON is read back as the same tree.
func FuzzParse(f *testing.F) {
	f.Add("a: &x {p: [1, 'b']}\nc:\n  <<: *x\n  ? d\n  : !!str |\n    e\n")
	f.Add(`{"a": [1.0, null, "\u0000"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if n, err := document.Parse("a", []byte(text)); err == nil && utf8.ValidString(text) {
			if again := parse(t, "a.json", string(n.JSON())); string(again.JSON()) != string(n.JSON()) {
				t.Errorf("%s became %s", n.JSON(), again.JSON())
			}
		}
	})
}

func TestYAMLKeepsOrderAndTypes(t *testing.T) {
	const text = `{"z":"true","a":[{"n":1.5e-7,"s":"007"},"x: y","",null,"it's # not\nall"],"e":{}}`
	written, err := document.YAML([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	n, err := document.ParseYAML("a.yaml", written)
	if err != nil || string(n.JSON()) != text || !strings.HasPrefix(string(written), "z: \"true\"\na:\n- ") {
		t.Errorf("%s is read as %s, %v", written, n.JSON(), err)
	}
}
