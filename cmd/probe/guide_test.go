package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	shellWord    = regexp.MustCompile(`'[^']*'|\S+`)
)

// TestGuides runs each page's console blocks in order, and wants the output
// that they show. A line of "..." stands for any lines.
func TestGuides(t *testing.T) {
	for _, name := range []string{"batch-window.md", "compare.md", "capacity.md", "tune-your-client.md", "choose-a-threshold.md", "gate-a-change.md"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			page, err := os.ReadFile("../../docs/" + name)
			if err != nil {
				t.Fatal(err)
			}
			dir, blocks := t.TempDir(), consoleBlock.FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r", ""), -1)
			if len(blocks) == 0 {
				t.Fatal("there is no console block")
			}
			for _, block := range blocks {
				for _, entry := range strings.Split("\n"+block[1], "\n$ probe ")[1:] {
					command, shown, _ := strings.Cut(strings.ReplaceAll(entry, "\\\n", ""), "\n")
					checkTranscript(t, dir, command, shown)
				}
			}
		})
	}
}

func shellWords(command string) []string {
	words := shellWord.FindAllString(command, -1)
	for i := range words {
		words[i] = strings.Trim(words[i], "'")
	}
	return words
}

func probeIn(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "probe", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return cmd
}

func checkTranscript(t *testing.T, dir, command, shown string) {
	out, err := probeIn(t, dir, shellWords(command)...).CombinedOutput()
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)+"\n"), `\.\.\.`+"\n", `(?:.*\n)*`)
	if !regexp.MustCompile("^"+pattern+"$").MatchString(strings.ReplaceAll(string(out), `\`, "/")) || (err != nil) != strings.Contains(shown, "probe: ") {
		t.Errorf("probe %s: %v, with output other than the page's:\n%s", command, err, out)
	}
}
