package tuning

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/wording"
)

// A Choice is a trial that the report shows, and its name there.
type Choice struct {
	Name string
	*Trial
}

// Choices are today's settings, and those that were found if they differ.
func (t *Tuning) Choices() []Choice {
	all := []Choice{{"today", t.Today}, {"own options", t.Options}, {"wrapper", t.Wrapper}}
	return slices.DeleteFunc(all, func(c Choice) bool {
		return c.Trial == nil || c.Name != "today" && t.changes(c.Trial) == unchanged
	})
}

// Brief is the tuning in words and tables.
func (t *Tuning) Brief(narrow bool) present.Brief {
	today := *t.Baseline
	today.Run, today.Seed = t.Run, t.Seed
	setup := append(wording.Setup(&today), present.Fact{Label: "search", Text: fmt.Sprintf(
		"%s for %s, and %s of the best", present.Counted(len(t.Tried), "trial"), t.Library().Name,
		present.Counted(t.Best().Runs, "run"))})
	return present.Brief{
		Title: "Tuning of " + wording.Title(&today), Warnings: t.Warnings, Setup: setup, Notes: t.Notes,
		Finding: t.Finding, Headline: t.finding().Headline(), Listings: t.listings(),
		Tables: present.Filled(t.choicesTable(narrow), t.settingsTable(), t.resultsTable(), t.outageTable()),
	}
}

// choicesTable leads to each choice's page. A terminal has no links, and the finding says the rest.
func (t *Tuning) choicesTable(narrow bool) present.Table {
	table := present.NewTable(present.VerdictsTopic, "Choices", "choice", "result", "settings")
	if narrow {
		return table
	}
	for i, c := range t.Choices() {
		table.Add(c.Name, verdictWords[c.Verdict], t.changes(c.Trial))
		table.Links[i] = c.Dir
		if t.Confirmed && t.changes(c.Trial) == t.changes(t.Best()) {
			table.Choose(i, 1, map[bool]string{true: "keep", false: "use"}[i == 0])
		}
	}
	return table
}

func (t *Tuning) listings() (listings []present.Listing) {
	if t.Options != nil && t.Options.Code != "" && t.changes(t.Options) != unchanged {
		listings = append(listings, present.Listing{
			Title: "With the options of " + t.Library().Name, Language: "ts", Text: t.Options.Code})
	}
	if t.Wrapper != nil && t.Wrapper.Code != "" {
		listings = append(listings, present.Listing{Title: "With a wrapper", Language: "ts", Text: t.Wrapper.Code})
	}
	title := fmt.Sprintf("Check it (%s gives its time and cost)", setting.DryRun)
	if !t.Live {
		title = fmt.Sprintf("Check it (for your gateway, give %s and no mock flags; %s gives its time and cost)",
			setting.Target, setting.DryRun)
	}
	if t.Command != "" {
		listings = append(listings, present.Listing{Title: title, Language: "sh", Text: t.Command + "\n"})
	}
	return listings
}

// sideBySide is a table with a column for each choice, and a function that adds a row to it.
func (t *Tuning) sideBySide(title string) (*present.Table, func(name string, cell func(*Trial) string)) {
	columns := []string{""}
	for _, c := range t.Choices() {
		columns = append(columns, ">"+c.Name)
	}
	table := present.NewTable(present.VerdictsTopic, title, columns...)
	return &table, func(name string, cell func(*Trial) string) {
		row := []string{name}
		for _, c := range t.Choices() {
			row = append(row, cell(c.Trial))
		}
		table.Add(row...)
	}
}

func (t *Tuning) settingsTable() present.Table {
	table, add := t.sideBySide("Settings")
	for _, d := range dispatch.Declarations {
		differs := func(c Choice) bool { return c.Settings[d.Name] != t.Today.Settings[d.Name] }
		if !slices.ContainsFunc(t.Choices(), differs) {
			continue
		}
		add(fmt.Sprint(d.Name), func(trial *Trial) string {
			if d.Name == setting.MaxInFlight && trial.Settings[d.Name] == "0" {
				return "no limit"
			}
			return cmp.Or(trial.Settings[d.Name], "no limit")
		})
	}
	return *table
}

var verdictWords = map[stats.Verdict]string{stats.Yes: "pass", stats.No: "FAIL", stats.CannotTell: "cannot tell"}

func (t *Tuning) resultsTable() present.Table {
	table, add := t.sideBySide("Results")
	const note = "A pass has room to spare. The cost is of 1,000 iterations that succeed."
	table.Note = note
	// JSON keeps no infinity, so a latency that is not known is one.
	format := func(u present.Unit, value figure.Figure) string {
		if u == present.Milliseconds && !value.Known() {
			table.Note = note + " ∞: too many failed."
			value = figure.Figure(math.Inf(1))
		}
		return u.Format(value)
	}
	var required []string
	for i, g := range t.Today.Gates {
		required = append(required, g.Metric)
		name := g.Gate
		if !pooled.MatchString(g.Metric) {
			name += ", worst run"
		}
		add(name, func(trial *Trial) string {
			return format(g.Unit, trial.Gates[i].Value) + " " + verdictWords[trial.Gates[i].Verdict]
		})
	}
	if !slices.Contains(required, t.LatencyMetric) {
		add(t.LatencyMetric, func(trial *Trial) string { return format(present.Milliseconds, trial.Latency) })
	}
	if !slices.Contains(required, "iterations.success") {
		add("iterations.success", func(trial *Trial) string { return present.Share.Format(trial.Success) })
	}
	add("attempts for a call", func(trial *Trial) string { return present.Ratio.Format(trial.Attempts) })
	add("cost", func(trial *Trial) string { return present.Dollars.Format(trial.Cost) })
	return *table
}

func (t *Tuning) outageTable() present.Table {
	table := present.NewTable(present.FailuresTopic, "In an outage",
		"the gateway", "settings", ">load", ">ok during", ">ok after", ">slowest")
	for _, c := range t.Choices() {
		for _, o := range c.Outages {
			kind, after := "refuses", ""
			if o.Silent {
				kind = "is silent"
			}
			if o.After.Known() {
				after = present.Share.Format(o.After)
			}
			table.Add(kind, c.Name, present.Ratio.Format(o.Load), present.Share.Format(o.During), after,
				present.Milliseconds.Format(o.Slowest))
			table.Note = "In an outage of " + present.FormatDuration(o.For) +
				" at a busy time. Load is the attempts in it for each request."
		}
	}
	slices.SortStableFunc(table.Rows, func(a, b []string) int { return cmp.Compare(b[0], a[0]) })
	return table.WithoutBlanks()
}
