package recordfile

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
)

// wholeRun returns the run that the readers hold between them, or says why they do not hold exactly one.
// It sorts them by shard.
func wholeRun(readers []*Reader) (*record.Run, error) {
	if len(readers) == 0 {
		return nil, errors.New("no run's folder was given")
	}
	first := readers[0]
	run := *first.Run
	byIndex := make([]*Reader, run.Shard.Processes())
	for _, r := range readers {
		shard := r.Run.Shard
		if shard.Count <= 1 && len(readers) > 1 {
			return nil, fmt.Errorf("%s is a whole run, and only shards of one run can be merged; "+
				"to set runs side by side use probe compare", r.lines.File)
		}
		what := difference(first.Run, r.Run)
		if what != "" {
			return nil, fmt.Errorf("%s is not from the same run as %s: they differ in %s",
				r.lines.File, first.lines.File, what)
		}
		twin := byIndex[shard.Index]
		if twin != nil {
			return nil, fmt.Errorf("shard %d/%d is repeated: in %s and in %s",
				shard.Index, shard.Count, twin.lines.File, r.lines.File)
		}
		byIndex[shard.Index] = r
		if r.Run.Started.Before(run.Started) {
			run.Started = r.Run.Started
		}
	}
	var missing []string
	for i, r := range byIndex {
		if r == nil {
			missing = append(missing, fmt.Sprintf("%d/%d", i, len(byIndex)))
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("missing shard %s; give the folders of all %d",
			strings.Join(missing, ", "), len(byIndex))
	}
	copy(readers, byIndex)
	run.Shard = record.Shard{}
	return &run, nil
}

// difference names something that shards of one run have in common and a and b do not.
func difference(a, b *record.Run) string {
	for _, part := range []struct {
		name string
		same bool
	}{
		{"the number of shards", a.Shard.Count == b.Shard.Count},
		{setting.StartAt.String(), a.Shard.StartAt.Equal(b.Shard.StartAt)},
		{"the seed", a.Seed == b.Seed},
		{setting.Simulate.String(), a.Simulated == b.Simulated},
		{"the target", reflect.DeepEqual(anywhere(a.Target), anywhere(b.Target))},
		{"the scenario or its cases", reflect.DeepEqual(a.Scenario, b.Scenario)},
		{"the load", a.Load == b.Load},
		{"batching, retries or limits", a.Client == b.Client},
		{setting.MaxCost.String(), a.MaxCost == b.MaxCost},
		{setting.Price.String(), reflect.DeepEqual(a.Price, b.Price)},
		{setting.Require.String(), slices.Equal(a.Require, b.Require)},
		{"probe's version", a.Program == b.Program},
	} {
		if !part.same {
			return part.name
		}
	}
	return ""
}

// anywhere is the target without the settings that belong to one machine.
func anywhere(t record.Target) record.Target {
	options := map[string]string{}
	maps.Copy(options, t.Options)
	for _, name := range []string{"ca", "proxy", "key-env", "env-file"} {
		delete(options, name)
	}
	t.Options = options
	return t
}

// lag is how long after the first start a shard's own times begin.
func lag(first, shard *record.Run) time.Duration {
	if shard.Simulated || !shard.Shard.StartAt.IsZero() {
		return 0
	}
	return shard.Started.Sub(first.Started)
}

// together is how far apart shards may start and still count as one load.
const together = time.Second

// shardWarnings says which of the shards, read to their ends, make the merged figures doubtful.
func shardWarnings(readers []*Reader) (warnings []string) {
	if len(readers) == 1 {
		return nil
	}
	byStart := func(a, b *Reader) int { return a.Run.Started.Compare(b.Run.Started) }
	first, last := slices.MinFunc(readers, byStart).Run, slices.MaxFunc(readers, byStart).Run
	apart := lag(first, last)
	if apart > together {
		warnings = append(warnings, fmt.Sprintf("Shard %d/%d started %v after shard %d/%d, "+
			"so the target had only part of the load for that long. %s starts them together.",
			last.Shard.Index, last.Shard.Count, apart.Round(100*time.Millisecond),
			first.Shard.Index, first.Shard.Count, setting.StartAt))
	}
	for _, r := range readers {
		shard := r.Run.Shard
		if !r.ended {
			warnings = append(warnings, fmt.Sprintf("Shard %d/%d was cut short.", shard.Index, shard.Count))
		} else if r.event.End.Stop != "" {
			warnings = append(warnings, fmt.Sprintf("Shard %d/%d stopped early: %s.",
				shard.Index, shard.Count, r.event.End.Stop))
		}
	}
	return warnings
}
