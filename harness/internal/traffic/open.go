package traffic

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/internal/timelog"
)

// Open reads a capture's folder, its traffic.jsonl, or a log of times.
func Open(path string) (*Traffic, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, textfile.Wrap(path, err)
	}
	if info.IsDir() {
		path = filepath.Join(path, FileName)
		info, err = os.Stat(path)
	}
	if err != nil {
		return nil, textfile.Errorf(filepath.Dir(path), 0, "the folder has no %s; probe capture writes one", FileName)
	}
	// A pipe can be read only once, as a log is.
	if info.Mode().IsRegular() && (filepath.Base(path) == FileName && info.Size() == 0 || isCapture(path)) {
		return openCapture(path, info.Size())
	}
	log, err := timelog.Read(path)
	if err != nil {
		return nil, err
	}
	t := inMemory(filepath.Base(path), len(log.Times), func(i int) *iteration { return &iteration{at: log.Times[i]} })
	t.Notes = log.Notes
	return t, nil
}

// inMemory makes traffic of so many iterations, which are not read from a file again.
func inMemory(name string, count int, nth func(int) *iteration) *Traffic {
	t := &Traffic{Name: name, each: func(yield func(*iteration) bool) error {
		for i, more := 0, true; more && i < count; i++ {
			more = yield(nth(i))
		}
		return nil
	}}
	_ = t.each(t.count) // it reads nothing
	return t
}

func isCapture(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start, _ := bufio.NewReader(f).Peek(100) // a shorter file gives what it has
	return captureStart.Match(start)
}

// captureStart matches a damaged first line too, which is then refused as a capture's.
var captureStart = regexp.MustCompile(`^\W*"traffic"\s*:\s*\{`)

// openCapture keeps to the file's present size, since a capture may still be adding to it.
func openCapture(path string, size int64) (*Traffic, error) {
	t := &Traffic{Name: filepath.Base(path)}
	if absolute, err := filepath.Abs(path); err == nil && t.Name == FileName {
		t.Name = filepath.Base(filepath.Dir(absolute))
	}
	read := func(span time.Duration, yield func(*iteration) bool) (*Reader, error) {
		f, err := os.Open(path)
		if err != nil {
			return nil, textfile.Wrap(path, err)
		}
		defer f.Close()
		r, err := NewReader(io.LimitReader(f, size), path)
		if err != nil {
			return nil, err
		}
		return r, group(r, span, yield)
	}
	r, err := read(MaxSpan, t.count)
	if err != nil {
		return nil, err
	}
	if t.Iterations == 0 {
		return nil, textfile.Errorf(path, 0, "the capture has no calls; use the application while probe capture runs")
	}
	t.each = func(yield func(*iteration) bool) error {
		_, err := read(t.span, yield)
		return err
	}
	t.Client, t.Gaps = r.Client, gapsOf(r)
	var notes present.Phrases
	notes.AddIf(t.madeUp, "the states are made up, with the sizes of the captured ones, so no answer is judged")
	notes.AddIf(!t.madeUp, "the captured states are sent once, and %s and repeats add made-up ones; no answer is judged",
		setting.Scale)
	notes.AddIf(t.merged > 0, "the application had already merged %s, and each stays one call",
		present.Counted(t.merged, "request"))
	notes.AddIf(r.sized > 0, "the questions of %s are made up too, with their sizes", present.Counted(r.sized, "call"))
	t.Notes = notes
	return t, nil
}

func gapsOf(r *Reader) (gaps present.Phrases) {
	if r.CutOff {
		return []string{"the capture was cut short: its last line is cut off, and is left out with all that came later"}
	}
	if r.End == nil {
		return []string{"the capture was cut short or is still running, so later calls are left out"}
	}
	const lighter = "the capture left out %s that %s, so this load is lighter"
	gaps.AddIf(r.End.Unreadable > 0, lighter, present.Counted(r.End.Unreadable, "call"), "it could not read")
	gaps.AddIf(r.End.Missed > 0, lighter, present.Counted(r.End.Missed, "attempt"), "came too fast to record")
	return gaps
}

// OfCalls makes traffic of a log's calls, each with the name of its iteration or none. They come in order of Due.
func OfCalls(name string, calls iter.Seq2[string, dispatch.Call]) *Traffic {
	var all []*iteration
	named := map[string]*iteration{}
	hashes := map[string]uint64{}
	for name, c := range calls {
		it := named[name]
		if it == nil || name == "" {
			it = &iteration{at: c.Due}
			named[name], all = it, append(all, it)
		}
		if hashes[c.State.Canonical] == 0 {
			hashes[c.State.Canonical] = uint64(len(hashes) + 1)
		}
		state := State{Hash: hashes[c.State.Canonical], Bytes: len(c.State.JSON), Tokens: c.State.Tokens()}
		together := len(it.steps) > 0 && it.steps[len(it.steps)-1].At == c.Due
		it.add(step{Call: Call{At: c.Due, State: state, Questions: c.Questions}, logged: &c}, together)
	}
	t := inMemory(name, len(all), func(i int) *iteration { return all[i] })
	t.Notes = []string{fmt.Sprintf("the %s are the calls of %s, by their field %q",
		present.Counted(t.Calls, "case"), present.Counted(t.Iterations, "iteration"), timelog.IterationName)}
	return t
}
