package threshold

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
)

const madeUp = "These thresholds come from the mock's made-up answers, and say nothing about Jev."

// Percent writes an allowance in full, since a rounded one would be another promise.
func Percent(allowed float64) string { return fmt.Sprintf("%.10g%%", 100*allowed) }

// A Report words the advice on some questions, which all have evidence.
type Report struct {
	Questions []Advice
	MaxError  float64 // 0 if the user gave none
}

func (r Report) chosen(a Advice) Threshold {
	return a.Thresholds[slices.IndexFunc(a.Thresholds, func(t Threshold) bool { return t.MaxError == r.MaxError })]
}

func (r Report) any(has func(*Cases) bool) bool {
	return slices.ContainsFunc(r.Questions, func(a Advice) bool { return has(a.Evidence) })
}

// Find says where to act at the user's allowance on the first few questions, and which have no threshold.
func (r Report) Find(list *present.Sentences) {
	if r.MaxError == 0 {
		return
	}
	allowed := Percent(r.MaxError)
	if len(r.Questions) == 0 {
		list.Add("There is no threshold for %s error: that takes answers with labels and probabilities.", allowed)
	}
	var hopeless, open []string
	var found, needed int64
	for _, a := range r.Questions {
		t, name := r.chosen(a), `"`+present.Clip(a.Evidence.Question, 40)+`"`
		switch {
		case t.Verdict == stats.No:
			hopeless = append(hopeless, name)
		case t.Verdict == stats.CannotTell:
			open, needed = append(open, name), max(needed, t.CasesNeeded)
		case found < 3:
			found++
			list.Add("On %s, act when %s: that automates %s of cases with at most %s wrong.",
				name, t.Condition(), present.Share.Format(t.Coverage), allowed)
		}
	}
	r.findBurdens(list)
	if hopeless != nil {
		list.Add("No threshold keeps %s within %s error: even the surest answers are wrong more often.",
			present.FirstFew(hopeless, 3), allowed)
	}
	if open != nil {
		list.Add("There are too few cases for a threshold at %s error on %s: that takes about %s.",
			allowed, present.FirstFew(open, 3), present.FormatCount(needed))
	}
	if r.any(func(c *Cases) bool { return c.MadeUp }) {
		list.Add(madeUp)
	}
}

func (r Report) findBurdens(list *present.Sentences) {
	var found []string
	for _, a := range r.Questions {
		b := r.chosen(a).Burden
		if b != nil {
			found = append(found, fmt.Sprintf(`%s of the %s labelled "%s" on "%s"`, present.FormatCount(b.Wrong),
				present.Counted(b.Cases, "case"), present.Clip(b.Label, 40), present.Clip(a.Evidence.Question, 40)))
		}
	}
	if found != nil {
		list.Add("But that acts wrongly on %s. If those matter, allow less error or reword the question.",
			present.FirstFew(found, 3))
	}
}

func (t Threshold) comparisons(space string) (all []string) {
	if t.AtMost != nil {
		all = append(all, fmt.Sprintf("≤%s%v", space, *t.AtMost))
	}
	if t.AtLeast != nil {
		all = append(all, fmt.Sprintf("≥%s%v", space, *t.AtLeast))
	}
	return all
}

// Condition is when to act, such as "confidence ≥ 0.8".
func (t Threshold) Condition() string {
	switch {
	case t.Verdict == stats.No:
		return "never"
	case t.Verdict == stats.CannotTell:
		return "cannot tell"
	case t.Quantity == "probability":
		return "P(true) " + strings.Join(t.comparisons(" "), " or ")
	}
	return "confidence " + t.comparisons(" ")[0]
}

