package otlp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	collect "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

const maxResponse = 1 << 20

// A delivery counts the spans that reach the collector, which the SDK does not tell. The SDK's errors have
// no types, so a delivery is also its HTTP transport, and sees each response for itself.
type delivery struct {
	sdk.SpanExporter
	transport *http.Transport
	// awaited is set while someone waits for the queue: a simulation, or Close. The
	// delivery then gives up at a failure, or every batch would take its time to fail.
	awaited atomic.Bool

	// These are the batching goroutine's until that has ended.
	refusal   string // of the last response, if it was one
	gaveUp    bool
	delivered int64
	failure   string // the first
}

func newDelivery(collector string) (*delivery, error) {
	u, err := parseURL(collector)
	if err != nil {
		return nil, err
	}
	d := &delivery{transport: &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true}}
	d.transport.TLSClientConfig, err = tlsFromEnvironment()
	if err != nil {
		return nil, err
	}
	d.SpanExporter, err = otlptracehttp.New(context.Background(),
		otlptracehttp.WithEndpointURL(u.String()),
		otlptracehttp.WithHTTPClient(&http.Client{Transport: d}),
		otlptracehttp.WithRetry(otlptracehttp.RetryConfig{
			Enabled: true, InitialInterval: 100 * time.Millisecond, MaxInterval: time.Second,
			MaxElapsedTime: patience / 2,
		}))
	return d, err
}

// ExportSpans returns no error, which the SDK would log in the middle of the progress bar.
func (d *delivery) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	if d.gaveUp {
		return nil
	}
	d.refusal = ""
	err := d.SpanExporter.ExportSpans(ctx, spans)
	if err == nil && d.refusal == "" {
		d.delivered += int64(len(spans))
		return nil
	}
	d.failure, d.gaveUp = cmp.Or(d.failure, d.describe(ctx, err)), d.awaited.Load()
	return nil
}

func (d *delivery) describe(ctx context.Context, err error) string {
	if unreached, ok := errors.AsType[*net.OpError](err); ok {
		return unreached.Error()
	}
	switch {
	case d.refusal != "":
		return d.refusal
	case ctx.Err() != nil:
		return "the collector did not answer in time"
	}
	return err.Error()
}

// RoundTrip keeps the response's body from the SDK, and so from any message:
// the collector's own words may repeat the credentials that it was sent.
func (d *delivery) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := d.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponse))
	if err != nil {
		return nil, err
	}
	response.Body, response.ContentLength = http.NoBody, 0
	d.refusal = refusalOf(response.StatusCode, body)
	return response, nil
}

func refusalOf(status int, body []byte) string {
	switch status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return "the collector answered that it is overloaded or unavailable"
	}
	if status/100 != 2 {
		return fmt.Sprintf("the collector answered %d %s", status, http.StatusText(status))
	}
	var answer collect.ExportTraceServiceResponse
	if proto.Unmarshal(body, &answer) != nil {
		_ = protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(body, &answer) // any other body rejects nothing
	}
	// A partial success that rejects nothing is only advice.
	if answer.GetPartialSuccess().GetRejectedSpans() > 0 {
		return "the collector rejected some or all of them"
	}
	return ""
}
