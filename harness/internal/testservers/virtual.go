package testservers

import (
	"net/http"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/wire"
)

// Virtual starts the server on a virtual loop, with no HTTP in between.
func (s Server) Virtual(l *loop.Loop) gateway.Gateway {
	c := clock{l.Now, func(d time.Duration, fn func()) { l.After(d, fn) }}
	return &virtual{running: s.start(c), answered: map[asked]answered{}}
}

type virtual struct {
	*running
	decoder  wire.ReplyDecoder  // the client's
	answered map[asked]answered // since decoding each request would take most of a test's time
}

type asked struct {
	questions   string
	stateLength int
}

type answered struct {
	body   []byte
	tokens int
}

func (v *virtual) Send(a gateway.Attempt, done func(*gateway.Reply)) gateway.Cancel {
	key := asked{string(a.Questions.AppendJSON(nil, "noul")), len(a.State.JSON)}
	if v.answered[key].body == nil {
		body, _, tokens, err := v.answer([]byte(`{"state":` + a.State.JSON + `,"questions":` + key.questions + `}`))
		if err != nil {
			panic(err) // the client made it
		}
		v.answered[key] = answered{body, tokens}
	}
	body, questions, tokens := v.answered[key].body, len(a.Questions), v.answered[key].tokens
	wanted := true
	v.take(questions, tokens, func(status, retryAfter int) {
		if !wanted {
			return
		}
		if status != http.StatusOK {
			body = []byte(refusal)
		}
		reply := &gateway.Reply{}
		v.decoder.Decode(reply, wire.TypeSafe, a.Questions, status, body)
		reply.RetryAfter, reply.HasRetryAfter = time.Duration(retryAfter)*time.Second, retryAfter > 0
		done(reply)
	})
	return func() (unsent bool) {
		wanted = false
		return false
	}
}
