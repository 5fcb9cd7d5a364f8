package cases

import (
	"maps"
	"slices"

	"github.com/jevprobe/probe/jev"
)

// StateFiles lists the files that the case file names in state_file, as it writes them.
// Its arguments are those of Load.
func StateFiles(o Options, asked jev.Questions) (names []string, err error) {
	l := &loader{Options: o, given: o.Questions != ""}
	if l.given {
		if asked, err = readQuestions(o.Questions); err != nil {
			return nil, err
		}
	}
	l.ask(asked)
	err = l.read()
	return slices.Sorted(maps.Keys(l.files.states)), err
}
