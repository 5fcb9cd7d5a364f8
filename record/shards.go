package record

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// MaxShards is the most shards that a run can have.
const MaxShards = 1000

// wholeRun returns the run that the readers hold between them, or says why they do not hold exactly one.
// It sorts them by shard.
func wholeRun(readers []*Reader) (*Run, error) {
	if len(readers) == 0 {
		return nil, errors.New("no run's folder was given")
	}
	first := readers[0]
	run := *first.Run
	byIndex := make([]*Reader, max(run.Shard.Count, 1))
	for _, r := range readers {
		shard := r.Run.Shard
		if shard.Count <= 1 && len(readers) > 1 {
			return nil, fmt.Errorf("%s is a whole run, and only shards of one run can be merged; to set runs side by side use probe compare", r.name)
		}
		if what := difference(first.Run, r.Run); what != "" {
			return nil, fmt.Errorf("%s is not from the same run as %s: they differ in %s", r.name, first.name, what)
		}
		if twin := byIndex[shard.Index]; twin != nil {
			return nil, fmt.Errorf("shard %d/%d is repeated: in %s and in %s", shard.Index, shard.Count, twin.name, r.name)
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
		return nil, fmt.Errorf("missing shard %s; give the folders of all %d", strings.Join(missing, ", "), len(byIndex))
	}
	slices.SortFunc(readers, func(a, b *Reader) int { return a.Run.Shard.Index - b.Run.Shard.Index })
	run.Shard = Shard{}
	return &run, nil
}

// difference names something that shards of one run have in common and a and b do not.
func difference(a, b *Run) string {
	for _, part := range []struct {
		name string
		same bool
	}{
		{"the number of shards", a.Shard.Count == b.Shard.Count},
		{"--start-at", a.Shard.StartAt.Equal(b.Shard.StartAt)},
		{"the seed", a.Seed == b.Seed},
		{"--simulate", a.Simulated == b.Simulated},
		{"the target", reflect.DeepEqual(a.Target, b.Target)},
		{"the scenario or its cases", reflect.DeepEqual(a.Scenario, b.Scenario)},
		{"the load", a.Load == b.Load},
		{"batching, retries or limits", a.Client == b.Client},
	} {
		if !part.same {
			return part.name
		}
	}
	return ""
}
