package fold

// warmup is the set of warm-up iterations, a bit for each. It is not just a
// range, because merged shards of a closed loop do not advance in step.
type warmup struct {
	words map[int64]uint64
	past  int64 // no id in the set is this high
}

func (w *warmup) add(id int64) {
	if w.words == nil {
		w.words = map[int64]uint64{}
	}
	w.words[id>>6] |= 1 << (id & 63)
	w.past = max(w.past, id+1)
}

func (w *warmup) has(id int64) bool { return id < w.past && w.words[id>>6]>>(id&63)&1 == 1 }
