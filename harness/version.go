package harness

import "runtime/debug"

const module = "github.com/jevprobe/probe"

// version is set by the linker in a release.
var version string

// Version is the release's version, or else what the Go toolchain stamped: a tag, a commit, or "(devel)".
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}
