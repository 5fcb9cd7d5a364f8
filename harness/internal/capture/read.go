package capture

import (
	"time"

	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// unreadable stands for a request that is not what its wire prescribes, or is too large, in bills and faults.
var unreadable = func() *jev.Request {
	q, _ := jev.NewQuestion(jev.Boolean, "?") // it is valid
	return &jev.Request{State: jev.TextState(""), Questions: jev.Questions{{Question: q}}}
}()

// A requestReader is safe for concurrent use.
type requestReader struct {
	decoder wire.RequestDecoder
}

func (r *requestReader) read(x *exchange) *jev.Request {
	body, ok := plain(x.request.Header.Get("Content-Encoding"), x.body)
	if !ok {
		return unreadable
	}
	request, refusal := r.decoder.Decode(x.wire, x.request.Header.Get, body)
	if refusal != nil {
		return unreadable
	}
	return request
}

func plain(encoding string, body []byte) (_ []byte, ok bool) {
	if encoding == "" || len(body) > mostRead {
		return body, len(body) <= mostRead
	}
	body, err := remote.Decompress(nil, body, encoding)
	return body, err == nil
}

// A replyReader keeps no text of the target's but the model's name: an error may echo the key, or the state.
type replyReader struct {
	relay   *remote.Relay
	decoder wire.ReplyDecoder
	model   string // the last that was a name of Jev
}

// read gives how an exchange ended, and the cause by which its call fails if this is its last attempt.
func (r *replyReader) read(x *exchange, asked *jev.Request) (reply gateway.Reply, cause string) {
	reply = gateway.Reply{Status: x.status, Unsent: x.unsent, HasCost: x.unsent, Connect: x.connect}
	refused := x.status != 0 && x.status/100 != 2
	if x.fault == "" && !x.unsent {
		r.decode(&reply, x, asked)
	} else {
		reply.Message = x.message
		if !refused { // a failing status stands whatever became of its body
			reply.Fault = x.fault
		}
	}
	reply.MadeUp = x.header.Get(gateway.MockHeader) != ""
	if refused {
		reply.RetryAfter, reply.HasRetryAfter = wire.ParseRetryAfter(
			x.header.Get("Retry-After-Ms"), x.header.Get("Retry-After"), time.Now())
	}
	if !reply.OK() {
		return reply, reply.Cause()
	}
	for i := range reply.Answers {
		if reply.Answers[i].Invalid != "" && asked != unreadable {
			reply.Message = "the answer to " + asked.Questions[i].ID + " is missing or invalid"
			return reply, record.InvalidAnswer
		}
	}
	return reply, ""
}

func (r *replyReader) decode(reply *gateway.Reply, x *exchange, asked *jev.Request) {
	body, ok := plain(x.header.Get("Content-Encoding"), x.reply)
	if !ok {
		return // the application may well read it, so its status stands
	}
	r.decoder.Decode(reply, x.wire, asked.Questions, x.status, body)
	switch {
	case reply.Fault != "":
		reply.Message = "the response is not JSON, or has no answers"
	case reply.Message != "" && reply.Message != wire.RefusalOf(x.status).Message:
		reply.Message = ""
	case reply.Model == r.model || x.wire.Serves(reply.Model):
		r.model = reply.Model
	default:
		reply.Model = r.relay.Hide(x.request, reply.Model)
	}
}
