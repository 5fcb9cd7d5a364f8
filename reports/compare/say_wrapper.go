package compare

import (
	"fmt"

	"github.com/jevprobe/probe/internal/clients"
	"github.com/jevprobe/probe/internal/present"
)

// wrapperCaveat says when the advice is more than the client's own options can set.
func wrapperCaveat(base, winner *Variant) string {
	from, to := base.Summary.Run.Client, winner.Summary.Run.Client
	library := clients.Of(to.Retry)
	var lacking []string
	for _, name := range library.Lacks(from, to) {
		lacking = append(lacking, fmt.Sprint(name))
	}
	return when(len(lacking) > 0, "The options of %s cannot set %s, so that takes a wrapper: probe tune prints one.",
		library.Name, present.List(lacking))
}
