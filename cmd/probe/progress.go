package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/present"
)

const progressSteps = 1000

// progress is a bar with live counts. It is nil, and does nothing, away from a terminal.
type progress struct {
	bar  *progressbar.ProgressBar
	room int // for text beside it: a line that wraps cannot be drawn over
}

// Progress goes to stderr, and only a terminal can be drawn over.
var (
	onTerminal = term.IsTerminal(int(os.Stderr.Fd()))
	bar        = newProgress()
)

func newProgress() *progress {
	if !onTerminal {
		return nil
	}
	const barColumns, usualColumns = 32, 80
	columns, _, _ := term.GetSize(int(os.Stderr.Fd()))
	return &progress{room: max(cmp.Or(columns, usualColumns)-barColumns, 0), bar: progressbar.NewOptions(progressSteps,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetWidth(20), progressbar.OptionSetElapsedTime(false),
		progressbar.OptionSetPredictTime(false), progressbar.OptionShowDescriptionAtLineEnd(),
	)}
}

func (p *progress) callback() func(harness.Progress) {
	if p == nil {
		return nil
	}
	return func(now harness.Progress) {
		if now.Elapsed < 0 {
			p.show(0, "starting in "+(-now.Elapsed).Round(time.Second).String())
			return
		}
		p.show(now.Done, fmt.Sprintf("%v  %s", now.Elapsed.Round(time.Second), countsText(now)))
	}
}

func countsText(now harness.Progress) string {
	count := present.FormatCount[int64]
	return fmt.Sprintf("%s ok  %s failed  %s waiting  %s retries",
		count(now.CallsOK), count(now.CallsFailed), count(now.CallsInFlight), count(now.Retries))
}

// show draws the bar. A terminal that cannot be written to is no reason to stop a run.
func (p *progress) show(done float64, text string) {
	if p != nil {
		// A full bar would count as finished, and draw no more.
		_ = p.bar.Set(min(int(done*progressSteps), progressSteps-1))
		p.bar.Describe(fmt.Sprintf("%.*s", p.room, text))
	}
}

func (p *progress) clear() {
	if p != nil {
		_ = p.bar.Clear()
	}
}

// studyCallback adds the time left at the pace so far, after a word for how sure that is, such as "about".
func (p *progress) studyCallback(roughly string) func(harness.StudyProgress) {
	began := sync.OnceValue(time.Now)
	return func(now harness.StudyProgress) {
		p.show(now.Done, timeLeft(roughly, time.Since(began()), now.Done)+present.Plain(now.Now))
	}
}

// timeLeft is empty until there is a pace to go by.
func timeLeft(roughly string, spent time.Duration, done float64) string {
	if done <= 0 || spent < time.Second {
		return ""
	}
	seconds := math.Ceil(spent.Seconds() * max(1-done, 0) / done)
	if seconds < 100 {
		return fmt.Sprintf("%s %.0f s left  ", roughly, seconds)
	}
	return fmt.Sprintf("%s %.0f min left  ", roughly, seconds/60)
}

var longWaitNoted sync.Once

// noteLongWait speaks once, however many runs a study has.
func noteLongWait(why string) {
	longWaitNoted.Do(func() {
		if onTerminal {
			fmt.Fprint(os.Stderr, "\r") // over the bar
		}
		fmt.Fprintf(os.Stderr, "Note: %s. Ctrl-C stops and reports.\n", why)
	})
}

// liveCounts is one line that a terminal redraws. Elsewhere it is a new line now and then, if anything has changed.
type liveCounts struct {
	last string
	next time.Duration
}

func (l *liveCounts) show(now harness.Progress) {
	const logEvery = 5 * time.Second
	text, elapsed := countsText(now), now.Elapsed.Round(time.Second)
	if onTerminal {
		l.clear()
		fmt.Fprintf(os.Stderr, "%v  %s", elapsed, text)
	} else if text != cmp.Or(l.last, countsText(harness.Progress{})) && now.Elapsed >= l.next {
		l.last, l.next = text, now.Elapsed+logEvery
		fmt.Fprintf(os.Stderr, "%v  %s\n", elapsed, text)
	}
}

func (l *liveCounts) clear() {
	if onTerminal {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
