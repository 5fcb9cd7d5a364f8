package remote

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/wire"
)

// The limits on a response. The answers to the largest request that Jev takes are under 1 MiB.
const (
	maxBody    = 4 << 20 // before and after decompression
	maxHeaders = 64 << 10
)

// A replyReader turns responses into replies. Connections borrow one only
// once a response arrives, so that waiting costs little memory.
type replyReader struct {
	endpoint *Endpoint
	response fasthttp.Response
	decoder  wire.ReplyDecoder
	plain    []byte // the last body that was decompressed

	model, safeModel string // the last reply's
}

// read fills x's reply from a response. A failing status stands whatever became of its body.
func (r *replyReader) read(x *exchange, status int, header func(name string) string, encoding string, body []byte, err error) {
	reply := &x.reply
	fault := readFault(err)
	if err == nil && encoding != "" {
		body, err = r.decompress(encoding, body)
		fault = gateway.BadResponse
	}
	failed := status/100 != 2
	if err == nil {
		r.decoder.Decode(reply, r.endpoint.Wire, x.Questions, status, body)
		r.hideSecrets(reply)
	} else {
		reply.Status, reply.Message = status, r.endpoint.explain(fault, err)
		if !failed {
			reply.Fault = fault
		}
	}
	if failed {
		reply.RetryAfter, reply.HasRetryAfter = wire.ParseRetryAfter(header("Retry-After-Ms"), header("Retry-After"), time.Now())
	}
}

var decompressors = map[string]func(dst, src []byte, limit int) ([]byte, error){
	"gzip":     fasthttp.AppendGunzipBytesWithLimit,
	"deflate":  fasthttp.AppendInflateBytesWithLimit,
	"br":       fasthttp.AppendUnbrotliBytesWithLimit,
	"zstd":     fasthttp.AppendUnzstdBytesWithLimit,
	"identity": func(dst, src []byte, _ int) ([]byte, error) { return append(dst, src...), nil }, //nolint:unparam // the table sets the signature
}

func (r *replyReader) decompress(encoding string, body []byte) ([]byte, error) {
	decompress := decompressors[strings.ToLower(encoding)]
	if decompress == nil {
		return nil, fmt.Errorf("the response has the unknown Content-Encoding %q", encoding)
	}
	var err error
	if r.plain, err = decompress(r.plain[:0], body, maxBody); err != nil && !errors.Is(err, fasthttp.ErrBodyTooLarge) {
		return nil, fmt.Errorf("the response is not valid %s: %s", encoding, err.Error())
	}
	return r.plain, err
}

func (r *replyReader) hideSecrets(reply *gateway.Reply) {
	secrets := &r.endpoint.secrets
	if reply.Message != "" {
		reply.Message = secrets.hide(reply.Message)
	}
	if reply.Model != r.model {
		r.model, r.safeModel = reply.Model, secrets.hide(reply.Model)
	}
	if reply.Model != r.endpoint.Model {
		reply.Model = r.safeModel
	}
	for i := range reply.Answers {
		if a := &reply.Answers[i]; a.Invalid != "" {
			a.Invalid = secrets.hide(a.Invalid)
		}
	}
}
