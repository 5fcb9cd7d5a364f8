package testservers

import (
	"slices"
	"time"
)

// A Limit answers 429 beyond Count requests in Per.
type Limit struct {
	Count      int
	Per        time.Duration
	Fixed      bool // it counts in windows of the clock, and not in any stretch of that length
	Burst      int  // if set, it is a token bucket that holds so many
	OfTokens   bool // it counts input tokens
	RetryAfter int  // the seconds that each 429 asks for
}

type limiter struct {
	Limit
	offset   time.Duration // of its windows
	admitted []admission
	due      time.Duration // when the bucket will be full again
}

type admission struct {
	at     time.Duration
	amount int
}

func (l *limiter) admit(now time.Duration, tokens int) bool {
	amount := 1
	if l.OfTokens {
		amount = tokens
	}
	if l.Count == 0 {
		return true
	}
	if l.Burst > 0 {
		each := l.Per / time.Duration(l.Count)
		due := max(l.due, now) + time.Duration(amount)*each
		if due-now > time.Duration(l.Burst)*each {
			return false
		}
		l.due = due
		return true
	}
	l.admitted = slices.DeleteFunc(l.admitted, func(a admission) bool {
		if l.Fixed {
			return (a.at+l.offset)/l.Per != (now+l.offset)/l.Per
		}
		return now-a.at >= l.Per
	})
	used := amount
	for _, a := range l.admitted {
		used += a.amount
	}
	if used <= l.Count {
		l.admitted = append(l.admitted, admission{now, amount})
	}
	return used <= l.Count
}
