package server

import (
	"maps"
	"strconv"

	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/mockgateway/internal/model"
)

// Counts are what a Server has served.
type Counts struct {
	Connections int64 `json:"connections"`
	// Attempts are the requests on the wires: those in flight, and those in ByOutcome.
	Attempts int64 `json:"attempts"`
	InFlight int64 `json:"in_flight"`
	// ByOutcome is keyed by status, or by "reset", "cut_off", "not_json" or, if the client hung up, "abandoned".
	ByOutcome map[string]int64 `json:"by_outcome"`
	ByWire    map[string]int64 `json:"by_wire"`
	// Questions and InputTokens are those of the attempts that got a 200.
	Questions   int64 `json:"questions"`
	InputTokens int64 `json:"input_tokens"`
}

const (
	answered  = "200"
	abandoned = "abandoned"
)

// Counts returns a snapshot. An attempt's outcome is in it before the client has the reply.
func (s *Server) Counts() Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	counts := s.counts
	counts.ByOutcome, counts.ByWire = maps.Clone(counts.ByOutcome), maps.Clone(counts.ByWire)
	return counts
}

func (s *Server) countArrival(w *wire.Wire) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts.Attempts++
	s.counts.InFlight++
	s.counts.ByWire[w.Name]++
}

func (s *Server) countOutcome(outcome string, x *model.Exchange) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts.InFlight--
	s.counts.ByOutcome[outcome]++
	if outcome == answered {
		s.counts.Questions += int64(len(x.Request.Questions))
		s.counts.InputTokens += int64(x.Reply.Usage.Input)
	}
}

func outcomeOf(status int, d model.Damage) string {
	if d != "" {
		return string(d)
	}
	if status == 200 {
		return answered // without an allocation
	}
	return strconv.Itoa(status)
}
