package fold

// An idSet is a set of iterations, a bit for each. It is not just a
// range, because merged shards of a closed loop do not advance in step.
type idSet struct {
	words map[int64]uint64
	past  int64 // no id in the set is this high
}

func (s *idSet) add(id int64) {
	if s.words == nil {
		s.words = map[int64]uint64{}
	}
	s.words[id>>6] |= 1 << (id & 63)
	s.past = max(s.past, id+1)
}

func (s *idSet) has(id int64) bool { return id < s.past && s.words[id>>6]>>(id&63)&1 == 1 }
