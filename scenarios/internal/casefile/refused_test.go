package casefile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/scenarios/internal/casefile"
)

func TestBadCaseFiles(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	for _, c := range [][3]string{
		{"c.jsonl", " \n", "c.jsonl: the file is empty"},
		{"c.json", "[]", "c.json: the file holds no cases"},
		{"c.csv", "id,state\n,\n", "c.csv: the file holds no cases"},
		{"c.xlsx", "PK", "save the sheet as CSV"},
		{"c.csv", "```csv\nstate\nx\n```", "code fence"},
		{"c.csv", "state\nx\ncaf\xe9\n", "c.csv:3: this is not UTF-8 text"},
		{"c.jsonl", `{"state": "x"}` + "\n" + `{"text": "y"}`, `c.jsonl:2: the case has "text", and only one of it and the case on line 1 has a "state"`},
		{"c.jsonl", `{"state": "x"}` + "\n" + `{"state": "y",}`, "c.jsonl:2: not valid JSON"},
		{"c.jsonl", `{"state": "x"}` + "\n" + `{"state": "y`, "c.jsonl:2: the file ends in the middle"},
		{"c.jsonl", `{"state": "x"}` + "\n]", "c.jsonl:2: not valid JSON"},
		{"c.json", "[\n5]", `c.json:2: want a case`},
		{"c.json", `{"cases": [{"state": "x"}]}` + "\n" + `{"state": "y"}`, "c.json:2: there is more after"},
		{"c.jsonl", `{"state": "x", "label": true}`, `c.jsonl:1: "label" does not say which question it labels; give --label refund=label`},
		{"c.jsonl", `{"state": "x", "labels": {"refund": 1, "Refund": 0}}`, "label the same question"},
		{"c.jsonl", `{"state": "x", "type": "noul", "question": "So?"}`, "c.jsonl:1: the case has a question of its own"},
		{"c.jsonl", `{"state": "` + long + `"}`, "c.jsonl:1: the line is longer than the limit of 1 MiB"},
		{"c.json", `[{"state": "` + long + `"}]`, "c.json:1: the state is larger than the limit of 1 MiB"},
		{"c.csv", "state\n" + long + "x", "c.csv:2: the line is longer than the limit of 1 MiB"},
		{"c.csv", "id,state\na,x\n\nb,y\na,z\n", `c.csv:5: the id "a" is already on line 2, with another state`},
		{"c.csv", "id,state,refund\na,x,1\na,x,0\n", `c.csv:3: the id "a" is already on line 2, with other labels`},
		{"c.csv", "id,state,refund\na,x,\na,x,1\na,x,0\n", `c.csv:4: the id "a" is already on line 3, with other labels`},
		{"c.csv", "state,at_ms\nx,1\ny,\n", "c.csv:3: the case has no at_ms"},
		{"c.csv", "state,at_ms\nx,-1\n", `c.csv:2: at_ms is "-1"`},
		{"c.csv", "state,at_ms\nx,NaN\n", `c.csv:2: at_ms is "NaN"`},
		{"c.csv", "state,at_ms\nx,1767225600500000\n", `c.csv:2: at_ms is`},
		{"c.csv", "state;at_ms\nx;1.500\n", "thousands in some countries"},
		{"c.csv", "state,refund\n\"two\nlines\",1\n\"open,1\nx,0\n", "c.csv:4: a cell that starts with a quote must end with one"},
		{"c.csv", "state,refund\nso, so,1\n", `c.csv:2: column 3 has the value "1" but no name`},
		{"c.csv", "id,state\na,x\nmade by an export\n", `c.csv:3: the row has 1 cell, and ends before the column "state"`},
		{"c.csv", "id,state,refund\na,,1\n", `c.csv:2: the case has no state: it has "id", "refund"`},
		{"c.csv", "id,sum,refund\na,1,1\nb,2,1\nTotal,3,\n", "c.csv:4: this row starts with"},
		{"c.csv", "id,sum,refund\na,1,1\nb,2,1\nTotal,3,2\n", "if it holds totals, remove it"},
		{"c.csv", "id,refund\na,1\n", "c.csv:2: the case has no state"},
		{"c.csv", "text,Text\na,b\n", `c.csv:1: two columns are named "Text"`},
		{"c.csv", "text,refund,label_refund\na,1,1\n", "label the same question; choose one with --label refund=label_refund"},
		{"c.csv", "text,refunds\na,1\n", `c.csv:2: "refunds" looks like labels; if it holds them, give --label refund=refunds`},
		{"c.csv", "text,label\na,1\n", "does not say which question"},
		{"c.csv", "text\nso, so\nwell, well\n", `c.csv:2: cannot tell whether "so,so" or a row above it is the header`},
	} {
		sample{name: c[0], text: c[1], questions: questions}.refused(t, c[2])
	}
	for _, c := range [][3]string{
		{"c.jsonl", `{"state": "x", "type": "noul", "question": "So?"}` + "\n" + `{"state": "y", "question": "So?"}`, `c.jsonl:2: the case has "state", "question", and lacks a "type"`},
		{"c.csv", "state,type,question\nx,noul,So?\nx,rank,So?\n", `c.csv:3: the type is "rank"`},
		{"c.csv", "state,type,question,options\nx,choice,So?,\n", "c.csv:2: a choice takes 1 to 255 options"},
		{"c.csv", "state,question_id,type,question,options\nx,q,choice,So?,a|b\ny,q,noul,So?,\n", `c.csv:3: an earlier question with the id "q" has another type`},
	} {
		sample{name: c[0], text: c[1]}.refused(t, c[2])
	}
}

