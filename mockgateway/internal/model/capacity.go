package model

import (
	"container/list"
	"time"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/profile"
)

func limitCapacity(f *profile.Capacity) effect {
	if f.CountsAfter > 0 {
		return countLate(f)
	}
	q, refusal := &queue{free: f.Slots, worksOn: f.WorksOn}, refusalOf(f.Status)
	admitted := 0
	release := func(bool) { admitted-- }
	return func(x *Exchange, _ luck.Key) {
		switch {
		case x.queue != nil: // where the schedules of two limits overlap, the first holds
		case x.stall > 0: // an earlier fault made it hang on its way there
		case admitted >= f.Slots+f.Queue:
			x.refuse(refusal)
		default:
			admitted++
			x.queue, x.ended = q, append(x.ended, release)
		}
	}
}

func countLate(f *profile.Capacity) effect {
	counted := 0
	return func(x *Exchange, _ luck.Key) {
		if counted >= f.Slots+f.Queue {
			x.refuse(refusalOf(f.Status))
			return
		}
		timer := x.model.loop.After(time.Duration(f.CountsAfter), func() {
			counted++
			x.ended = append(x.ended, func(bool) { counted-- })
		})
		x.ended = append(x.ended, func(bool) { timer.Stop() })
	}
}

type queue struct {
	free    int
	worksOn bool
	waiting list.List // of *Exchange
}

func (q *queue) enter(x *Exchange) {
	if q.free > 0 {
		q.free--
		q.serve(x)
		return
	}
	place := q.waiting.PushBack(x)
	x.ended = append(x.ended, func(bool) { q.waiting.Remove(place) })
}

func (q *queue) serve(x *Exchange) {
	x.ended = append(x.ended, q.handOver)
	x.begin()
}

func (q *queue) handOver(bool) {
	if q.waiting.Len() == 0 {
		q.free++
		return
	}
	q.serve(q.waiting.Remove(q.waiting.Front()).(*Exchange))
}
