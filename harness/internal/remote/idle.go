package remote

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// What Node's fetch, and so every SDK, does with connections.
const (
	connectTime = 10 * time.Second
	usualIdle   = 4 * time.Second
	idleMargin  = 2 * time.Second // off the time that a server announces
	longestIdle = 10 * time.Minute
)

// untilUsed is how long a connection from Preconnect is kept.
const untilUsed time.Duration = math.MaxInt64

// keepFor is how long a connection may idle after a response with this Keep-Alive header.
func keepFor(keepAlive string) time.Duration {
	_, rest, found := strings.Cut(keepAlive, "timeout=")
	if !found {
		return usualIdle
	}
	rest, _, _ = strings.Cut(rest, ",")
	seconds, err := strconv.ParseUint(strings.TrimSpace(rest), 10, 32)
	if err != nil {
		return usualIdle
	}
	return min(time.Duration(seconds)*time.Second-idleMargin, longestIdle)
}
