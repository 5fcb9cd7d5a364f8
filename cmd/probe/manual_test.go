package main

import (
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// runElsewhere are the manual's commands that build the program or measure it.
var runElsewhere = []string{
	// release_test.go
	"go run ./cmd/probe -n 50", "go install ./cmd/probe", "scripts/release ", "tar ", "dist/probe-",
	"go test ./...",        // .ci/run
	"go run ./tools/peers", // by hand, on a quiet machine
}

func checkOtherProgram(t *testing.T, line string) {
	words := shellWords(line)
	switch {
	case slices.ContainsFunc(runElsewhere, func(start string) bool { return strings.HasPrefix(line, start) }):
	case strings.HasPrefix(line, "go doc "):
		cmd := exec.CommandContext(t.Context(), "go", words[1:]...)
		cmd.Dir = "../.."
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", line, err, out)
		}
	case strings.HasPrefix(line, "go test "):
		checkGoTest(t, words)
	case words[0] == "curl":
		checkPost(t, words[1], words[len(words)-1])
	default:
		t.Errorf("no test runs %s", line)
	}
}

// checkPost wants a capture to answer a body that the manual posts to its usual address.
func checkPost(t *testing.T, address, body string) {
	server := startServer(t, t.TempDir(), "capture")
	defer server.stop(os.Kill)
	address = server.url + strings.TrimPrefix(address, "http://127.0.0.1:8788")
	reply, err := http.Post(address, "application/json", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		t.Errorf("%s: %s", body, reply.Status)
	}
}

// checkGoTest wants the packages and benchmarks to exist. The benchmarks take too long to run.
func checkGoTest(t *testing.T, words []string) {
	var source strings.Builder
	for _, word := range words {
		if !strings.HasPrefix(word, ".") {
			continue
		}
		files, _ := filepath.Glob(filepath.Join("../..", word, "*_test.go")) // no files are an error below
		if len(files) == 0 {
			t.Errorf("%v: %s has no tests", words, word)
		}
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			source.Write(text)
		}
	}
	i := slices.Index(words, "-bench")
	if i < 0 {
		return
	}
	names, _, _ := strings.Cut(words[i+1], "/")
	for name := range strings.SplitSeq(names, "|") {
		if !regexp.MustCompile(`func Benchmark\w*` + name).MatchString(source.String()) {
			t.Errorf("%v: there is no benchmark %s", words, name)
		}
	}
}

func TestTheManualNamesOnlyFlagsThatExist(t *testing.T) {
	known := map[string]bool{"--help": true}
	for _, cmd := range rootCommand().Commands() {
		cmd.Flags().VisitAll(func(f *pflag.Flag) { known["--"+f.Name] = true })
	}
	for name, page := range manual(t) {
		if name == "docs/performance.md" { // which has those of tools/peers
			continue
		}
		for _, span := range codeSpan.FindAllString(fencedBlock.ReplaceAllString(page, ""), -1) {
			for _, flag := range regexp.MustCompile(`--[a-z][a-z0-9-]+`).FindAllString(span, -1) {
				if !known[flag] {
					t.Errorf("%s names %s", name, flag)
				}
			}
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	for name, page := range pages {
		if name != "README.md" && !strings.Contains(pages["README.md"], "("+name+")") {
			t.Errorf("the README does not list %s", name)
		}
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(page, -1) {
			target := name
			if link[1] != "" {
				target = path.Join(path.Dir(name), link[1])
			}
			_, err := os.Stat(filepath.Join("../..", target))
			if err != nil || link[2] != "" && !slices.Contains(anchors(pages[target]), link[2]) {
				t.Errorf("%s has the broken link %s", name, link[0][1:])
			}
		}
	}
}

// anchors are the names that GitHub gives to a page's headings.
func anchors(page string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		plain := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(plain, " ", "-"))
	}
	return names
}
