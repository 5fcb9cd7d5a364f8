package recordfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/record"
)

func TestSecondShardIsJudgedAgainstTheFirst(t *testing.T) {
	noon := time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		both    func(*record.Run)
		second  func(*record.Run, *record.End)
		refusal string
		warning string
	}{
		"another spend cap": {second: func(r *record.Run, _ *record.End) { r.MaxCost = 2 }, refusal: "differ in max-cost"},
		"other gates":       {second: func(r *record.Run, _ *record.End) { r.Require = []string{"wall<1s"} }, refusal: "differ in require"},
		"another version":   {second: func(r *record.Run, _ *record.End) { r.Program = "v2" }, refusal: "differ in probe's version"},
		"another protocol":  {second: func(r *record.Run, _ *record.End) { r.Target.Options = map[string]string{"http2": "true"} }, refusal: "differ in the target"},
		"its own paths": {second: func(r *record.Run, _ *record.End) {
			r.Target.Options = map[string]string{"ca": "b.pem", "proxy": "http://b"}
		}},
		"stopped early": {second: func(_ *record.Run, e *record.End) { e.Stop = record.SpendCap }, warning: "Shard 1/2 stopped early: spend cap."},
		"started later": {second: func(r *record.Run, _ *record.End) { r.Started = noon.Add(time.Minute) }, warning: "Shard 1/2 started 1m0s after shard 0/2"},
		"launched later, to start together": {
			both:   func(r *record.Run) { r.Shard.StartAt = noon.Add(time.Hour) },
			second: func(r *record.Run, _ *record.End) { r.Started = noon.Add(time.Minute) },
		},
		"simulated later": {
			both:   func(r *record.Run) { r.Simulated = true },
			second: func(r *record.Run, _ *record.End) { r.Started = noon.Add(time.Minute) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			parent := t.TempDir()
			for i, dir := range []string{"shard-0", "shard-1"} {
				events := oneCall(record.Shard{Index: i, Count: 2}, 0)
				if events[0].Run.Started = noon; c.both != nil {
					c.both(events[0].Run)
				}
				if i == 1 {
					c.second(events[0].Run, events[len(events)-1].End)
				}
				if err := os.Rename(folder(t, encode(t, events)), filepath.Join(parent, dir)); err != nil {
					t.Fatal(err)
				}
			}
			warnings, err := Read(&kept{}, parent)
			if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("got the error %v, want %q", err, c.refusal)
			}
			if got := strings.Join(warnings, " "); (got == "") != (c.warning == "") || !strings.HasPrefix(got, c.warning) {
				t.Errorf("got the warnings %q, want %q", got, c.warning)
			}
		})
	}
}

func TestAShardIsPlacedWhereItBegan(t *testing.T) {
	noon := time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)
	read := func(second time.Time, change func(*record.Run)) (got kept, err error) {
		var dirs []string
		for i, started := range []time.Time{noon, second} {
			events := oneCall(record.Shard{Index: i, Count: 2}, 5)
			events[0].Run.Started, events[0].Run.Load.Warmup = started, 6
			change(events[0].Run)
			dirs = append(dirs, folder(t, encode(t, events)))
		}
		_, err = Read(&got, dirs...)
		return got, err
	}
	for name, c := range map[string]struct {
		change func(*record.Run)
		lag    time.Duration
	}{
		"in real time":    {func(*record.Run) {}, time.Minute},
		"with --start-at": {func(r *record.Run) { r.Shard.StartAt = noon.Add(time.Hour) }, 0},
		"simulated":       {func(r *record.Run) { r.Simulated = true }, 0},
	} {
		got, err := read(noon.Add(time.Minute), c.change)
		if err != nil || len(got) != 12 {
			t.Fatalf("%s: %d events, and the error %v", name, len(got), err)
		}
		for _, e := range got {
			if it := e.IterationStart; it != nil && !got[0].Run.Load.IsWarmup(it) {
				t.Errorf("%s: the warm-up of shard %d is measured", name, it.ID)
			}
		}
		instants := instantsOf(got, 1)
		due, end := c.lag+5, c.lag+15
		if want := []time.Duration{due, due, due, end, due, end, due, end, end}; !slices.Equal(instants, want) {
			t.Errorf("%s: the instants are %v, want %v", name, instants, want)
		}
	}
	if _, err := read(noon.AddDate(1000, 0, 0), func(*record.Run) {}); err == nil || !strings.Contains(err.Error(), "3027-03-01, is centuries after") {
		t.Errorf("a damaged start gave the error %v", err)
	}
}

// instantsOf lists the times in one iteration's events, and then the run's end.
func instantsOf(events []record.Event, id int64) (instants []time.Duration) {
	for _, e := range events {
		switch {
		case e.IterationStart != nil && e.IterationStart.ID == id:
			instants = append(instants, e.IterationStart.Due)
		case e.CallStart != nil && e.CallStart.Iteration == id:
			instants = append(instants, e.CallStart.Due)
		case e.Attempt != nil && e.Attempt.Iteration == id:
			instants = append(instants, e.Attempt.Start, e.Attempt.End)
		case e.Call != nil && e.Call.Iteration == id:
			instants = append(instants, e.Call.Due, e.Call.End)
		case e.Iteration != nil && e.Iteration.ID == id:
			instants = append(instants, e.Iteration.Due, e.Iteration.End)
		case e.End != nil:
			instants = append(instants, e.End.At)
		}
	}
	return instants
}
