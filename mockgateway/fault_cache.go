package mockgateway

import (
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/jevprobe/probe/internal/luck"
)

// A Cache answers at once about a state that it has lately answered about.
type Cache struct {
	Time Duration `json:"time,omitempty" range:"positive"` // of a hit; zero means a millisecond
	Span
}

const cachedStates = 10_000

func (f *Cache) arm(luck.Key) strike {
	states, _ := simplelru.NewLRU[uint64, struct{}](cachedStates, nil) // fails only for a size below 1
	return func(x *exchange, _ luck.Key) {
		state := xxhash.Sum64String(x.request.State.Canonical)
		if _, hit := states.Get(state); hit {
			x.fixed = f.Time.or(time.Millisecond)
			return
		}
		x.ended = append(x.ended, func(answered bool) {
			if answered {
				states.Add(state, struct{}{})
			}
		})
	}
}
