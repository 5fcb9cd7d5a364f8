package compare

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// window orders variants by their batch window, with batching off first.
func (v *Variant) window() time.Duration {
	if client := v.Summary.Run.Client; client.Batching {
		return client.Window
	}
	return -1
}

func (v *Variant) cost() float64 { return float64(v.Cost().Value) }

// rank orders two variants by the metrics that are judged, the better first.
// Where failures have made one infinite, success decides.
func (c *Comparison) rank(a, b *Variant) int {
	var sum float64
	for _, m := range c.by {
		x, y := float64(a.Change(m.Name).Value), float64(b.Change(m.Name).Value)
		if math.IsInf(x, 1) || math.IsInf(y, 1) {
			if order := cmp.Compare(b.Change(success.Name).Value, a.Change(success.Name).Value); order != 0 {
				return order
			}
		}
		if m.HigherIsBetter {
			x, y = y, x
		}
		if gap := (x - y) / (math.Abs(x) + math.Abs(y)); !math.IsNaN(gap) {
			sum += gap
		}
	}
	return cmp.Compare(sum, 0)
}

// choose takes, of the usable variants that are as fast as the fastest, the
// shortest window whose cost is within the margin of the cheapest.
func (c *Comparison) choose() *Variant {
	base := c.Variants[0]
	field := slices.DeleteFunc(slices.Clone(c.Variants), func(v *Variant) bool {
		return !v.usable() || v.Verdict == Worse && base.usable()
	})
	if len(field) == 0 {
		return nil
	}
	fastest := slices.MinFunc(field, c.rank)
	field = slices.DeleteFunc(field, func(v *Variant) bool {
		p := pairing{&fastest.arm.Rounds, &v.arm.Rounds, (len(c.Variants) - 1) * len(c.by)}
		return v != fastest && c.outcome(p, v.arm.Gates).Verdict == Worse
	})
	cheapest := slices.MinFunc(field, byCost).cost()
	field = slices.DeleteFunc(field, func(v *Variant) bool { return v.cost() > cheapest*(1+margin) })
	return slices.MinFunc(field, func(a, b *Variant) int { return cmp.Compare(a.window(), b.window()) })
}

func byCost(a, b *Variant) int { return cmp.Compare(a.cost(), b.cost()) }

func (c *Comparison) recommend() {
	base, winner := c.Variants[0], c.choose()
	if c.winner = winner; winner == nil {
		return
	}
	if winner == base {
		c.Recommended = &base.Name
		return
	}
	fresh := pairing{&base.arm.Fresh, &winner.arm.Fresh, len(c.by)}
	if min(len(fresh.base.rounds), len(fresh.other.rounds)) < c.Rounds {
		return
	}
	o := c.outcome(fresh, winner.arm.Gates)
	spend := o.Cost().Verdict
	gains := o.Verdict == Better || o.Verdict != Worse && spend == Better ||
		o.Verdict == Equivalent && spend == Equivalent && winner.window() < base.window()
	c.Confirmation = &Confirmation{Name: winner.Name, Outcome: o, Held: o.usable() && (gains || !base.usable())}
	if c.Confirmation.Held {
		c.Recommended = &winner.Name
	} else if base.usable() {
		c.Recommended = &base.Name
	}
}
