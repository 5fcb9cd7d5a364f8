package stats

// A Verdict is what the evidence says of a claim. No sign of a fault is not a Yes.
type Verdict string

// The verdicts, as JSON has them.
const (
	Yes        Verdict = "yes"         // the interval rules the opposite out
	No         Verdict = "no"          // the interval rules the claim out
	CannotTell Verdict = "cannot tell" // it rules out neither, or there is none
)

// Below judges the claim that the true value is under limit.
func (e Bounded) Below(limit float64) Verdict {
	return Decide(e.High < limit, e.Low >= limit)
}

// Above judges the claim that the true value is over limit.
func (e Bounded) Above(limit float64) Verdict {
	return Decide(e.Low > limit, e.High <= limit)
}

// Within judges the claim that the true value is less than margin from 0.
func (e Bounded) Within(margin float64) Verdict {
	return All(e.Above(-margin), e.Below(margin))
}

// Decide is the verdict on a claim that the evidence may prove or refute.
func Decide(proved, refuted bool) Verdict {
	switch {
	case refuted:
		return No
	case proved:
		return Yes
	}
	return CannotTell
}

// All judges the claim that every one of some claims holds.
func All(verdicts ...Verdict) Verdict {
	proved, refuted := true, false
	for _, v := range verdicts {
		proved, refuted = proved && v == Yes, refuted || v == No
	}
	return Decide(proved, refuted)
}
