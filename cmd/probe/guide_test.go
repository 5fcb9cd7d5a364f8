package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var (
	fencedBlock = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")
	codeSpan    = regexp.MustCompile("`([^`]+)`")
	shellWord   = regexp.MustCompile(`'[^']*'|\S+`)
	quoted      = regexp.MustCompile(`'[^']*'`)
	placeholder = regexp.MustCompile(`\b[A-Z]+\b`)
	// foldedStep is a step of a GitHub Actions job, up to where its output goes.
	foldedStep = regexp.MustCompile(`(?s)run: >\s+(probe .*?)\s+>> `)
)

// manual is the README and every page of docs/, by their paths in the repository.
func manual(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../docs/*.md") // the pattern is valid
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[strings.TrimPrefix(filepath.ToSlash(path), "../../")] = strings.ReplaceAll(string(text), "\r", "")
	}
	return pages
}

// A shownCommand is a command line of the manual, with its output if the page shows that.
type shownCommand struct{ line, output string }

// commandsOf gives the commands of a page's blocks in order, and then the whole ones in its sentences.
func commandsOf(page string) (commands []shownCommand) {
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		text := strings.ReplaceAll(block[2], "\\\n", "")
		switch block[1] {
		case "sh":
			for line := range strings.Lines(text) {
				line, _, _ = strings.Cut(line, " # ")
				commands = append(commands, shownCommand{line: strings.TrimSpace(line)})
			}
		case "console":
			for _, entry := range strings.Split("\n"+text, "\n$ ")[1:] {
				line, output, _ := strings.Cut(entry, "\n")
				commands = append(commands, shownCommand{line, output})
			}
		case "yaml":
			for _, step := range foldedStep.FindAllStringSubmatch(text, -1) {
				commands = append(commands, shownCommand{line: step[1]})
			}
		}
	}
	for _, span := range codeSpan.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		words := strings.Fields(span[1])
		whole := len(words) > 2 && !placeholder.MatchString(span[1])
		if whole && (words[0] == "probe" || words[0] == "go") {
			commands = append(commands, shownCommand{line: strings.Join(words, " ")})
		}
	}
	return commands
}

// TestGuides runs each page's commands in order, in a folder that has the examples, and wants the output that
// the page shows. There, a line of "..." stands for any lines.
func TestGuides(t *testing.T) {
	t.Parallel()
	ran := 0
	for name, page := range manual(t) {
		commands := commandsOf(page)
		ran += len(commands)
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
				t.Fatal(err)
			}
			for _, command := range commands {
				if strings.HasPrefix(command.line, "probe ") {
					runShown(t, dir, command)
				} else {
					checkOtherProgram(t, command.line)
				}
			}
		})
	}
	if ran < 50 {
		t.Errorf("only %d commands were found", ran)
	}
}

func runShown(t *testing.T, dir string, command shownCommand) {
	line, file, _ := strings.Cut(command.line, " > ")
	if strings.ContainsAny(quoted.ReplaceAllString(line, ""), "<>|&;$*(){}\"") {
		t.Fatalf("%s: a shell would read this otherwise", command.line)
	}
	args := shellWords(line)[1:]
	if args[0] == "capture" || args[0] == "mock" {
		serveBriefly(t, dir, args)
		return
	}
	args = withoutGateway(t, dir, args)
	collector := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer collector.Close()
	replaceValue(args, "--otlp", collector.URL)
	replaceValue(args, "--metrics", "0")

	var out, stdout strings.Builder
	cmd := probeIn(t, dir, args...)
	cmd.Stdout, cmd.Stderr = &out, &out
	if file != "" {
		cmd.Stdout = &stdout
	}
	err := cmd.Run()
	if (err != nil) != strings.Contains(command.output, "probe: ") || !isShown(out.String(), command.output) {
		t.Errorf("%s: %v, with output other than the page's:\n%s", command.line, err, &out)
	}
	if file != "" {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(stdout.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func isShown(out, shown string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)+"\n"), `\.\.\.`+"\n", `(?:.*\n)*`)
	return shown == "" || regexp.MustCompile("^"+pattern+"$").MatchString(strings.ReplaceAll(out, `\`, "/"))
}

// withoutGateway checks a live command by a dry run, and gives one that simulates the mock in its place,
// so that later commands find its files.
func withoutGateway(t *testing.T, dir string, args []string) []string {
	i := slices.Index(args, "--target")
	if i < 0 || args[i+1] == "mock" || slices.Contains(args, "--dry-run") {
		return args
	}
	if out, err := probeIn(t, dir, slices.Concat(args, []string{"--dry-run"})...).CombinedOutput(); err != nil {
		t.Errorf("%v --dry-run: %v\n%s", args, err, out)
	}
	args[i+1] = "mock"
	return append(args, "--simulate", "--seed", "1", "--profile", "direct")
}

// serveBriefly starts a server on a free port and in front of the mock, has a run stand in for an application,
// and presses Ctrl-C.
func serveBriefly(t *testing.T, dir string, args []string) {
	if runtime.GOOS == "windows" {
		t.Skip("cannot press Ctrl-C")
	}
	replaceValue(args, "--target", "mock")
	server := startServer(t, dir, args[0], args[1:]...)
	// However they bunch, eight calls stay within what the manual's surveys measure.
	application := "--scenario stagger --asks 2 --batch-window off --rate 3 -n 4 --target " +
		server.url + "/v1/evaluate"
	if out, err := probeIn(t, t.TempDir(), strings.Fields(application)...).CombinedOutput(); err != nil {
		t.Errorf("at %v: %v\n%s", args, err, out)
	}
	if out, code := server.stop(os.Interrupt); code != 0 {
		t.Errorf("%v: exit code %d after:\n%s", args, code, out)
	}
}

func replaceValue(args []string, flag, value string) {
	if i := slices.Index(args, flag); i >= 0 {
		args[i+1] = value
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
	cmd.Dir = dir
	// With no key, a command that named a gateway by mistake would send nothing.
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0",
		"AI_GATEWAY_API_KEY=", "TYPESAFE_API_KEY=", "OPENROUTER_API_KEY=")
	return cmd
}
