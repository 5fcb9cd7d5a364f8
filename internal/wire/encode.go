package wire

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"github.com/go-faster/jx"
	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/jev"
)

// A Stamp is what a gateway adds to a reply to tell it from others.
type Stamp struct {
	ID   uint64
	Time time.Time
}

// AppendReply appends the body of a successful reply to r. Numbers are written
// to two decimals, and an invalid answer is left out.
func (w *Wire) AppendReply(dst []byte, r *jev.Request, reply *gateway.Reply, stamp Stamp) []byte {
	dst = append(dst, '{')
	switch {
	case w.version != "" && reply.Model == w.Model:
		dst = appendQuoted(append(dst, `"model":`...), w.version)
	case !w.anonymous:
		dst = appendQuoted(append(dst, `"model":`...), reply.Model)
	}
	dst = append(appendKey(dst, "answers"), '{')
	for i, q := range r.Questions {
		if reply.Answers[i].Invalid == "" {
			dst = w.appendAnswer(appendKey(dst, q.ID), q.Question, &reply.Answers[i])
		}
	}
	input, output := `},"usage":{"inputTokens":`, `,"outputTokens":`
	if w.snakeCase {
		input, output = `},"usage":{"input_tokens":`, `,"output_tokens":`
	}
	dst = strconv.AppendInt(append(dst, input...), int64(reply.Usage.Input), 10)
	dst = strconv.AppendInt(append(dst, output...), int64(reply.Usage.Output), 10)
	return w.endReply(dst, r, reply, stamp)
}

func (s *spelling) appendAnswer(dst []byte, q *jev.Question, a *jev.Answer) []byte {
	dst = append(append(append(dst, `{"type":"`...), s.typeName(q.Type)...), `","`...)
	if q.Type == jev.Choice {
		dst = appendQuoted(append(dst, `choice":`...), q.Options[a.Pick])
	} else {
		dst = appendHundredths(append(append(dst, s.valueField(q.Type)...), `":`...), a.Value)
	}
	if q.Type == jev.Boolean {
		return append(dst, '}')
	}
	if s.confidence {
		dst = appendHundredths(append(dst, `,"confidence":`...), a.Confidence)
	}
	if s.legend && q.Type == jev.Score {
		dst = appendLegend(append(dst, `,"legend":`...), q)
	}
	dst = append(dst, `,"probabilities":{`...)
	for i, p := range a.Probabilities {
		dst = appendHundredths(appendKey(dst, q.Key(i)), p)
	}
	return append(dst, "}}"...)
}

func appendLegend(dst []byte, q *jev.Question) []byte {
	dst = append(dst, '{')
	in := jx.DecodeBytes(q.Criteria)
	levels, _ := in.ArrIter() // a score's criteria are a list
	for i := 0; levels.Next(); i++ {
		level, _ := in.Raw()
		dst = append(appendKey(dst, q.Key(i)), level...)
	}
	return append(dst, '}')
}

// appendQuoted appends text as a JSON string. Invalid UTF-8 becomes U+FFFD.
func appendQuoted(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text)
	return dst
}

// appendKey starts a member of the object that dst ends inside.
func appendKey(dst []byte, name string) []byte {
	if dst[len(dst)-1] != '{' {
		dst = append(dst, ',')
	}
	return append(appendQuoted(dst, name), ':')
}

func appendDollars(dst []byte, x float64) []byte {
	return appendDecimal(dst, int64(math.Round(1e9*x)), 1e9)
}

func appendHundredths(dst []byte, x float64) []byte {
	return appendDecimal(dst, int64(math.Round(100*x)), 100)
}

// appendDecimal appends n/scale exactly, where n is not negative and scale is a power of ten.
func appendDecimal(dst []byte, n, scale int64) []byte {
	dst = strconv.AppendInt(dst, n/scale, 10)
	if n%scale == 0 {
		return dst
	}
	point := len(dst)
	dst = strconv.AppendInt(dst, scale+n%scale, 10) // the leading 1 keeps the zeros after it
	dst[point] = '.'
	return bytes.TrimRight(dst, "0")
}

// AppendRequest appends the body of r, on a wire that is spoken.
func (w *Wire) AppendRequest(dst []byte, r *jev.Request) []byte {
	dst = appendQuoted(append(dst, `{"model":`...), r.Model)
	dst = append(append(dst, `,"state":`...), r.State.JSON...)
	dst = r.Questions.AppendJSON(append(dst, `,"questions":`...), w.boolean)
	return append(dst, '}')
}
