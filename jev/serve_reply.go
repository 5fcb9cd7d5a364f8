package jev

import (
	"bytes"
	"math"
	"strconv"
	"time"
)

// latestModel is the version that TypeSafe's alias stands for.
const latestModel = "jev-1.13.0"

// A Stamp is what a gateway adds to a reply to tell it from others.
type Stamp struct {
	ID   uint64
	Time time.Time
}

// AppendReply appends the body of a successful reply to r. Numbers are written
// to two decimals, and an invalid answer is left out.
func (w *Wire) AppendReply(dst []byte, r *Request, reply *Reply, stamp Stamp) []byte {
	dst = append(dst, '{')
	if w != WireA {
		model := reply.Model
		if w == WireE && model == w.Model {
			model = latestModel
		}
		dst = append(appendQuoted(append(dst, `"model":`...), model), ',')
	}
	dst = append(dst, `"answers":{`...)
	for i, q := range r.Questions {
		if a := &reply.Answers[i]; a.Invalid == "" {
			dst = w.appendAnswer(appendKey(dst, q.ID), q.Question, a)
		}
	}
	input, output, metadata := `},"usage":{"inputTokens":`, `,"outputTokens":`, `,"providerMetadata":`
	if w.TypeSafe {
		input, output, metadata = `},"usage":{"input_tokens":`, `,"output_tokens":`, `,"provider_metadata":`
	}
	dst = strconv.AppendInt(append(dst, input...), int64(reply.Usage.Input), 10)
	dst = strconv.AppendInt(append(dst, output...), int64(reply.Usage.Output), 10)
	dst = append(dst, '}')
	if w.AISDK {
		dst = append(dst, `,"rounding":{"probabilityDecimals":2,"scoreDecimals":2},"warnings":[]`...)
	}
	if w != WireE {
		dst = appendMetadata(append(dst, metadata...), r, reply, stamp)
	}
	return append(dst, '}')
}

func (w *Wire) appendAnswer(dst []byte, q *Question, a *Answer) []byte {
	switch {
	case q.Type == Boolean && w.TypeSafe:
		return append(appendHundredths(append(dst, `{"type":"noul","noul":`...), a.Value), '}')
	case q.Type == Boolean:
		return append(appendHundredths(append(dst, `{"type":"boolean","probability":`...), a.Value), '}')
	case q.Type == Choice:
		dst = appendQuoted(append(dst, `{"type":"choice","choice":`...), q.Options[a.Pick])
	default:
		dst = appendHundredths(append(dst, `{"type":"score","score":`...), a.Value)
	}
	if !w.AISDK {
		dst = appendHundredths(append(dst, `,"confidence":`...), a.Confidence)
	}
	if w.TypeSafe && q.Type == Score {
		dst = append(dst, `,"legend":{`...)
		for _, level := range q.levels {
			dst = append(appendKey(dst, level.name), level.value...)
		}
		dst = append(dst, '}')
	}
	dst = append(dst, `,"probabilities":{`...)
	for i, p := range a.Probabilities {
		dst = appendHundredths(appendKey(dst, q.Key(i)), p)
	}
	return append(dst, "}}"...)
}

func appendMetadata(dst []byte, r *Request, reply *Reply, stamp Stamp) []byte {
	dst = append(dst, `{"typesafe":{"confidence":{`...)
	for i, q := range r.Questions {
		if a := &reply.Answers[i]; q.Type != Boolean && a.Invalid == "" {
			dst = appendHundredths(appendKey(dst, q.ID), a.Confidence)
		}
	}
	dst = appendQuoted(append(dst, `}},"gateway":{"routing":{"originalModelId":`...), r.Model)
	dst = append(dst, `,"resolvedProvider":"typesafe-ai","canonicalSlug":"typesafe-ai/jev","finalProvider":"typesafe-ai",`+
		`"modelAttemptCount":1,"totalProviderAttemptCount":1,"modelAttempts":[{"canonicalSlug":"typesafe-ai/jev","success":true,`+
		`"providerAttemptCount":1,"providerAttempts":[{"provider":"typesafe-ai","credentialType":"system","success":true,"startTime":`...)
	end := stamp.Time.UnixMilli()
	dst = strconv.AppendInt(dst, end-reply.Provider.Milliseconds(), 10)
	dst = strconv.AppendInt(append(dst, `,"endTime":`...), end, 10)
	dst = append(dst, `,"statusCode":200}]}]},"cost":"`...)
	start := len(dst)
	dst = appendDecimal(dst, int64(reply.Usage.Input)*nanodollarsPerToken, 1e9)
	cost := dst[start:]
	dst = append(append(dst, `","marketCost":"`...), cost...)
	dst = append(append(dst, `","surchargeCost":"0","gatewayCost":"`...), cost...)
	dst = strconv.AppendUint(append(dst, `","generationId":"gen_mock`...), stamp.ID, 10)
	return append(dst, `"}}`...)
}

// appendKey starts a member of the object that dst ends inside.
func appendKey(dst []byte, name string) []byte {
	if dst[len(dst)-1] != '{' {
		dst = append(dst, ',')
	}
	return append(appendQuoted(dst, name), ':')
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
