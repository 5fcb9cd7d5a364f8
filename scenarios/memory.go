package scenarios

import "github.com/hashicorp/golang-lru/v2/simplelru"

// A memory is what one decision keeps during a run. A nil memory keeps nothing.
type memory struct {
	outcomes *simplelru.LRU[string, string] // nil when it keeps none
	// waiting has an entry for each key that is being decided: those who are next.
	waiting map[string][]*deciding
}

func (r *Runner) memory(d *decision) *memory {
	m := &r.memories[d.instance]
	if m.waiting == nil {
		m.waiting = map[string][]*deciding{}
		m.outcomes, _ = simplelru.NewLRU[string, string](d.memory, nil) // a size of 0 gives none
	}
	return m
}

func (m *memory) recall(key string) (outcome string) {
	if m != nil && m.outcomes != nil {
		outcome, _ = m.outcomes.Get(key)
	}
	return outcome
}

func (m *memory) store(key, outcome string) {
	if m != nil && m.outcomes != nil {
		m.outcomes.Add(key, outcome)
	}
}

// enqueue lets w proceed when the decisions for its key that came before it have closed.
func (m *memory) enqueue(w *deciding) {
	if queue, busy := m.waiting[w.key]; busy {
		m.waiting[w.key] = append(queue, w)
		return
	}
	m.waiting[w.key], w.memory = nil, m
	w.proceed()
}

// release passes the key on, if w has it.
func (w *deciding) release() {
	m := w.memory
	if m == nil {
		return
	}
	for queue := m.waiting[w.key]; len(queue) > 0; {
		next := queue[0]
		queue[0], queue = nil, queue[1:]
		if next.closed {
			continue
		}
		m.waiting[w.key], next.memory = queue, m
		// At the turn's end, so that w's parents have stored their outcomes and the stack does not grow.
		w.it.runner.loop.Defer(func() {
			if !next.closed {
				next.proceed()
			}
		})
		return
	}
	delete(m.waiting, w.key)
}
