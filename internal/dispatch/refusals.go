package dispatch

import (
	"net/http"
	"regexp"

	"github.com/jevprobe/probe/internal/gateway"
)

// refusals tells a refused key from refused requests. A firewall turns away some states and a gateway
// some moments, but a bad key gets nothing through. So the evidence is refusals with no answer between.
type refusals struct {
	answered bool // the key has worked
	inARow   int
	states   map[string]bool // of those: one blocked state may be asked about many times
	// suspect is the refusal that made the evidence enough. No attempt goes while those in flight may disprove it.
	suspect *gateway.Reply
}

// mostInARow is enough refusals on any number of states.
const mostInARow = 100

var aboutTheKey = regexp.MustCompile(`(?i)\bkey\b|authenticat|credential`)

func isRefusal(reply *gateway.Reply) bool {
	return reply.Status >= http.StatusUnauthorized && reply.Status <= http.StatusForbidden
}

// IsBlock reports whether a refusal is as a firewall's, and so says nothing of the key.
func IsBlock(reply *gateway.Reply) bool { return reply.Status == http.StatusForbidden && reply.NotJSON }

func (f *refusals) see(r *request, reply *gateway.Reply) {
	if reply.Status/100 == 2 {
		*f = refusals{answered: true}
	}
	if !isRefusal(reply) || f.suspect != nil {
		return
	}
	f.inARow++
	if f.inARow == 1 {
		f.states = map[string]bool{}
	}
	f.states[r.State.Canonical] = true
	if f.enough(reply) {
		f.suspect = reply
	}
}

// total reports whether nothing seems to get through.
func (f *refusals) total() bool { return f.suspect != nil || f.inARow > 0 && !f.answered }

func (f *refusals) enough(reply *gateway.Reply) bool {
	passing := reply.HasRetryAfter
	// A firewall's page may quote the state, and any word in it.
	namesKey := !reply.NotJSON && aboutTheKey.MatchString(reply.Message)
	ofAccount := !passing && (reply.Status != http.StatusForbidden || namesKey)
	switch {
	case ofAccount:
		return !f.answered || f.inARow >= 3
	case f.inARow >= mostInARow:
		return true
	case f.answered || passing:
		return len(f.states) >= 20
	}
	return len(f.states) >= 5
}
