package record

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestSecondShardIsJudgedAgainstTheFirst(t *testing.T) {
	noon := time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		both    func(*Run)
		second  func(*Run, *End)
		refusal string
		warning string
	}{
		"another spend cap": {second: func(r *Run, _ *End) { r.MaxCost = 2 }, refusal: "differ in --max-cost"},
		"other gates":       {second: func(r *Run, _ *End) { r.Require = []string{"wall<1s"} }, refusal: "differ in --require"},
		"another version":   {second: func(r *Run, _ *End) { r.Program = "v2" }, refusal: "differ in probe's version"},
		"another protocol":  {second: func(r *Run, _ *End) { r.Target.Options = map[string]string{"http2": "true"} }, refusal: "differ in the target"},
		"its own paths":     {second: func(r *Run, _ *End) { r.Target.Options = map[string]string{"ca": "b.pem", "proxy": "http://b"} }},
		"stopped early":     {second: func(_ *Run, e *End) { e.Stop = SpendCap }, warning: "Shard 1/2 stopped early: spend cap."},
		"started later":     {second: func(r *Run, _ *End) { r.Started = noon.Add(time.Minute) }, warning: "Shard 1/2 started 1m0s after shard 0/2"},
		"launched later, to start together": {
			both:   func(r *Run) { r.Shard.StartAt = noon.Add(time.Hour) },
			second: func(r *Run, _ *End) { r.Started = noon.Add(time.Minute) },
		},
		"simulated later": {
			both:   func(r *Run) { r.Simulated = true },
			second: func(r *Run, _ *End) { r.Started = noon.Add(time.Minute) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			parent := t.TempDir()
			for i, dir := range []string{"shard-0", "shard-1"} {
				events := oneCall(Shard{Index: i, Count: 2}, 0)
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
