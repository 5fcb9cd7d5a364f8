package wire

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/jev"
)

// A ReplyDecoder reads the bodies of responses. It keeps its buffers from one
// to the next, so it serves one goroutine at a time. The zero value is ready.
type ReplyDecoder struct {
	body    replyBody
	model   string // of the last reply, which the next most likely shares
	answers answerReader
}

// replyBody is a response on any wire. A failure may have the usage and the metadata.
// A jsonWalker takes over a quarter more time to read it than this library does.
type replyBody struct {
	Model         string          `json:"model"`
	Answers       json.RawMessage `json:"answers"`
	Usage         replyUsage      `json:"usage"`
	Rounding      replyRounding   `json:"rounding"`
	Metadata      replyMetadata   `json:"providerMetadata"`
	SnakeMetadata replyMetadata   `json:"provider_metadata"`
}

type replyRounding struct { // NaN where absent
	Probability float64 `json:"probabilityDecimals"`
	Score       float64 `json:"scoreDecimals"`
}

type replyUsage struct {
	Input       float64         `json:"inputTokens"`
	Output      float64         `json:"outputTokens"`
	SnakeInput  float64         `json:"input_tokens"`
	SnakeOutput float64         `json:"output_tokens"`
	Cost        json.RawMessage `json:"cost"`
}

type replyMetadata struct {
	TypeSafe struct {
		Confidence json.RawMessage `json:"confidence"`
	} `json:"typesafe"`
	Gateway struct {
		Cost    json.RawMessage `json:"cost"`
		Routing struct {
			Models []modelTries `json:"modelAttempts"`
		} `json:"routing"`
	} `json:"gateway"`
}

type modelTries struct {
	Tries []struct {
		Start float64 `json:"startTime"` // Unix milliseconds
		End   float64 `json:"endTime"`
	} `json:"providerAttempts"`
}

// Decode fills r from the status and body of the response to questions on wire w.
// Text in r may come from the server, and r does not refer to body.
func (d *ReplyDecoder) Decode(r *gateway.Reply, w *Wire, questions jev.Questions, status int, body []byte) {
	r.Status = status
	b := &d.body
	isJSON := b.decode(body)
	if isJSON {
		b.readBill(r)
	}
	if status/100 != 2 {
		r.Message, r.NotJSON = failureMessage(status, body), !isJSON
		return
	}
	if !isJSON {
		r.Fault, r.Message = gateway.BadResponse, "the response is not JSON: "+bodyText(body)
		return
	}
	metadata := &b.Metadata
	if w.snakeCase {
		metadata = &b.SnakeMetadata
	}
	if jsontext.Value(b.Answers).Kind() != '{' {
		r.Fault, r.Message = gateway.BadResponse, "the response has no answers: "+failureMessage(status, body)
		return
	}
	off := rounding{
		probability: halfStep(b.Rounding.Probability, w.rounding.probability),
		score:       halfStep(b.Rounding.Score, w.rounding.score),
	}
	answers, err := d.answers.read(w, questions, b.Answers, metadata.TypeSafe.Confidence, off)
	if err != nil {
		r.Fault, r.Message = gateway.BadResponse, "the response's answers are not JSON: "+bodyText(b.Answers)
		return
	}
	if b.Model != d.model {
		d.model = strings.Clone(b.Model) // b.Model points into body
	}
	r.Model, r.Answers, r.Provider = d.model, answers, metadata.providerTime()
}

// decode reports whether body is JSON. All but the answers is optional, so a part of another type is as good as absent.
func (b *replyBody) decode(body []byte) bool {
	*b = replyBody{
		Answers: b.Answers[:0], Usage: replyUsage{Cost: b.Usage.Cost[:0]},
		Rounding: replyRounding{math.NaN(), math.NaN()},
		Metadata: b.Metadata.emptied(), SnakeMetadata: b.SnakeMetadata.emptied(),
	}
	err := json.UnmarshalWithOption(body, b, json.DecodeNoCopyString())
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}

// readBill looks wherever any wire states a bill, since a proxy may add one in a spelling of its own.
func (b *replyBody) readBill(r *gateway.Reply) {
	r.Usage.Input = tokenCount(b.Usage.Input, b.Usage.SnakeInput)
	r.Usage.Output = tokenCount(b.Usage.Output, b.Usage.SnakeOutput)
	for _, stated := range [...][]byte{b.Usage.Cost, b.Metadata.Gateway.Cost, b.SnakeMetadata.Gateway.Cost} {
		if cost, ok := dollars(stated); ok {
			r.Cost, r.HasCost = max(r.Cost, cost), true
		}
	}
}

// dollars reads a cost that is a number, or one in a string. One that no request could reach is absent.
func dollars(value []byte) (cost float64, ok bool) {
	if len(value) == 0 {
		return 0, false
	}
	cost, err := strconv.ParseFloat(string(bytes.Trim(value, `" `)), 64)
	return cost, err == nil && cost >= 0 && cost <= 1e9
}

// halfStep is the most that rounding to so many decimals moves a number.
func halfStep(decimals, undeclared float64) float64 {
	if decimals >= 0 && decimals <= 15 {
		return 0.5 * math.Pow10(-int(decimals))
	}
	return undeclared
}

// tokenCount takes whichever spelling is present. A count that no request could reach is absent.
func tokenCount(camel, snake float64) int {
	n := max(camel, snake)
	if n > 0 && n <= 1e9 {
		return int(n)
	}
	return 0
}

// emptied is the zero metadata, with m's buffers.
func (m *replyMetadata) emptied() (empty replyMetadata) {
	models := m.Gateway.Routing.Models
	for i := range models {
		clear(models[i].Tries)
		models[i].Tries = models[i].Tries[:0]
	}
	empty.Gateway.Routing.Models = models[:0]
	empty.Gateway.Cost = m.Gateway.Cost[:0]
	empty.TypeSafe.Confidence = m.TypeSafe.Confidence[:0]
	return empty
}

// providerTime adds up the gateway's tries: it may go to a second provider within one attempt.
func (m *replyMetadata) providerTime() time.Duration {
	const longest = float64(24 * time.Hour / time.Millisecond)
	var ms float64
	for _, model := range m.Gateway.Routing.Models {
		for _, try := range model.Tries {
			if try.Start > 0 && try.End > try.Start {
				ms += try.End - try.Start
			}
		}
	}
	if ms > longest {
		return 0
	}
	return time.Duration(ms * float64(time.Millisecond))
}
