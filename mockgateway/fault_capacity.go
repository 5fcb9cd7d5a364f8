package mockgateway

import (
	"container/list"

	"github.com/jevprobe/probe/internal/luck"
)

// Capacity works on only so many attempts at once. Others wait their turn,
// and are refused when the queue is full.
type Capacity struct {
	Slots  int    `json:"slots" range:"positive"`
	Queue  int    `json:"queue"`
	Status Status `json:"status,omitempty"`
	Span
}

func (f *Capacity) arm(luck.Key) strike {
	q, refusal := &queue{free: f.Slots}, f.Status.refusal()
	admitted := 0
	release := func(bool) { admitted-- }
	return func(x *exchange, _ luck.Key) {
		switch {
		case x.queue != nil: // where the spans of two limits overlap, the first holds
		case admitted >= f.Slots+f.Queue:
			x.refuse(refusal)
		default:
			admitted++
			x.queue, x.ended = q, append(x.ended, release)
		}
	}
}

type queue struct {
	free    int
	waiting list.List // of *exchange
}

func (q *queue) enter(x *exchange) {
	if q.free > 0 {
		q.free--
		q.serve(x)
		return
	}
	place := q.waiting.PushBack(x)
	x.ended = append(x.ended, func(bool) { q.waiting.Remove(place) })
}

func (q *queue) serve(x *exchange) {
	x.ended = append(x.ended, q.handOver)
	x.begin()
}

func (q *queue) handOver(bool) {
	if q.waiting.Len() == 0 {
		q.free++
		return
	}
	q.serve(q.waiting.Remove(q.waiting.Front()).(*exchange))
}
