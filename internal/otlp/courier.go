package otlp

import (
	"context"
	"errors"
	"strings"

	sdk "go.opentelemetry.io/otel/sdk/trace"
)

// A courier counts what an exporter delivers, which the SDK does not tell. Its
// fields are the batching goroutine's until that has ended.
type courier struct {
	sdk.SpanExporter
	// once is for a simulation, which waits for the queue: it would crawl if each batch took its time to fail.
	once   bool
	wanted context.Context
	giveUp func()

	delivered int64
	failure   string // the first
}

func newCourier(exporter sdk.SpanExporter, once bool) *courier {
	c := &courier{SpanExporter: exporter, once: once}
	c.wanted, c.giveUp = context.WithCancel(context.Background())
	return c
}

// ExportSpans returns no error, which the SDK would log in the middle of the progress bar.
func (c *courier) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	if c.wanted.Err() != nil {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.wanted, cancel)()
	err := c.SpanExporter.ExportSpans(ctx, spans)
	if err == nil || strings.Contains(err.Error(), "(0 spans rejected)") {
		c.delivered += int64(len(spans))
		return nil
	}
	if c.failure == "" {
		c.failure = describe(err)
	}
	if c.once {
		c.giveUp()
	}
	return nil
}

// describe leaves out the collector's own words, which may repeat the credentials that it was sent.
func describe(err error) string {
	text := strings.TrimPrefix(err.Error(), "traces export: ")
	switch {
	case strings.Contains(text, "partial success"):
		return "the collector rejected some or all of them"
	case strings.Contains(text, "retry-able request failure: body"):
		return "the collector answered that it is overloaded or unavailable"
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return "the collector did not answer in time"
	}
	text, _, _ = strings.Cut(text, " (body:")
	return text
}
