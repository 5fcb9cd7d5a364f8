package fold

import (
	"cmp"
	"strconv"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/internal/threshold"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// ManySaturated is the share of answers at exactly 1 from which rounding hides overconfidence.
const ManySaturated = 0.1

func (f *questionFolds) summary(s *summary.Summary) map[string]*summary.Quality {
	quality := map[string]*summary.Quality{}
	judged := map[*questionFold]bool{} // a pool has many keys
	for _, q := range f.byKey {
		if q.scoreFold != nil && q.stated >= stats.FewestCases {
			judged[q] = true
		}
	}
	named := float64(f.named) / float64(s.Calls.Total+s.UnsentCalls())
	for _, q := range f.byKey {
		if quality[q.Key] == nil {
			quality[q.Key] = q.summary(len(judged))
			quality[q.Key].Advice = q.advise(s, named)
		}
	}
	return quality
}

// summary describes one question, in a run that judges the calibration of so many.
func (q *questionFold) summary(judged int) *summary.Quality {
	none, unknown := figure.None(), figure.Of(stats.Unknown())
	r := &summary.Quality{
		Key: q.Key, Type: q.Type, Options: q.Options, Wording: q.Wording,
		Pooled: q.pooled, Answered: q.answered, Order: q.order,
		Calibrated: stats.CannotTell, Verdict: stats.Unscored, Excess: unknown,
		MAEInterval: unknown.Interval, ECEInterval: unknown.Interval,
		Accuracy: none, Baseline: none, Brier: none, LogLoss: none, MAE: none,
		AccuracyInterval: unknown.Interval, BrierInterval: unknown.Interval, LogLossInterval: unknown.Interval,
		ECE: none, ECEFloor: none, ECELimit: none, ECEExcess: none, Confidence: none,
		Temperature: none, Saturated: none,
		FirstTry: unknown, Retried: unknown, Bins: []summary.Bin{}, Confusion: []summary.Confusion{},
		Worst: []summary.Mistake{}, WithinOne: unknown, ByOption: []summary.Option{},
	}
	if q.scoreFold == nil {
		return r
	}
	r.Verdict = stats.Unstated
	q.describeAccuracy(r)
	q.describeErrors(r)
	r.ByOption = q.options.Options(q.Options)
	stated := q.top.From(0)
	if stated.N > 0 {
		q.describeScores(r, stated.Effective())
		q.describeCalibration(r, stated, judged)
		q.describeTemperature(r, stated)
	}
	return r
}

func (q *questionFold) describeAccuracy(r *summary.Quality) {
	r.Scored, r.Cases, r.Wrong = q.right.N, q.cases, q.right.N-q.right.Hits
	r.Accuracy, r.AccuracyInterval = apart(q.right.Estimate())
	if q.Type == jev.Score {
		r.WithinOne = figure.Of(q.near.Estimate())
	}
	among := func(t stats.Tally) figure.Estimate {
		return figure.Of(t.EstimateAs(min(float64(t.N), q.right.Effective())))
	}
	r.FirstTry, r.Retried = among(q.firstTry), among(q.retried)
	r.RetriesShift = r.FirstTry.Low > r.Retried.High || r.Retried.Low > r.FirstTry.High
}

func (q *questionFold) describeScores(r *summary.Quality, cases float64) {
	r.Ties, r.Zeros = q.ties, q.zeros
	worstBrier := 1.0
	if q.Type == jev.Choice {
		worstBrier = 2
	}
	r.Brier, r.BrierInterval = apart(q.brier.Loss(cases, worstBrier))
	r.LogLoss, r.LogLossInterval = apart(q.logLoss.Loss(cases, stats.LogLoss(0)))
	if q.Type == jev.Score {
		r.MAE, r.MAEInterval = apart(q.distance.Loss(cases, float64(len(q.Options)-1)))
	}
}

func (q *questionFold) describeCalibration(r *summary.Quality, stated stats.Bin, judged int) {
	binned := &q.top
	if q.truth != nil {
		binned = q.truth
	}
	c := binned.Calibrate(&q.top, q.stated, judged)
	r.ECE, r.ECEInterval = apart(c.ECE)
	r.ECEFloor = figure.Figure(c.Floor)
	r.ECELimit = figure.Figure(c.Limit)
	r.Excess = figure.Of(c.Excess)
	r.ECEExcess = figure.Figure(c.Excess.Value)
	r.Confidence = figure.Figure(stated.Stated)
	r.Calibrated, r.Verdict, r.CasesNeeded = c.Verdict, c.Standing, c.Needed

	for i := range stats.Bins {
		b := binned.Bin(i)
		r.Bins = append(r.Bins, summary.Bin{
			From: float64(i) / stats.Bins, To: float64(i+1) / stats.Bins, Count: b.N,
			Stated: figure.Figure(b.Stated), Observed: figure.Of(b.Estimate()),
		})
	}
}

func (q *questionFold) describeTemperature(r *summary.Quality, stated stats.Bin) {
	r.Saturated = figure.Ratio(q.top.From(100).N, stated.N)
	t, hidden := figure.Figure(q.temperature.Temperature()), r.Saturated >= ManySaturated
	// With no wrong answer, colder is always likelier. And every temperature is at least the least.
	if stated.Hits == stated.N || !t.Known() || hidden && t == stats.MinTemperature {
		return
	}
	r.Temperature, r.TemperatureAtLeast = t, hidden || t == stats.MaxTemperature
}

func (q *questionFold) describeErrors(r *summary.Quality) {
	var commonest int64
	for label, picks := range q.confusion {
		var labelled int64
		for pick, count := range picks {
			if count > 0 {
				labelled += count
				r.Confusion = append(r.Confusion, summary.Confusion{Label: label, Pick: pick, Count: count})
			}
		}
		if labelled > commonest {
			commonest, r.BaselineLabel = labelled, q.Options[label]
		}
	}
	r.Baseline = figure.Ratio(commonest, r.Scored)
	for _, m := range q.mistakes {
		name := cmp.Or(m.id, "#"+strconv.FormatInt(m.number, 10))
		r.Worst = append(r.Worst, summary.Mistake{Case: name, Label: q.Options[m.label], Pick: q.Options[m.pick],
			Probability: figure.Figure(m.probability), Number: m.number})
	}
}

// advise gives the question's thresholds. Of all the calls that were due, the share named says what it asked.
// The others were dropped, unfinished or recorded without their questions, and count against every question alike.
func (q *questionFold) advise(s *summary.Summary, named float64) threshold.Advice {
	if q.scoreFold == nil || q.top.From(0).N == 0 {
		return threshold.Advice{}
	}
	cases := q.acting
	cases.Question, cases.MadeUp = q.Key, s.MadeUp
	cases.Answered = named * float64(q.right.N) / float64(q.right.N+q.unanswered)
	return cases.Advise(s.Run.MaxError)
}
