package otlp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v7"
	json "github.com/goccy/go-json"
	"github.com/valyala/fasthttp"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/jevprobe/probe/internal/wire"
)

const maxResponse = 1 << 20

// A delivery is the SDK's client, and counts the spans that reach the collector. The SDK's own, otlptracehttp,
// does not tell that, puts the collector's words in its errors, and compiles all of gRPC.
type delivery struct {
	url       string
	header    http.Header
	transport *http.Transport // a client would follow a redirect with the credentials, and maybe without the spans
	// awaited is set while someone waits for the queue: a simulation, or Close. The
	// delivery then gives up at a failure, or every batch would take its time to fail.
	awaited atomic.Bool

	// These are the batching goroutine's until that has ended.
	gaveUp    bool
	delivered int
	failure   string // the first
}

func (d *delivery) Start(context.Context) error {
	config, err := tlsFromEnvironment()
	d.transport = &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, TLSClientConfig: config}
	d.header = headerFromEnvironment()
	return err
}

func (d *delivery) Stop(context.Context) error {
	d.transport.CloseIdleConnections()
	return nil
}

// UploadTraces returns no error, which the SDK would log in the middle of the progress bar.
func (d *delivery) UploadTraces(ctx context.Context, batch []*tracepb.ResourceSpans) error {
	if d.gaveUp {
		return nil
	}
	if err := d.send(ctx, batch); err != nil {
		d.failure, d.gaveUp = cmp.Or(d.failure, err.Error()), d.awaited.Load()
		return nil
	}
	d.delivered += len(batch[0].ScopeSpans[0].Spans) // a run has one resource and one tracer
	return nil
}

func (d *delivery) send(ctx context.Context, batch []*tracepb.ResourceSpans) error {
	body, err := proto.Marshal(&tracepb.TracesData{ResourceSpans: batch}) // which has the form of a request
	if err != nil {
		return err
	}
	if d.header.Get("Content-Encoding") == "gzip" {
		body = fasthttp.AppendGzipBytes(nil, body)
	}
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval, waits.MaxInterval = 100*time.Millisecond, time.Second
	_, err = backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, d.post(ctx, body) },
		backoff.WithBackOff(waits), backoff.WithMaxElapsedTime(patience/2))
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return errors.New("the collector did not answer in time")
	}
	return backoff.AsRetryError(err).LastErr
}

// post keeps the response's body from its error: the collector's own words may repeat the credentials.
func (d *delivery) post(ctx context.Context, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.url, bytes.NewReader(body))
	if err != nil {
		return backoff.Permanent(err)
	}
	request.Header = d.header
	response, err := d.transport.RoundTrip(request)
	if err != nil {
		return withoutQuotes(err)
	}
	defer response.Body.Close()
	status := response.StatusCode
	switch status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		err = errors.New("the collector answered that it is overloaded or unavailable")
		wait, _ := wire.ParseRetryAfter("", response.Header.Get("Retry-After"), time.Now())
		if wait > 0 {
			return backoff.RetryAfter(wait, err)
		}
		return err
	}
	if status/100 != 2 {
		return backoff.Permanent(fmt.Errorf("the collector answered %d %s", status, http.StatusText(status)))
	}
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxResponse))
	if err != nil {
		return backoff.Permanent(withoutQuotes(err))
	}
	if rejectsSpans(answer) {
		return backoff.Permanent(errors.New("the collector rejected some or all of them"))
	}
	return nil
}

// withoutQuotes rewords those of package http's errors that may quote a response.
func withoutQuotes(err error) error {
	if unreached, ok := errors.AsType[*net.OpError](err); ok {
		return unreached
	}
	if strings.HasPrefix(err.Error(), "tls: ") {
		return err
	}
	return errors.New("the collector's answer was cut off, or not valid HTTP")
}

// rejectsSpans reads partial_success.rejected_spans, in either encoding. The message's Go type imports gRPC.
// A partial success that rejects nothing is only advice.
func rejectsSpans(answer []byte) bool {
	var inJSON struct {
		PartialSuccess struct{ RejectedSpans json.Number }
	}
	if json.Unmarshal(answer, &inJSON) == nil {
		rejected, _ := inJSON.PartialSuccess.RejectedSpans.Int64()
		return rejected > 0
	}
	partialSuccess, _ := protowire.ConsumeBytes(fieldOne(answer))
	rejected, _ := protowire.ConsumeVarint(fieldOne(partialSuccess))
	return rejected > 0
}

// fieldOne is the encoded value of a message's field 1, or nil.
func fieldOne(message []byte) []byte {
	number, _, length := protowire.ConsumeField(message)
	if length < 0 {
		return nil
	}
	if number != 1 {
		return fieldOne(message[length:])
	}
	return message[protowire.SizeTag(1):length]
}
