package fold

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/jevprobe/probe/internal/confusion"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/internal/threshold"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

const (
	maxMistakes = 10
	// maxQuestions is the most that are scored one by one. Each takes some 15 KB, so more are pooled.
	maxQuestions = 10_000
)

type questionFolds struct {
	byKey   map[string]*questionFold
	misfits int64 // answers that do not fit the record's own questions
	named   int64 // calls whose questions are known
}

// A questionFold scores one question, or a pool of them.
type questionFold struct {
	record.Question
	order, pooled int
	answered      int64
	unanswered    int64 // calls that had a label for it, and gave no answer
	*scoreFold          // nil until an answer has a label
}

type scoreFold struct {
	repeats                  byState[uint32]
	cases                    int64
	right, firstTry, retried stats.Tally
	confusion                [][]int64   // by label and pick; a row is made when it is needed
	near                     stats.Tally // a score's picks that are within one level
	options                  confusion.Counts
	acting                   threshold.Cases

	// These leave out answers that have no probabilities.
	stated, ties, zeros      int64 // stated counts the cases whose first answer had them
	mistakes                 []mistake
	brier, logLoss, distance stats.Mean
	top                      stats.Reliability  // the top probability against the pick being right
	truth                    *stats.Reliability // a boolean's P(true) against its label being true
	temperature              stats.TemperatureFit
}

type mistake struct {
	probability float64
	number      int64 // the input's, from 1
	id          string
	label, pick int
}

func (f *questionFolds) declare(questions []record.Question) {
	f.byKey = make(map[string]*questionFold, len(questions))
	pools := map[string]*questionFold{}
	for i, q := range questions {
		if len(questions) <= maxQuestions {
			f.byKey[q.Key] = &questionFold{Question: q, order: i}
			continue
		}
		name := fmt.Sprintf("%s_of_%d", q.Type, len(q.Options))
		if pools[name] == nil {
			pools[name] = &questionFold{Question: record.Question{Key: name, Type: q.Type, Options: q.Options},
				order: i}
		}
		f.byKey[q.Key] = pools[name]
		pools[name].pool(q)
	}
}

// pool takes one more question. Options whose names differ are named by position.
func (q *questionFold) pool(other record.Question) {
	q.pooled++
	if !slices.Equal(q.Options, other.Options) {
		q.Options = make([]string, len(other.Options))
		for i := range q.Options {
			q.Options[i] = "option " + strconv.Itoa(i+1)
		}
	}
}

func (f *questionFolds) add(c *record.Call) {
	f.named++
	for i := range c.Answers {
		a := &c.Answers[i]
		q, known := f.byKey[a.Question]
		probabilities := a.Probabilities
		if known && q.Type == jev.Boolean {
			probabilities = []float64{1 - a.Value, a.Value}
		}
		switch {
		case known && a.Label == jev.NoLabel:
			q.answered++
		case known && fits(a, probabilities, len(q.Options)):
			q.answered++
			q.score(c, a, probabilities)
		case a.Label != jev.NoLabel:
			f.misfits++
		}
	}
}

func fits(a *record.Answer, probabilities []float64, options int) bool {
	if uint(a.Label) >= uint(options) || uint(a.Pick) >= uint(options) {
		return false
	}
	if a.Confidence != nil && improbable(*a.Confidence) {
		return false
	}
	whole := len(probabilities) == options || len(probabilities) == 0
	return whole && !slices.ContainsFunc(probabilities, improbable)
}

func improbable(p float64) bool { return !(p >= 0 && p <= 1) }