func TestBadQuestions(t *testing.T) {
	for text, want := range map[string]string{
		"questions: {}":                                     "questions.yaml:1: there are no questions",
		"a:\n  instructions: So?":                           `questions.yaml:1: "type" is missing among "instructions"`,
		"a:\n  instructions: So?\n  type: rank":             `questions.yaml:3: the type is "rank"`,
		"\na: {type: choice, instructions: So}":             `questions.yaml:2: question "a": a choice takes 1 to 255 options`,
		"a:\n  type: noul\n  instructions: So\n  kriteria:": `questions.yaml:4: unknown key "kriteria"; did you mean "criteria"?`,
		"a: {type: choice, options: [x, x]}":                "questions.yaml:1: ",
		"- {type: noul, question: A}":                       "questions.yaml:1: the question has no id",
		"- &a {id: a, type: noul, question: A}\n- {<<: *a}": `questions.yaml:2: the question id "a" is already on line 1`,
	} {
		sample{name: "c.csv", text: "state\nx", questions: text}.refused(t, want)
	}
}

func TestStateFiles(t *testing.T) {
	top := t.TempDir()
	dir := filepath.Join(top, "set")
	secret := write(t, filepath.Join(top, "secret.txt"), "secret")
	write(t, filepath.Join(dir, ".env"), "KEY=secret")
	write(t, filepath.Join(dir, "prod.env"), "KEY=secret")
	write(t, filepath.Join(dir, "big.txt"), strings.Repeat("x", 1<<20+1))
	write(t, filepath.Join(dir, "mail", "a.txt"), "\ufeffDear\r\nall\r\n")
	write(t, filepath.Join(dir, "mail", "b.json"), `{ "n": 1.0 }`)
	load := func(rows string) (*casefile.Set, error) {
		return casefile.Load(cases.Options{Cases: write(t, filepath.Join(dir, "c.csv"), "state_file\n"+rows)}, nil)
	}

	set, err := load("mail/a.txt\nmail\\b.json\n")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{`#1 "Dear\nall"`, `#2 {"n":1.0}`}, describe(set)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"mail/a.txt", `mail\b.json`}, set.StateFiles); diff != "" {
		t.Error(diff)
	}

	refused := map[string]string{
		"../secret.txt": "stays in the case file's folder", secret: "stays in the case file's folder",
		".env": "never sent", "prod.env": "never sent", "mail": "not an ordinary file", ".": "not an ordinary file",
		"gone.txt": "no such file", "big.txt": "limit of 1 MiB",
	}
	if os.Symlink(secret, filepath.Join(dir, "out")) == nil && os.Symlink(".env", filepath.Join(dir, "in")) == nil {
		refused["out"], refused["in"] = "stays in the case file's folder", "never sent"
	}
	for name, want := range refused {
		if _, err := load(name); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "c.csv:2: ") {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestHugeFileIsRefused(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "c.jsonl"), "")
	if err := os.Truncate(path, 256<<20+1); err != nil {
		t.Fatal(err)
	}
	if _, err := casefile.Load(cases.Options{Cases: path}, nil); err == nil || !strings.Contains(err.Error(), "limit of 256 MiB") {
		t.Errorf("got %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	for _, seed := range []string{rowA + "\n" + rowB, csv, tsv, questions + "cases:" + yaml, "state,type,question,options,label\nx,choice,So?,a|b,b"} {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	dir := f.TempDir()
	asked, err := casefile.Load(cases.Options{Cases: write(f, filepath.Join(dir, "c.csv"), "state\nx"), Questions: write(f, filepath.Join(dir, "q.yaml"), questions)}, nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string, oneBased bool) {
		path := write(t, filepath.Join(dir, "cases"), text)
		set, err := casefile.Load(cases.Options{Cases: path, OneBased: oneBased}, asked.Questions)
		if err != nil {
			if !strings.HasPrefix(err.Error(), path) || strings.ContainsFunc(err.Error(), func(r rune) bool { return r < ' ' }) {
				t.Fatalf("%q does not name the file, or has a control character", err)
			}
			return
		}
		for _, c := range set.Cases {
			for i, q := range c.Questions {
				if c.ID == "" || q.ID == "" || c.State.JSON == "" || c.Labels[i] < -1 || c.Labels[i] >= len(q.Options) {
					t.Fatalf("bad case %+v", c)
				}
			}
		}
	})
}
