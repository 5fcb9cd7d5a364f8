package capture

import (
	"fmt"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/jev"
)

// mostSets is how many sets of questions get a name. An application may make up new ones without end.
const mostSets = 200

// sets names each distinct set of questions by their ids.
type sets struct {
	names map[uint64]string
	uses  map[string]int // of a list of ids, which sets with other wordings may share
}

// setOf is equal for the same questions under the same ids, in any order.
func setOf(questions jev.Questions) (set uint64) {
	for _, q := range questions {
		set += uint64(luck.Key(q.Digest).For(q.ID))
	}
	return set
}

func (s *sets) name(set uint64, r *jev.Request) string {
	name, known := s.names[set]
	switch {
	case known:
		return name
	case r == unreadable:
		return "(unreadable)"
	case len(s.names) == mostSets:
		return "(others)"
	}
	var ids []string
	for _, q := range r.Questions {
		ids = append(ids, present.Clip(present.Plain(q.ID), 40))
	}
	name = present.FirstFew(ids, 8)
	s.uses[name]++
	if s.uses[name] > 1 {
		name = fmt.Sprintf("%s (set %d)", name, s.uses[name])
	}
	s.names[set] = name
	return name
}
