package fold

import (
	"github.com/jevprobe/probe/internal/measured"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/record"
)

// A rangeFold finds where a run on the mock left the range that its profile was measured in.
type rangeFold struct {
	onMock bool
	watch  *measured.Watch // nil unless the profile has a range
}

func (f *rangeFold) declare(target record.Target) {
	p := profile.FromRecord(target.ProfileSpec)
	f.onMock = target.Profile != "" || len(target.ProfileSpec) > 0
	if p != nil && p.Range != nil {
		f.watch = measured.NewWatch(p.Range)
	}
}

func (f *rangeFold) add(a *record.Attempt, class *record.Class) {
	if f.watch != nil && !class.Local && !class.Unconnected {
		f.watch.Add(measured.Attempt{
			Arrival: min(a.Start+a.Connect, a.End), End: a.End, Questions: a.Questions, Tokens: a.InputTokens,
			Refused: class.Refused || a.InputTokens == 0,
		})
	}
}

func (f *rangeFold) end() {
	if f.watch != nil {
		f.watch.EndRun()
	}
}

func (f *rangeFold) summary() measured.Gaps {
	switch {
	case f.watch != nil:
		return f.watch.Gaps()
	case f.onMock:
		return measured.Gaps{Extrapolated: []string{}}
	}
	return measured.Gaps{}
}
