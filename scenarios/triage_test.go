package scenarios_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios"
)

// A sentTicket is all that the model sees of a triage case.
type sentTicket struct {
	BoughtOn, WrittenOn, Message, Plan string
	Seats, SeatsAffected               float64
}

var (
	openProblem = regexp.MustCompile(`(?:problem is that|but now|still true that) ([^.]+)\.`)
	asksRefund  = regexp.MustCompile(`refund us|money back|on my card again|returned the fee|repay it`)
	teamsByWord = map[string]*regexp.Regexp{
		"billing":   regexp.MustCompile(`wrong amount|twice|the bill `),
		"technical": regexp.MustCompile(`crashes|a minute to load|error 500|loses our work`),
		"account":   regexp.MustCompile(`cannot sign in|invitations|permission|password`),
		"shipping":  regexp.MustCompile(`not arrived|wrong address|customs|in the post`),
	}
)

// answers follows the questions' instructions, and returns the days by which the message missed its limit too.
func (s sentTicket) answers(t *testing.T) (answers map[string]string, late float64) {
	bought, err1 := time.Parse(time.DateOnly, s.BoughtOn)
	written, err2 := time.Parse(time.DateOnly, s.WrittenOn)
	if err1 != nil || err2 != nil || written.Before(bought) || s.SeatsAffected > s.Seats {
		t.Fatalf("impossible ticket %+v", s)
	}
	late = written.Sub(bought).Hours()/24 - map[string]float64{"basic": 14, "team": 30, "enterprise": 30}[s.Plan]
	answers = map[string]string{"refund": "false"}
	if late <= 0 && asksRefund.MatchString(s.Message) {
		answers["refund"] = "true"
	}
	for team, words := range teamsByWord {
		if words.MatchString(openProblem.FindStringSubmatch(s.Message)[1]) {
			answers["team"] += team
		}
	}
	levels := []string{"low", "normal", "high", "urgent"}
	if s.Plan == "enterprise" {
		levels = levels[1:]
	}
	switch share := s.SeatsAffected / s.Seats; {
	case share < 0.1:
		answers["priority"] = levels[0]
	case share >= 0.5:
		answers["priority"] = levels[2]
	default:
		answers["priority"] = levels[1]
	}
	return answers, late
}

func TestTriageLabelsFollowFromWhatIsSent(t *testing.T) {
	const n = 1500
	r := newRig(t, scenarios.Options{Scenario: "triage"}).run(n, ms)
	counts := map[string]int{}
	for i, call := range r.calls {
		request := r.sent[i].Request
		if parsed, err := jev.ParseState([]byte(request.State.JSON)); err != nil || parsed != request.State {
			t.Fatalf("%s is not canonical: %v", request.State.JSON, err)
		}
		var ticket sentTicket
		if err := json.Unmarshal([]byte(request.State.JSON), &ticket); err != nil {
			t.Fatal(err)
		}
		want, late := ticket.answers(t)
		for j, q := range request.Questions {
			label := call.Answers[j].Label
			if q.Options[label] != want[q.ID] || r.scenario.Truth(request.State, q.Question) != label {
				t.Fatalf("%s is labelled %s, want %s, in %s", q.ID, q.Options[label], want[q.ID], request.State.JSON)
			}
			counts[string(q.Type)+" "+want[q.ID]]++
		}
		if late == 0 || late == 1 {
			counts["on or beside the last day"]++
		}
		if strings.Contains(ticket.Message, "refund") && !asksRefund.MatchString(ticket.Message) {
			counts["declines a refund"]++
		}
	}
	equal(t, "kinds of ticket: 10 labels and 2 traps", len(counts), 12)
	for kind, count := range counts {
		if count < n/20 {
			t.Errorf("only %d of %d tickets are %q", count, n, kind)
		}
	}
}

func TestTriageFillsEveryBin(t *testing.T) {
	result, err := harness.Run(t.Context(), harness.Config{
		Scenario: scenarios.Options{Scenario: "triage"}, Load: harness.Load{Iterations: 3000, Concurrency: 20}, Simulate: true, Seed: 1,
	})
	if err != nil {
		t.Fatal(err)
	}
	// The top of four probabilities is at least a quarter, and seldom under 0.3.
	for key, lowest := range map[string]int{"refund": 0, "team": 3, "priority": 3} {
		bins := result.Summary.Quality[key].Bins
		equal(t, key+"'s bins", len(bins), 10)
		for _, bin := range bins[lowest:] {
			if bin.Count < 5 {
				t.Errorf("%s has %d answers from %v", key, bin.Count, bin.From)
			}
		}
	}
}
