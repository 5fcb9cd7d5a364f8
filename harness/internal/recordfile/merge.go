package recordfile

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/jevprobe/probe/record"
)

// merge gives sink the readers' events in order of time, and an End only if all have one.
func merge(sink record.Sink, run *record.Run, readers []*Reader) error {
	var heads []*head // soonest first
	for _, r := range readers {
		// Each starts with no event, at a time before any.
		heads = append(heads, &head{reader: r, delay: lag(run, r.Run), at: -1})
	}
	end, ended := record.End{}, 0
	for len(heads) > 0 {
		h := heads[0]
		e := h.event.End
		if e != nil {
			end = record.End{
				At: max(end.At, e.At), Stop: cmp.Or(end.Stop, e.Stop), Message: cmp.Or(end.Message, e.Message),
				Held: end.Held + e.Held, Paused: max(end.Paused, e.Paused), Other: e.Other, Missed: e.Missed,
			}
			ended++
		} else if h.at >= 0 {
			sink.Add(h.event)
		}
		err := h.advance()
		if errors.Is(err, io.EOF) {
			heads = heads[1:]
			continue
		} else if err != nil {
			return err
		}
		place, _ := slices.BinarySearchFunc(heads[1:], h, (*head).compare)
		copy(heads, heads[1:place+1])
		heads[place] = h
	}
	if ended == len(readers) {
		sink.Add(record.Event{End: &end})
	}
	return nil
}

// A head is a shard's next event.
type head struct {
	reader *Reader
	delay  time.Duration
	event  record.Event
	at     time.Duration
}

func (h *head) compare(other *head) int {
	return cmp.Or(cmp.Compare(h.at, other.at), h.reader.Run.Shard.Index-other.reader.Run.Shard.Index)
}

// advance reads an event, puts it on the whole run's clock, and interleaves
// the shard's call and request numbers with the others'.
func (h *head) advance() (err error) {
	if h.event, err = h.reader.Next(); err != nil {
		return err
	}
	h.event.Delay(h.delay)
	index, count := int64(h.reader.Run.Shard.Index), int64(h.reader.Run.Shard.Processes())
	call := func(id *int64) { *id = *id*count + index }
	request := func(id *int64) { *id = max(0, (*id-1)*count+index+1) }
	e := h.event
	switch {
	case e.IterationStart != nil:
		h.at = e.IterationStart.Due
	case e.CallStart != nil:
		h.at = e.CallStart.Due
		call(&e.CallStart.ID)
	case e.Attempt != nil:
		h.at = e.Attempt.End
		request(&e.Attempt.Request)
		for i := range e.Attempt.Calls {
			call(&e.Attempt.Calls[i])
		}
	case e.Call != nil:
		h.at = e.Call.End
		call(&e.Call.ID)
		request(&e.Call.Request)
	case e.Node != nil:
		h.at = e.Node.End
	case e.Iteration != nil:
		h.at = e.Iteration.End
	default:
		h.at = e.End.At
	}
	if h.at < 0 { // the delay overflowed
		return h.reader.lines.Errorf("this shard's start, %s, is centuries after another's",
			h.reader.Run.Started.Format(time.DateOnly))
	}
	return nil
}
