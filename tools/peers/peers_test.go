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

	"github.com/jevprobe/probe/tools/canned"
)

func TestRowsTakeTurnsAndRatiosStayWithinARound(t *testing.T) {
	var order string
	scripted := func(name string, figures ...float64) row {
		return row{name, func() ([]float64, error) {
			figure := figures[strings.Count(order, name)]
			order += name
			return []float64{figure}, nil
		}}
	}
	var out bytes.Buffer
	b := &bench{out: &out, rounds: 3}
	err := b.print(table{title: "T", columns: []string{"µs"}, ratios: 1, rows: []row{
		scripted("a", 10, 20, 40), scripted("b", 30, 40, 100), scripted("c", 5, math.NaN(), 20),
	}})
	const want = `### T

|  | µs | over the first |
| --- | --- | --- |
| a | 20 (10 to 40) | 1 |
| b | 40 (30 to 100) | 2.5 (2 to 3) |
| c | 5 (5 to 20) in 2 of 3 rounds | 0.5 in 2 of 3 rounds |

`
	if err != nil || out.String() != want || order != "abcbcacab" {
		t.Errorf("got %v, the order %s and\n%s", err, order, &out)
	}
}

func TestLateness(t *testing.T) {
	// Of every 50 requests, one is on time, one is 900 µs late, and the rest 200 µs.
	l, visits := load{rate: 500, duration: time.Second}, make([]visit, 500)
	for i := range visits {
		late := map[int]time.Duration{7: -200, 9: 700}[i%50] + 200
		visits[i].came = time.Unix(1000, 0).Add(time.Duration(i)*2*time.Millisecond + late*time.Microsecond)
	}
	if p50, p99 := lateQuantiles(visits, l); p50 != 200 || p99 != 900 {
		t.Errorf("got %v and %v, want 200 and 900", p50, p99)
	}
	if p50, _ := lateQuantiles(visits[10:], l); !math.IsNaN(p50) {
		t.Errorf("got %v with ten requests missing", p50)
	}
}

func TestTheSleeperWakesForEachInstantAndNeverEarly(t *testing.T) {
	var core uint32
	if _, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0); errno != 0 {
		t.Fatal(errno)
	}
	before := time.Now()
	visits, err := (&bench{toolCore: fmt.Sprint(core)}).wakeUps(load{rate: 1000, duration: 20 * time.Millisecond})
	if err != nil || len(visits) != 20 {
		t.Fatal(len(visits), err)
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
	visits, err := b.watch(delay, func(url string) error {
		defer http.DefaultClient.CloseIdleConnections()
		before = time.Now()
		response, err := http.Post(url, "application/json", strings.NewReader("{}"))
		if after = time.Now(); err != nil {
			return err
		}
		defer response.Body.Close()
		_, err = io.Copy(io.Discard, response.Body)
		return err
	})
	if err != nil || len(visits) != 1 {
		t.Fatal(visits, err)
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
	var out bytes.Buffer
	b := &bench{out: &out}
	ours, theirs := []float64{30, 40, 10}, []float64{10, 20, 10}
	b.judge(goal{"a", "x", 1.5, 2.5, false}, ours, theirs)
	b.judge(goal{"b", "x", 1, 0, true}, ours, theirs)
	b.judge(goal{"c", "x", 3, 2, true}, ours, theirs)
	const want = `| a | 30 (10 to 40) | x | 10 (10 to 20) | 2 (1 to 3) | ≥ 1.5 | ≥ 2.5 | must |
| b | 30 (10 to 40) | x | 10 (10 to 20) | 2 (1 to 3) | ≤ 1 |  | MISSED |
| c | 30 (10 to 40) | x | 10 (10 to 20) | 2 (1 to 3) | ≤ 3 | ≤ 2 | aim |
`
	if out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}
