package harness

import (
	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/transport"
)

// Targets lists the names that a Config's target may have in place of a URL.
func Targets() []string { return remote.Targets() }

// KeyVariable names the environment variable that holds the target's key, or is "" if it gets none.
func KeyVariable(target transport.Options) (string, error) { return remote.KeyVariable(target) }
