package compare

import (
	"cmp"
	"slices"
	"time"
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

// A standing is how a variant fares against every other that is usable.
type standing struct {
	losesTo []*Variant
	harmed  bool // one of those beats it on success or answers
	wins    int  // on success or answers
}

// losesOnlyOnMetricsTo reports whether nothing but a winner's gain, which has not held, stood against a variant.
func (s standing) losesOnlyOnMetricsTo(winner *Variant) bool {
	return !s.harmed && !slices.ContainsFunc(s.losesTo, func(v *Variant) bool { return v != winner })
}

func (c *Comparison) standings(field []*Variant) map[*Variant]standing {
	all := map[*Variant]standing{}
	for _, v := range field {
		var s standing
		for _, rival := range field {
			if rival == v {
				continue
			}
			o := c.verdict(rival, v)
			if o.Verdict == Worse {
				s.losesTo = append(s.losesTo, rival)
			}
			s.harmed = s.harmed || o.Verdict == Worse && o.DecidedBy != onMetrics
			if o.Verdict == Better && o.DecidedBy != onMetrics {
				s.wins++
			}
		}
		all[v] = s
	}
	return all
}

// choose takes the variants that are worse than no other, and of those the ones that beat the most on success
// or answers. Cost breaks the tie, then the window, and only then their order.
// It is nil if each is worse than some other.
func (c *Comparison) choose(field []*Variant, standings map[*Variant]standing) *Variant {
	field = slices.DeleteFunc(slices.Clone(field), func(v *Variant) bool { return standings[v].losesTo != nil })
	if len(field) == 0 {
		return nil
	}
	most := slices.MaxFunc(field, func(a, b *Variant) int { return cmp.Compare(standings[a].wins, standings[b].wins) })
	field = slices.DeleteFunc(field, func(v *Variant) bool { return standings[v].wins < standings[most].wins })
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
	field := slices.DeleteFunc(slices.Clone(c.Variants), func(v *Variant) bool { return !v.usable() })
	standings := c.standings(field)
	c.winner = c.choose(field, standings)
	switch {
	case c.winner == nil:
		c.Unmet = len(field) == 0 && len(base.Summary.Gates) > 0
	case c.winner == base || !c.gainsFromFreshSeeds():
		c.Recommended = &c.winner.Name
	case min(base.arm.Fresh.Rounds(), c.winner.arm.Fresh.Rounds()) < c.Rounds:
		c.Unconfirmed = slices.Index(c.evidence.Arms, c.winner.arm)
	case c.confirm():
		c.Recommended = &c.winner.Name
	case !base.usable():
		c.Unmet = len(base.Summary.Gates) > 0
	case standings[base].losesOnlyOnMetricsTo(c.winner):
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
