package capture

import (
	"hash/maphash"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
)

// The clients whose retries are known, by their presets.
const (
	aiSDK       = "ai-sdk"
	typeSafeSDK = "typesafe-sdk"
	otherClient = ""
)

const (
	// A timer may fire this much early, by a stale clock, and this much late, in a busy process.
	early, late = 100 * time.Millisecond, 2 * time.Second
	// patience is how long after a failure an unknown client's repeat counts as a retry, at the least.
	patience = 10 * time.Second
)

func clientOf(h http.Header) string {
	switch {
	case h["X-Typesafe-Sdk"] != nil:
		return typeSafeSDK
	case strings.HasPrefix(h.Get("User-Agent"), "ai/"):
		return aiSDK
	}
	return otherClient
}

// retries holds the calls whose last attempt failed, for as long as their client may try again.
type retries struct {
	seed    maphash.Seed
	waiting map[uint64][]*call // by their bytes, oldest first
	count   int
	most    map[string]int // attempts that each client has been seen to make for a call
}

func newRetries() retries {
	return retries{seed: maphash.MakeSeed(), waiting: map[uint64][]*call{}, most: map[string]int{}}
}

// identify is equal for the attempts of one call.
func (r *retries) identify(x *exchange) uint64 {
	type identity struct {
		body        uint64
		path, model string
	}
	return maphash.Comparable(r.seed,
		identity{maphash.Bytes(r.seed, x.body), x.request.URL.Path, x.request.Header.Get("Ai-Model-Id")})
}

// expect notes that c has just failed, and gives the last instant for its retry. It reports false if none can come.
func (r *retries) expect(c *call, reply gateway.Reply) (time.Duration, bool) {
	if reply.Fault == gateway.Abandoned && c.client != aiSDK || reply.Fault != "" && reply.Status == 0 {
		reply.Fault = gateway.Broken // as the application met it, or its own timeout
	}
	rules := c.client
	if rules == otherClient {
		rules = aiSDK // whose statuses are those that anyone would retry
	}
	wait, again := dispatch.Wait(rules, c.Attempts, &reply)
	if !again {
		return 0, false
	}
	c.earliest = c.End
	switch c.client {
	case aiSDK:
		c.earliest += wait - early
	case otherClient:
		wait = max(patience, 3*c.lastWait, min(reply.RetryAfter, time.Minute))
	}
	r.waiting[c.identity] = append(r.waiting[c.identity], c)
	r.count++
	return c.End + wait + late, true
}

// find gives the call that an attempt is a retry of, or nil. With strict, that must be of the same group.
func (r *retries) find(x *exchange, identity, group uint64, strict bool) (found *call) {
	candidates := r.waiting[identity]
	if len(candidates) == 0 {
		return nil
	}
	client := clientOf(x.request.Header)
	if client == typeSafeSDK && x.request.Header["X-Typesafe-Retry-Count"] == nil {
		return nil
	}
	for _, c := range candidates {
		if c.client != client || c.earliest > x.start {
			continue
		}
		if c.group == group {
			return c
		}
		if found == nil && !strict && client != otherClient {
			found = c
		}
	}
	return found
}

func (r *retries) remove(c *call) {
	rest := slices.DeleteFunc(r.waiting[c.identity], func(other *call) bool { return other == c })
	r.waiting[c.identity] = rest
	if len(rest) == 0 {
		delete(r.waiting, c.identity)
	}
	r.count--
}

// spent reports whether a call has made as many attempts as its client was ever seen to.
func (r *retries) spent(c *call) bool { return c.Attempts >= r.most[c.client] }
