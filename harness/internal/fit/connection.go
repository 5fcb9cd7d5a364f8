package fit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/record"
)

// connection is a Range's Connection: how a run reached its target. A capture's application did that itself.
func connection(run record.Run) (settings []string) {
	t, spoken := run.Target, wire.SpokenFor(run.Target.Wire)
	if t.Profile != "" || run.Capture != nil || spoken == nil {
		return nil
	}
	add := func(name setting.Name, value any) { settings = append(settings, fmt.Sprint(string(name), " ", value)) }
	if strings.Contains(t.Name, "://") && wire.Ending(t.Name, wire.Spoken()) != spoken {
		add(setting.Wire, t.Wire)
	}
	if t.Model != spoken.Model {
		add(setting.Model, t.Model)
	}
	if run.Price != nil {
		add(setting.Price, float64(*run.Price))
	}
	for _, name := range slices.Sorted(maps.Keys(t.Options)) {
		add(setting.Name(name), t.Options[name])
	}
	return settings
}
