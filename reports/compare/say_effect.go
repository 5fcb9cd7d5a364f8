package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
)

// moves lists the differences that matter in the order in which they are judged, as "12% lower p50 (310 ms to 273 ms)".
func (c *Comparison) moves(o *Outcome) (gains, losses []string) {
	add := func(change Change, phrase string) {
		switch change.Verdict {
		case Better:
			gains = append(gains, phrase)
		case Worse:
			losses = append(losses, phrase)
		}
	}
	s := o.Change(success.Name)
	if s.Verdict == Equivalent && s.Change.High < -successMargin {
		losses = append(losses, s.phrase()) // a requirement allows it, but it is still a price
	} else {
		add(s, s.phrase())
	}
	if o.onlyOverall() {
		add(Change{Verdict: o.Overall.Verdict},
			fmt.Sprintf("%s answers over all questions together (%s)", o.Overall.Verdict, o.Overall.counts()))
	}
	for _, question := range c.rules.questions {
		a := o.Answers[question]
		add(a.accuracy, a.phrase(question))
		if a.brier.Verdict != a.accuracy.Verdict {
			add(a.brier, fmt.Sprintf("a %s Brier score on %s (%s)", a.brier.direction(), question, a.brier.fromTo()))
		}
	}
	for _, change := range o.Changes {
		named := slices.Contains(c.By, change.Metric)
		switch {
		case change.Metric == success.Name || slices.Contains([]string{"accuracy", "brier"}, scoreName(change.Metric)):
		case change.Metric == wait.Name && !named && change.Verdict == Worse:
			add(change, change.size()+" more batch wait a call")
		case named || change.Metric != batch.Name && change.Metric != wait.Name:
			add(change, change.phrase())
		}
	}
	return gains, losses
}

// onlyOverall reports whether the questions together show a difference in accuracy that none shows alone.
func (o *Outcome) onlyOverall() bool {
	alone := func(a *Answers) bool { return a.accuracy.Verdict == o.Overall.Verdict }
	return o.Overall.differs() && !slices.ContainsFunc(slices.Collect(maps.Values(o.Answers)), alone)
}

func (o *overall) counts() string {
	return fmt.Sprintf("%s of %s worse, %s better", count(o.Worse), present.Counted(o.Cases, "case"), count(o.Better))
}

// unsureOverall gives the count of cases where more got worse than better, though it may be luck.
func unsureOverall(o *overall) string {
	if o == nil || o.Worse <= o.Better {
		return ""
	}
	return fmt.Sprintf("Over all questions it has %s, which may be chance.", o.counts())
}

func (a *Answers) phrase(question string) string {
	return fmt.Sprintf("%s %s accuracy on %s (%s; %s broken, %d fixed)", a.accuracy.size(), a.accuracy.direction(),
		question, a.accuracy.fromTo(), present.Counted(len(a.Broken), "case"), len(a.Fixed))
}

const noGain = "it shows no clear gain."

// effect says what a variant gains, or else so much, to follow its name or a comma, and then what it loses.
func (c *Comparison) effect(o *Outcome, otherwise string) string {
	gains, losses := c.moves(o)
	return present.Join(cmp.Or(inPairs("it has", gains), otherwise), inPairs("In return it has", losses))
}

// inPairs words differences two to a sentence, or one if they are long. Past the first six, it only counts them.
func inPairs(opening string, moves []string) (text string) {
	const most, short = 6, 90
	left := moves[:min(len(moves), most)]
	for len(left) > 0 {
		n := min(len(left), 2)
		if len(present.List(left[:n])) > short {
			n = 1
		}
		text, opening, left = present.Join(text, opening+" "+present.List(left[:n])+"."), "It also has", left[n:]
	}
	return present.Join(text, when(len(moves) > most, "The tables have %d more.", len(moves)-most))
}

// harm says why a variant is worse or changed, in a sentence that follows its name, and any more.
func (c *Comparison) harm(v *Variant) (first, more string) {
	if v.Verdict == Changed {
		return fmt.Sprintf("changes the answers by more than asking twice does (%s).", v.unlabelled.flips()),
			present.Join("Labels would show whether they are worse.", when(v.unlabelled.lacksNoise(),
				"The noise was taken to be at most %v: to measure it, run both sides with %s at twice the cases.",
				mostNoise, setting.Iterations))
	}
	gains, losses := c.moves(&v.Outcome)
	return "has " + losses[0] + ".", present.Join(inPairs("It also has", losses[1:]),
		inPairs("That outweighs", gains[:min(len(gains), 2)]), allowedGain(&v.Outcome))
}

// allowedGain names a rise in success that did not count, because a requirement allows the lower figure.
func allowedGain(o *Outcome) string {
	s := o.Change(success.Name)
	return when(s.Verdict != Better && s.Change.Low > successMargin,
		"Its %s does not count, because %s allows that many failures.", s.phrase(), setting.Require)
}

// unsureLoss names a fall in success that is beyond its margin, though it may be luck.
func unsureLoss(o *Outcome) string {
	c := o.Change(success.Name)
	return when(c.Verdict == Inconclusive && c.Change.Value < -successMargin,
		"Its success was lower (%s), which may be chance: longer rounds would tell.", c.fromTo())
}

func (d *Drift) flips() string {
	return fmt.Sprintf("%s of %s flipped", present.FormatCount(d.Flipped), present.Counted(d.Pairs, "decision"))
}
