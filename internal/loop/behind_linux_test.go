package loop_test

import (
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/jevprobe/probe/internal/loop"
)

func TestALoopThatIsBehindStillReads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	l, err := loop.NewReal()
	if err != nil {
		t.Fatal(err)
	}
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	defer w.Close()

	// A timer is always overdue, and a byte is always on its way.
	var fired int
	var firedMeanwhile []int
	var overdue func()
	overdue = func() {
		if fired++; fired == 1 {
			_, _ = w.Write([]byte{0})
		}
		l.At(0, overdue)
	}
	arrived := func() {
		if firedMeanwhile, fired = append(firedMeanwhile, fired), 0; len(firedMeanwhile) == 21 {
			l.Stop()
		}
	}
	go func() {
		for _, err := r.Read([]byte{0}); err == nil; _, err = r.Read([]byte{0}) {
			l.Post(arrived)
		}
	}()
	l.At(0, overdue)
	l.Run()
	if slices.Sort(firedMeanwhile); firedMeanwhile[10] > 100 {
		t.Errorf("so many timers fired while a byte waited: %v", firedMeanwhile)
	}
}
