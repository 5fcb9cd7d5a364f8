package traffic

import (
	"math"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/jev"
)

// Made-up text mixes the two extremes: words, which have the most bytes to a token, and digits, which have the fewest.
// They alternate in pieces, since the tokens of a long text are judged from samples.
const (
	words     = " the order was late and so we would like to know if it is on its way to us or has got lost"
	digits    = "314159265358979323846264338327950288419716939937510582097494459230781640628620899862803482"
	pieceSize = 85
)

var tokensInWords, tokensInDigits = tokensPerByte(words), tokensPerByte(digits)

func tokensPerByte(text string) float64 {
	text = strings.Repeat(text, 20)
	return float64(jev.TextState(text).Tokens()) / float64(len(text))
}

// madeUp returns a JSON string of so many bytes and about so many tokens. It starts with letters drawn from key.
func madeUp(key luck.Key, size, tokens int) string {
	const shortestName, longestName = 8, 12
	length := max(size-len(`""`), shortestName)
	name := min(length, longestName)
	dense := int(math.Round((float64(tokens) - float64(length)*tokensInWords) / (tokensInDigits - tokensInWords)))

	var text strings.Builder
	text.Grow(length + len(`""`))
	text.WriteByte('"')
	for i := range name {
		text.WriteByte('a' + byte(uint64(key)>>(5*i)%26))
	}
	if dense >= length-name { // the name runs into the digits, and counts as they do
		dense = length
	}
	for left := length - name; left > 0; left -= pieceSize {
		piece := min(left, pieceSize)
		inDigits := min(max(dense*piece/left, 0), piece)
		dense -= inDigits
		if inDigits == 0 || inDigits == piece {
			text.WriteString(words[:piece-inDigits])
		} else {
			text.WriteString(words[:piece-inDigits-1])
			text.WriteByte(' ')
		}
		text.WriteString(digits[:inDigits])
	}
	text.WriteByte('"')
	return text.String()
}

// madeUpQuestions stand in for so many questions, of so many tokens in all.
func madeUpQuestions(count, tokens int) jev.Questions {
	ask := func(text string) *jev.Question {
		q, _ := jev.NewQuestion(jev.Boolean, text) // it refuses only an empty text
		return q
	}
	empty, questions := ask("?"), make(jev.Questions, count)
	for i := range questions {
		own := max(tokens*(i+1)/count-tokens*i/count-(empty.Tokens()-1), 0)
		text := madeUp(luck.Key(0).With(uint64(i)), int(float64(own)/tokensInWords), own)
		questions[i] = jev.Named{ID: "q" + strconv.Itoa(i+1), Question: ask(strings.Trim(text, `"`))}
	}
	return questions
}
