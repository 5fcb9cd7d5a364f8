package loop_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/jevprobe/probe/internal/loop"
	_ "github.com/jevprobe/probe/internal/seeded"
)

func TestTurns(t *testing.T) {
	l := loop.NewVirtual()
	var got []string
	say := func(what string) func() {
		return func() { got = append(got, fmt.Sprint(l.Now(), " ", what)) }
	}
	l.At(time.Hour, func() {
		l.Defer(func() {
			say("deferred")()
			l.Defer(say("deferred again"))
		})
		l.At(0, say("overdue"))
		say("first")()
	})
	l.At(time.Hour, say("second"))
	l.At(time.Minute, say("stopped")).Stop()
	l.Defer(say("set up"))
	l.Run()

	want := []string{"0s set up", "1h0m0s first", "1h0m0s deferred", "1h0m0s deferred again", "1h0m0s overdue", "1h0m0s second"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestTimersFireInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := loop.NewVirtual()
		instants := rapid.SliceOf(rapid.IntRange(0, 20)).Draw(t, "instants")
		var got, want []int
		var timers []*loop.Timer
		for i, at := range instants {
			timers = append(timers, l.At(time.Duration(at), func() { got = append(got, i) }))
		}
		for i, timer := range timers {
			if rapid.Bool().Draw(t, "stop") {
				timer.Stop()
				timer.Stop()
			} else {
				want = append(want, i)
			}
		}
		l.Run()
		slices.SortStableFunc(want, func(a, b int) int { return instants[a] - instants[b] })
		if !slices.Equal(got, want) {
			t.Fatalf("fired %v, want %v", got, want)
		}
	})
}

func TestPostStopsAnEndlessSimulation(t *testing.T) {
	l := loop.NewVirtual()
	ticks := 0
	var tick func()
	tick = func() {
		if ticks++; ticks == 10 {
			go l.Post(l.Stop)
		}
		l.After(time.Second, tick)
	}
	tick()
	l.Run()
	if ticks < 10 {
		t.Errorf("Run returned after %d ticks, before the Stop was posted", ticks)
	}
}

func TestRealClock(t *testing.T) {
	l, err := loop.NewReal()
	if err != nil {
		t.Fatal(err)
	}
	const posters, each = 8, 200
	left := posters * each
	l.After(time.Hour, func() { t.Error("the distant timer fired") })
	var group sync.WaitGroup
	for range posters {
		group.Go(func() {
			for i := range each {
				l.Post(func() {
					at := l.Now() + time.Duration(i)*10*time.Microsecond
					l.At(at, func() {
						if l.Now() < at {
							t.Errorf("a timer for %v fired at %v", at, l.Now())
						}
						if left--; left == 0 {
							l.Stop()
						}
					})
				})
			}
		})
	}
	l.Run()
	group.Wait()
}

func TestWaitsForAZeroInTheFuture(t *testing.T) {
	l, err := loop.NewReal()
	if err != nil {
		t.Fatal(err)
	}
	zero, fired := time.Now().Add(50*time.Millisecond), time.Time{}
	l.At(0, func() { fired = time.Now(); l.Stop() })
	l.SetZero(zero)
	defer time.AfterFunc(30*time.Second, func() { t.Error("the alarm never rang"); l.Post(l.Stop) }).Stop()
	l.Run()
	if fired.Before(zero) {
		t.Errorf("the timer fired at %v, before %v", fired, zero)
	}
}
