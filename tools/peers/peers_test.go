//go:build linux

package main

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/tools/canned"
)

func TestRowsTakeTurnsAndRatiosStayWithinARound(t *testing.T) {
	var order string
	scripted := func(name string, figures ...float64) row {
		return row{name, func() []float64 {
			figure := figures[strings.Count(order, name)]
			order += name
			return []float64{figure}
		}}
	}
	var out bytes.Buffer
	b := &bench{out: &out, rounds: 3}
	b.print(table{title: "T", columns: []string{"µs"}, ratios: 1, rows: []row{
		scripted("a", 10, 20, 40), scripted("b", 30, 40, 100), scripted("c", 5, math.NaN(), 20),
	}})
	const want = `### T

|  | µs | over the first |
| --- | --- | --- |
| a | 20 (10 to 40) | 1 |
| b | 40 (30 to 100) | 2.5 (2 to 3) |
| c | 5 (5 to 20) in 2 of 3 rounds | 0.5 in 2 of 3 rounds |

`
	if out.String() != want || order != "abcbcacab" {
		t.Errorf("got the order %s and\n%s", order, &out)
	}
}

func TestLateness(t *testing.T) {
	// Of every 50 requests, one is on time, one is 900 µs late, and the rest 200 µs.
	l, visits := load{rate: 500, duration: time.Second}, make([]visit, 500)
	for i := range visits {
		late := map[int]time.Duration{7: -200, 9: 700}[i%50] + 200
		visits[i].came = time.Unix(1000, 0).Add(time.Duration(i)*2*time.Millisecond + late*time.Microsecond)
	}
	if got := lateQuantiles(visits, l); got[0] != 200 || got[1] != 900 {
		t.Errorf("got %v, want 200 and 900", got)
	}
	if p50 := lateQuantiles(visits[10:], l)[0]; !math.IsNaN(p50) {
		t.Errorf("got %v with ten requests missing", p50)
	}
}

func TestTheSleeperWakesForEachInstantAndNeverEarly(t *testing.T) {
	var core uint32
	if _, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0); errno != 0 {
		t.Fatal(errno)
	}
	before := time.Now()
	visits := (&bench{toolCore: fmt.Sprint(core)}).wakeUps(load{rate: 1000, duration: 20 * time.Millisecond})
	if len(visits) != 20 {
		t.Fatal(len(visits))
	}
	for i, v := range visits {
		if after := v.came.Sub(before); after < time.Duration(i)*time.Millisecond {
			t.Errorf("wake-up %d came after %v", i, after)
		}
	}
}

func TestTimedServerStampsEachRequest(t *testing.T) {
	b := &bench{ctx: t.Context(), parity: canned.Exchange{Reply: []byte("{}")}}
	const delay = 5 * time.Millisecond
	var before, after time.Time
	visits := b.watch(delay, func(url string) {
		defer http.DefaultClient.CloseIdleConnections()
		before = time.Now()
		response, err := http.Post(url, "application/json", strings.NewReader("{}"))
		must.Do(err)
		after = time.Now()
		defer response.Body.Close()
		must.Get(io.Copy(io.Discard, response.Body))
	})
	if len(visits) != 1 {
		t.Fatal(visits)
	}
	if v := visits[0]; v.came.Before(before) || v.left.Sub(v.came) < delay || v.left.After(after) {
		t.Errorf("sent at %v and answered at %v, but the server saw %v", before, after, v)
	}
}

func TestAMissingPeerIsSkippedByName(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	var out bytes.Buffer
	if b := (&bench{out: &out}); b.installed("k6") || !strings.Contains(out.String(), "Skipping k6") {
		t.Errorf("got %q", &out)
	}
}

func TestAGoalIsJudgedByTheMedianRatio(t *testing.T) {
	scripted := func(name string, figures ...float64) row {
		return row{name, func() (next []float64) {
			next, figures = figures[:1], figures[1:]
			return next
		}}
	}
	var out bytes.Buffer
	b := &bench{out: io.Discard, rounds: 3, onlyTargets: true}
	b.print(table{columns: []string{""}, rows: []row{scripted("no goal needs it")}})
	b.print(table{
		columns: []string{""},
		rows:    []row{scripted("probe", 30, 40, 10), scripted("no goal needs it"), scripted("x", 10, 20, 10)},
		goals: []goal{
			{what: "a", against: "x", must: 1.5, aim: 2.5, atLeast: true}, {what: "b", against: "x", must: 1},
			{what: "c", against: "x", must: 30, aim: 20, absolute: true}, {what: "d", against: "absent", aim: 2},
		},
	})
	b.out = &out
	b.printTargets()
	const want = `| a | x | 10 (10 to 20) | 30 (10 to 40) | 2 (1 to 3) | ≥ 1.5x | yes | ≥ 2.5x | NO |
| b | x | 10 (10 to 20) | 30 (10 to 40) | 2 (1 to 3) | ≤ 1x | NO |  |  |
| c | x | 10 (10 to 20) | 30 (10 to 40) | 2 (1 to 3) | ≤ 30 | yes | ≤ 20 | NO |
| d | absent | none | 30 (10 to 40) | none |  |  | ≤ 2x | not measured |

`
	if !strings.HasSuffix(out.String(), want) {
		t.Errorf("got\n%s", &out)
	}
}

func TestAFailureEndsOnlyItsTopic(t *testing.T) {
	var out bytes.Buffer
	b := &bench{out: &out, dir: t.TempDir()}
	ok := b.succeeds("topic", func() {
		b.write("absent/file", "")
		t.Error("the topic went on")
	})
	if ok || !b.failed || !strings.Contains(out.String(), "topic: open ") {
		t.Error(ok, &out)
	}
}
