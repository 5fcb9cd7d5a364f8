package otlp

import (
	"cmp"
	"context"
	"errors"
	"net"
	"strings"
	"sync/atomic"

	sdk "go.opentelemetry.io/otel/sdk/trace"
)

// A courier counts what an exporter delivers, which the SDK does not tell.
type courier struct {
	sdk.SpanExporter
	// awaited is set while someone waits for the queue: a simulation, or Close. The
	// courier then gives up at a failure, or every batch would take its time to fail.
	awaited atomic.Bool

	// These are the batching goroutine's until that has ended.
	gaveUp    bool
	delivered int64
	failure   string // the first
}

// ExportSpans returns no error, which the SDK would log in the middle of the progress bar.
func (c *courier) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	if c.gaveUp {
		return nil
	}
	// A partial success that rejects nothing is only advice.
	if err := c.SpanExporter.ExportSpans(ctx, spans); err == nil || strings.Contains(err.Error(), "(0 spans rejected)") {
		c.delivered += int64(len(spans))
	} else {
		c.failure, c.gaveUp = cmp.Or(c.failure, describe(ctx, err)), c.awaited.Load()
	}
	return nil
}

// describe leaves out the collector's own words, which may repeat the credentials that it was sent.
func describe(ctx context.Context, err error) string {
	if unreached, ok := errors.AsType[*net.OpError](err); ok {
		return unreached.Error()
	}
	text := strings.TrimPrefix(err.Error(), "traces export: ")
	switch {
	case strings.Contains(text, "partial success"):
		return "the collector rejected some or all of them"
	case strings.Contains(text, "retry-able request failure: body"):
		return "the collector answered that it is overloaded or unavailable"
	case ctx.Err() != nil:
		return "the collector did not answer in time"
	}
	text, _, _ = strings.Cut(text, " (body:")
	return text
}