// remark says what is left unsure, or why there is no threshold.
func (t Threshold) remark() string {
	missing := "true"
	if t.AtMost == nil {
		missing = "false"
	}
	switch {
	case t.Verdict == stats.No:
		return "too often wrong"
	case t.Verdict == stats.CannotTell:
		return "needs " + present.Counted(t.CasesNeeded, "case")
	case t.Quantity != "probability":
		return ""
	case t.AtLeast != nil && t.AtMost != nil:
		return "unsure between"
	case t.CasesNeeded > 0:
		return fmt.Sprintf("to act on %s needs %s", missing, present.Counted(t.CasesNeeded, "case"))
	}
	return "never act on " + missing
}

func longTable(title, first string) present.Table {
	return present.NewTable(present.QualityTopic, title, first, ">act when", ">automates", ">wrong", ">error bound",
		"note")
}

func (t Threshold) row(first string) []string {
	var wrong, bound string
	if t.Verdict == stats.Yes {
		wrong = present.FormatCount(t.Wrong) + " of " + present.FormatCount(t.Acted)
		roundedUp := math.Ceil(float64(t.ErrorBound)*1000) / 1000
		bound = Percent(min(roundedUp, t.MaxError))
	}
	return []string{first, t.Condition(), present.Share.Format(t.Coverage), wrong, bound, t.remark()}
}

// Tables gives the thresholds at the user's allowance and their lines for a scenario, or else those at the usual ones.
func (r Report) Tables() []present.Table {
	if r.MaxError == 0 {
		return []present.Table{r.usualTable()}
	}
	t := longTable("Thresholds for "+Percent(r.MaxError)+" error", "question")
	lines := present.NewTable(present.QualityTopic, "Thresholds in a scenario", "question", "node", "line")
	for _, a := range r.Questions {
		chosen := r.chosen(a)
		t.Add(chosen.row(a.Evidence.Question)...)
		for _, node := range slices.Sorted(maps.Keys(chosen.Scenario)) {
			lines.Add(a.Evidence.Question, strings.TrimSuffix(node, "_false"), chosen.Scenario[node])
		}
	}
	t.Note = r.note("Of the cases acted on, at most " + Percent(r.MaxError) + " are wrong, with 95% confidence.")
	return []present.Table{t.WithoutBlanks(), lines}
}

func (r Report) usualTable() present.Table {
	columns := []string{"thresholds"}
	for _, allowed := range usual {
		columns = append(columns, ">for "+Percent(allowed)+" error")
	}
	table := present.NewTable(present.QualityTopic, "Thresholds", columns...)
	for _, a := range r.Questions {
		row := []string{a.Evidence.Question}
		for _, t := range a.Thresholds {
			cell := t.remark()
			if t.Verdict == stats.Yes {
				cell = strings.Join(t.comparisons(""), " ") + ": " + present.Share.Format(t.Coverage)
			}
			row = append(row, cell)
		}
		table.Add(row...)
	}
	table.Note = r.note(fmt.Sprintf("Where to act, by a boolean's P(true) or else the confidence, "+
		"and the share of cases that this automates. %s gives the line for a scenario.", setting.MaxError))
	return table
}

// Table gives one question's thresholds at every allowance.
func (a Advice) Table() present.Table {
	table := longTable("Thresholds by the error allowed", "allowed")
	for _, t := range a.Thresholds {
		table.Add(t.row(Percent(t.MaxError))...)
	}
	if a.Evidence != nil {
		table.Question, table.Note = a.Evidence.Question, Report{Questions: []Advice{a}}.note("")
	}
	return table.WithoutBlanks()
}

func (r Report) note(first string) string {
	list := []string{first}
	if r.any(func(c *Cases) bool { return c.Answered < 1 }) {
		list = append(list, "Calls that gave no answer count as not automated.")
	}
	if r.any(func(c *Cases) bool { return c.Derived }) {
		list = append(list, "The record has no confidence, so it is derived from the probabilities, "+
			"and may differ from the API's by 0.02. Run again before you rely on a threshold.")
	}
	if r.MaxError == 0 && r.any(func(c *Cases) bool { return c.MadeUp }) { // else Find has said so
		list = append(list, madeUp)
	}
	return strings.TrimSpace(strings.Join(list, " "))
}
