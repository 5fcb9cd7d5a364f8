package document_test

import (
	"fmt"
	"strings"
	"testing"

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
		{"a.yaml", "%YAML 1.2\n---\n# note\na: &x {p: 1, q: 2}\nb: [*x]\nc:\n  <<: *x\n  q: 3\n...\n", `{"a":{"p":1,"q":2},"b":[{"p":1,"q":2}],"c":{"p":1,"q":3}}`},
	} {
		if got := string(parse(t, c.file, c.text).JSON()); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestRefused(t *testing.T) {
	laughs := "a0: &a0 [ha, ha]\n"
	for i := range 40 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	tower := "a0: &a0 []\n"
	for i := range 300 {
		tower += fmt.Sprintf("a%d: &a%[1]d [*a%d]\n", i+1, i)
	}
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
		{"a.yaml", "a: &a [*a]", `a.yaml:1: no anchor "a"`},
		{"a.yaml", "a: 1\nwhen: !urgent && late\n", "a.yaml:2: "},
		{"a.yaml", laughs, "aliases expand to more than the limit of 4 MiB"},
		{"a.yaml", tower, "a.yaml:256: objects and lists nest deeper than the limit of 256"},
		{"a.json", strings.Repeat("[", 100_000), "a.json:1: objects and lists nest deeper"},
		{"a.yaml", strings.Repeat("[", 10_000), "a.yaml:1: objects and lists nest deeper"},
		{"a.yaml", strings.Repeat("- ", 10_000), "a.yaml:1: objects and lists nest deeper"},
	} {
		if _, err := document.Parse(c.file, []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.text, err, c.want)
		}
	}
}
