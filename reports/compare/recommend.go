package compare

import (
	"cmp"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/measured"
)

// usable reports whether a variant could be recommended at all.
func (o *Outcome) usable() bool {
	return o.Meets && o.Change(success.Name).Value > 0 && o.Verdict != Changed
}

// window orders variants by their batch window, with batching off first.
func (v *Variant) window() time.Duration {
	client := v.Summary.Run.Client
	if client.Batching {
		return client.Window
	}
	return -1
}

func (v *Variant) cost() float64 { return float64(v.Cost().Value) }

// beaten reports whether a variant is worse than some rival, other than in metrics against one whose gain
// has not held. It stops at the first, which spares judging most pairs.
func (c *Comparison) beaten(v *Variant, field []*Variant, unheld *Variant) bool {
	return slices.ContainsFunc(field, func(rival *Variant) bool {
		if rival == v {
			return false
		}
		o := c.verdict(rival, v)
		return o.Verdict == Worse && (rival != unheld || o.DecidedBy != onMetrics)
	})
}

// wins counts the rivals that a variant beats on success or answers.
func (c *Comparison) wins(v *Variant, field []*Variant) (n int) {
	for _, rival := range field {
		if rival != v && c.verdict(rival, v).Verdict == Better && c.verdict(rival, v).DecidedBy != onMetrics {
			n++
		}
	}
	return n
}

// choose takes the variants that are worse than no other, and of those the ones that beat the most on success
// or answers. Cost breaks the tie, then the window, and only then their order.
// It is nil if each is worse than some other.
func (c *Comparison) choose(all []*Variant) *Variant {
	field := slices.DeleteFunc(slices.Clone(all), func(v *Variant) bool { return c.beaten(v, all, nil) })
	if len(field) == 0 {
		return nil
	}
	most := 0
	for _, v := range field {
		most = max(most, c.wins(v, all))
	}
	field = slices.DeleteFunc(field, func(v *Variant) bool { return c.wins(v, all) < most })
	first := field[0]
	cheapest := slices.MinFunc(field, func(a, b *Variant) int { return cmp.Compare(a.cost(), b.cost()) })
	field = slices.DeleteFunc(field, func(v *Variant) bool { return v.cost() > cheapest.cost()*(1+margin) })
	chosen := slices.MinFunc(field, func(a, b *Variant) int { return cmp.Compare(a.window(), b.window()) })
	// A saving is no reason to take other questions or another model, whose answers may be worse.
	o := c.verdict(first, chosen)
	if !o.sameAsking && o.answers == Inconclusive {
		return first
	}
	return chosen
}

func (c *Comparison) recommend() {
	base := c.Variants[0]
	field := c.where((*Variant).usable)
	c.winner = c.choose(field)
	switch {
	case c.winner == nil:
		c.Unmet = len(field) == 0 && len(base.Summary.Gates) > 0
	case c.winner == base || !c.gainsFromFreshSeeds():
		c.Recommended = &c.winner.Name
	case min(base.arm.Fresh.Rounds(), c.winner.arm.Fresh.Rounds()) < c.Rounds:
		c.Unconfirmed = c.winner.Index
	case c.confirm():
		c.Recommended = &c.winner.Name
	case !base.usable():
		c.Unmet = len(base.Summary.Gates) > 0
	case !c.beaten(base, field, c.winner):
		c.Recommended = &base.Name
	}
}

// gainsFromFreshSeeds is false where more rounds would only ask the same cases again.
func (c *Comparison) gainsFromFreshSeeds() bool {
	sameCases := c.winner.DecidedBy == onAnswers && !c.winner.arm.Rounds.Endless()
	return !c.evidence.OnePass && !sameCases
}

// confirm judges the fresh rounds, and reports whether the reason to take the winner held.
func (c *Comparison) confirm() bool {
	base, alone := c.Variants[0], c.rules
	alone.rivals = 1
	o := newPairing(alone, &base.arm.Fresh, &c.winner.arm.Fresh).outcome(c.winner.arm.Gates)
	cost := o.Cost().Verdict
	saves := cost == Better || cost == Equivalent && c.winner.window() < base.window()
	gains := o.Verdict == Better || o.Verdict != Worse && saves
	c.Confirmation = &Confirmation{Name: c.winner.Name, Outcome: o, Held: o.usable() && (gains || !base.usable())}
	return c.Confirmation.Held
}

// weighGaps withdraws advice that rests on an extrapolation. A variant that lost under more load than was
// measured is no such case: whatever limit the profile lacks would only make it lose by more.
func (c *Comparison) weighGaps() {
	for _, v := range c.Variants {
		gaps := v.Summary.Gaps
		beaten := c.winner != nil && v != c.winner && (c.Recommended == nil || *c.Recommended != v.Name)
		if !beaten || !gaps.OnlyHeavier {
			c.Gaps = measured.Merge(c.Gaps, gaps)
		}
		if gaps.Unfounded && len(v.Summary.Gates) > 0 {
			v.Meets = false
		}
	}
	if !c.Unfounded {
		return
	}
	c.Unmet = len(c.Variants[0].Summary.Gates) > 0
	c.Recommended, c.Confirmation, c.Unconfirmed, c.winner = nil, nil, 0, nil
	for _, v := range c.Variants {
		if v.Verdict != Baseline {
			v.Verdict, v.DecidedBy = Inconclusive, ""
		}
	}
}
