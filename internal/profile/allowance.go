package profile

import (
	"fmt"
	"math"
	"slices"
)

// A LimitKind is how a rate limit counts.
type LimitKind string

// The kinds of limit.
const (
	Bucket  LimitKind = "bucket"  // the allowance comes back evenly; the default
	Paced   LimitKind = "paced"   // a bucket that makes what it admits wait its turn
	Sliding LimitKind = "sliding" // what was spent comes back a period later
	Fixed   LimitKind = "fixed"   // all of it comes back by the clock, once a period
	Renewed LimitKind = "renewed" // all of it comes back a period after the first request that used it
)

func (k *LimitKind) check() error {
	kinds := []LimitKind{Bucket, Paced, Sliding, Fixed, Renewed}
	if !slices.Contains(kinds, *k) {
		return fmt.Errorf("the kind is %.40q; want one of %v", *k, kinds)
	}
	return nil
}

// An Allowance is the state of one limit. Times are in seconds, and never go back.
type Allowance struct {
	Kind   LimitKind
	Size   float64 // zero is no limit
	Period float64
	Phase  float64 // an instant at which a Fixed one comes back

	spent, at float64 // at is when spent was last brought up to date or, in a window, when that ends
	recent    []spending
}

type spending struct{ at, amount float64 }

// Wait is how long until amount fits, or 0 if it does now. An amount above the size fits an unused allowance.
func (a *Allowance) Wait(now, amount float64) float64 {
	if a.Size == 0 {
		return 0
	}
	a.recover(now)
	const roundingError = 1e-9
	excess := a.spent + min(amount, a.Size) - a.Size*(1+roundingError)
	if excess <= 0 {
		return 0
	}
	switch a.Kind {
	case Fixed, Renewed:
		return a.at - now
	case Sliding:
		i := 0
		for ; excess > a.recent[i].amount && i+1 < len(a.recent); i++ {
			excess -= a.recent[i].amount
		}
		return a.recent[i].at + a.Period - now
	}
	return excess * a.Period / a.Size
}

func (a *Allowance) recover(now float64) {
	switch a.Kind {
	case Fixed:
		if now >= a.at {
			a.spent, a.at = 0, a.Phase+a.Period*(math.Floor((now-a.Phase)/a.Period)+1)
		}
	case Renewed:
		if now >= a.at {
			a.spent, a.at = 0, now+a.Period
		}
	case Sliding:
		for len(a.recent) > 0 && a.recent[0].at+a.Period <= now {
			a.spent, a.recent = a.spent-a.recent[0].amount, a.recent[1:]
		}
	default:
		a.spent, a.at = max(0, a.spent-(now-a.at)*a.Size/a.Period), now
	}
}

// Spend takes an amount that Wait has just found room for. It returns how long a Paced limit holds it back.
func (a *Allowance) Spend(now, amount float64) (held float64) {
	switch {
	case a.Size == 0:
		return 0
	case a.Kind == Sliding:
		a.recent = append(a.recent, spending{now, amount})
	case a.Kind == Paced:
		held = a.spent * a.Period / a.Size
	}
	a.spent += amount
	return held
}
