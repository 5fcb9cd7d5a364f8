package survey

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/measured"
	"github.com/jevprobe/probe/jev"
)

// A size is a request's questions, and the tokens of text in its state.
type size struct{ questions, text int }

var (
	smallest = size{1, 0}
	allSizes = []size{
		smallest, {2, 0}, {4, 0}, {1, 1000}, {8, 0}, {16, 0}, {1, 4000}, {32, 0},
		{measured.SurveyQuestions, 0}, {1, measured.SurveyTokens},
	}
	mixed = []size{smallest, smallest, smallest, {2, 0}, {4, 0}, {4, 0}, {8, 0}, {16, 0}, {1, 1000}, {1, 4000}}
)

// meanTokens is about the mean of a whole survey's requests, with time at less than the highest rate allowed for.
const meanTokens = 500

// Questions are those of the largest request. A record knows them all by the first one's id.
var Questions = sync.OnceValue(func() jev.Questions {
	questions := make(jev.Questions, measured.SurveyQuestions)
	for i := range questions {
		questions[i].ID = fmt.Sprint("divisible", i+2)
		questions[i].Question, _ = jev.NewQuestion(jev.Boolean, fmt.Sprintf("Is n divisible by %d?", i+2)) // valid
	}
	return questions
})

// call has a state of its own, so that no cache answers it.
func (z size) call(stage string, k luck.Key) *dispatch.Call {
	const sentence, tokens = "The parcel left the depot on time and came whole. ", 10
	state := fmt.Sprintf(`{"n":%d}`, k.Below(1e9))
	if z.text > 0 {
		state = fmt.Sprintf(`{"n":%d,"notes":%q}`, k.Below(1e9), strings.Repeat(sentence, z.text/tokens))
	}
	return &dispatch.Call{
		Node: "$", Case: fmt.Sprintf("%s: %d questions, %d tokens of text", stage, z.questions, z.text),
		State: jev.State{JSON: state, Canonical: state}, Questions: Questions()[:z.questions],
		Keys: slices.Repeat([]string{Questions()[0].ID}, z.questions), Alone: true, Luck: uint64(k),
	}
}
