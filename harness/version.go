package harness

import "runtime/debug"

const module = "github.com/jevprobe/probe"

// Version is probe's version as the Go toolchain stamped it: a tag, a commit, or "(devel)".
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}
