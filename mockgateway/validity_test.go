package mockgateway

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
)

func oneOf[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

// rarely is one of the odd values a time in ten, and otherwise the usual one.
func rarely(r *rand.Rand, usual string, odd ...string) string {
	if r.IntN(10) == 0 {
		return oneOf(r, odd...)
	}
	return usual
}

// doubtfulAnswer is an answer to q on either side of the limits of what is valid. Its probabilities are never all 0.
func doubtfulAnswer(r *rand.Rand, q *jev.Question, typeSafe bool) string {
	if q.Type == jev.Boolean {
		start := map[bool]string{false: `{"type":"boolean","probability":`, true: `{"type":"noul","noul":`}[typeSafe]
		return start + oneOf(r, "0", "0.5", "1", "1.001", "-0.01", "null", `"0.5"`) + rarely(r, "}", `,"probabilities":7}`)
	}
	n := len(q.Options)
	shares := make([]int, n) // hundredths
	for range max(1, 100+oneOf(r, 0, 0, 1, -1)*oneOf(r, 1, n/2, n/2+1)) {
		shares[r.IntN(n)]++
	}
	var members []string
	mean, top := 0, 0
	for i, share := range shares {
		members = append(members, fmt.Sprintf("%q:%v", q.Key(i), float64(share)/100))
		mean += i * share
		if share > shares[top] {
			top = i
		}
	}
	all := strings.Join(members, ",")
	odd := []string{"null", "[]", "{}", "{" + all + `,"other":0}`, "{" + members[0] + "," + all + "}", "{" + strings.Join(members[1:], ",") + "}"}
	spread := `,"probabilities":` + rarely(r, "{"+all+"}", odd...)
	if !typeSafe { // TypeSafe always gives them, and its provider counts on that
		spread = rarely(r, spread, "")
	}
	spread += rarely(r, "", `,"confidence":7`, `,"confidence":null`)
	if q.Type == jev.Choice {
		return fmt.Sprintf(`{"type":"choice","choice":%q%s}`, rarely(r, q.Key(oneOf(r, top, r.IntN(n))), "other"), spread)
	}
	tolerance := (n*(n-1)/2 + 1) / 2
	mean += oneOf(r, 0, 1, -1) * oneOf(r, 1, tolerance, tolerance+1, 100)
	return fmt.Sprintf(`{"type":"score","score":%v%s}`, float64(mean)/100, spread)
}

func TestAnAnswerIsValidWhenTheAISDKTakesIt(t *testing.T) {
	needSDKs(t)
	type reply struct {
		TypeSafe bool   `json:"typeSafe"`
		Question string `json:"question"`
		Body     string `json:"body"`
	}
	var replies []reply
	var ours []string
	r := rand.New(rand.NewPCG(1, 2))
	twoLevels := must.Get(jev.NewQuestion(jev.Score, "How much?", "little", "much"))
	for range 1000 {
		w := oneOf(r, wire.Decision, wire.Decision, wire.TypeSafe)
		q := oneOf(r, even.Question, choiceOf(2), team.Question, choiceOf(40), twoLevels, urgency.Question)
		answer, rounding := doubtfulAnswer(r, q, w == wire.TypeSafe), ""
		if w == wire.Decision {
			answer = rarely(r, answer, `{"type":"refusal"}`, "null", `{"type":"boolean","probability":2},"q":`+answer)
			const declared = `,"rounding":{"probabilityDecimals":%d,"scoreDecimals":%d}`
			rounding = oneOf(r, "", fmt.Sprintf(declared, 2, 2), fmt.Sprintf(declared, 2, 2), fmt.Sprintf(declared, 3, 1))
		}
		questions, body := jev.Questions{{ID: "q", Question: q}}, `{"answers":{"q":`+answer+"}"+rounding+"}"
		text := string(questions.AppendJSON(nil, "boolean"))
		replies = append(replies, reply{w == wire.TypeSafe, text[len(`{"q":`) : len(text)-1], body})

		var got gateway.Reply
		new(wire.ReplyDecoder).Decode(&got, w, questions, 200, []byte(body))
		switch {
		case got.Answers[0].Refused:
			ours = append(ours, "refusal")
		case got.Answers[0].Invalid != "":
			ours = append(ours, "invalid")
		default:
			ours = append(ours, "valid")
		}
	}
	theirs := strings.Fields(string(node(t, serve(t, &Profile{}), must.Get(json.Marshal(replies)), "judge.mjs")))
	counts := map[string]int{}
	for i, verdict := range theirs {
		counts[verdict]++
		if verdict != ours[i] {
			t.Errorf("%s to the SDK, and %s to us: %s", verdict, ours[i], replies[i].Body)
		}
	}
	if len(theirs) != len(ours) || counts["valid"] < 300 || counts["invalid"] < 300 || counts["refusal"] < 10 {
		t.Errorf("the SDK judged %v of %d", counts, len(ours))
	}
	t.Log(counts)
}