func (q *questionFold) score(c *record.Call, a *record.Answer, probabilities []float64) {
	if q.scoreFold == nil {
		q.scoreFold = &scoreFold{
			confusion: make([][]int64, len(q.Options)), options: make(confusion.Counts, len(q.Options)),
			acting: threshold.Cases{Type: q.Type, Options: q.Options},
		}
		if q.Type == jev.Boolean {
			q.truth = new(stats.Reliability)
		}
	}
	before, right := q.countCase(cmp.Or(c.Item, c.State)), a.Pick == a.Label
	q.right.Add(right, before)
	q.near.Add(max(a.Pick-a.Label, a.Label-a.Pick) <= 1, before)
	q.options.Add(a.Label, a.Pick, before == 0)
	if before == 0 {
		q.addCase(a)
	}
	if c.Attempts > 1 {
		q.retried.Add(right, 0)
	} else {
		q.firstTry.Add(right, 0)
	}
	if q.confusion[a.Label] == nil {
		q.confusion[a.Label] = make([]int64, len(q.Options))
	}
	q.confusion[a.Label][a.Pick]++
	if len(probabilities) == 0 {
		return
	}
	q.scoreProbabilities(a, probabilities, before)
	if !right {
		number := cmp.Or(int64(c.Item), int64(c.State), c.Iteration+1)
		q.keep(mistake{probabilities[a.Pick], number, c.Case, a.Label, a.Pick})
	}
}

func (q *questionFold) scoreProbabilities(a *record.Answer, probabilities []float64, before int64) {
	picked, rival := probabilities[a.Pick], 0.0
	for i, p := range probabilities {
		if i != a.Pick && p > rival {
			rival = p
		}
	}
	q.top.Add(max(picked, rival), a.Pick == a.Label, before)
	q.temperature.Add(probabilities, a.Label)
	q.logLoss.Add(stats.LogLoss(probabilities[a.Label]))
	q.brier.Add(Brier(q.Type, probabilities, a.Label))
	switch q.Type {
	case jev.Boolean:
		q.truth.Add(a.Value, a.Label == 1, before)
	case jev.Score:
		q.distance.Add(math.Abs(a.Value - float64(a.Label)))
	}
	if before == 0 {
		q.stated++
	}
	if picked == rival {
		q.ties++
	}
	if probabilities[a.Label] == 0 {
		q.zeros++
	}
}

// Brier is the Brier score that suits a type of question. A score's is the ranked probability score.
func Brier(t jev.Type, probabilities []float64, label int) float64 {
	switch t {
	case jev.Boolean:
		return stats.Brier(probabilities, label) / 2
	case jev.Score:
		return stats.RankedProbability(probabilities, label)
	}
	return stats.Brier(probabilities, label)
}

// countCase returns how many times the input has been scored before.
func (s *scoreFold) countCase(state int) (before int64) {
	if state != 0 {
		repeats := s.repeats.at(state)
		before = int64(*repeats)
		*repeats++
	}
	if before == 0 {
		s.cases++
	}
	return before
}

func worseFirst(a, b mistake) int {
	return cmp.Or(cmp.Compare(b.probability, a.probability), cmp.Compare(a.number, b.number),
		cmp.Compare(a.pick, b.pick))
}

// keep holds the most confident mistakes, one for each case.
func (s *scoreFold) keep(m mistake) {
	if len(s.mistakes) == maxMistakes && worseFirst(m, s.mistakes[maxMistakes-1]) >= 0 {
		return
	}
	same := slices.IndexFunc(s.mistakes, func(other mistake) bool { return other.number == m.number })
	if same < 0 {
		s.mistakes = append(s.mistakes[:min(len(s.mistakes), maxMistakes-1)], m)
	} else if worseFirst(m, s.mistakes[same]) < 0 {
		s.mistakes[same] = m
	}
	slices.SortFunc(s.mistakes, worseFirst)
}

// addUnanswered counts a call that gave no answer against the questions that it names.
func (f *questionFolds) addUnanswered(c *record.Call) {
	if c.Unanswered != nil {
		f.named++
	}
	for _, key := range c.Unanswered {
		if q, ok := f.byKey[key]; ok {
			q.unanswered++
		}
	}
}

// addCase takes a case's first answer. Asking again is no new evidence.
func (q *questionFold) addCase(a *record.Answer) {
	wrong := a.Pick != a.Label
	switch {
	case q.Type == jev.Boolean:
		q.acting.Add(a.Value, a.Label, wrong)
	case a.Confidence != nil:
		q.acting.Add(*a.Confidence, a.Label, wrong)
	case len(a.Probabilities) > 0:
		derived := wire.SpreadAnswer(q.Type, a.Probabilities).Confidence
		q.acting.Add(math.Round(100*derived)/100, a.Label, wrong) // as the service rounds it
		q.acting.Derived = true
	default:
		q.acting.Skip(a.Label)
	}
}
