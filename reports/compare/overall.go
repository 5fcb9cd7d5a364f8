package compare

// overall sets the labelled cases that got better against those that got worse, over all questions.
// It finds a change that is spread too thinly for any one question to show.
type overall struct {
	// Verdict is better, worse or inconclusive. Only the questions, each by its margin, can show equivalence.
	Verdict Judgement `json:"verdict"`
	Cases   int       `json:"cases"`
	Better  int       `json:"better"`
	Worse   int       `json:"worse"`
}

// overall is nil where it has nothing to add: with one question, or where each one's accuracy is settled.
func (p *pairing) overall(answers map[string]*Answers) *overall {
	open := false
	for _, a := range answers {
		open = open || a.accuracy.Verdict == Inconclusive
	}
	if len(answers) < 2 || !open {
		return nil
	}
	flips, net := p.cases.Overall(p.overallTests())
	o := &overall{Verdict: Inconclusive, Cases: int(flips.Pairs), Better: int(flips.Up), Worse: int(flips.Down)}
	verdict := judge(flips.Estimate(), shareMargin, 0, true)
	if verdict == Better && net > dust || verdict == Worse && net < -dust {
		o.Verdict = verdict
	}
	return o
}

func (o *overall) differs() bool { return o != nil && o.Verdict != Inconclusive }
