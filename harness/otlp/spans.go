package otlp

import (
	"context"
	"math"
	"slices"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	api "go.opentelemetry.io/otel/trace"

	"github.com/jevprobe/probe/harness/internal/output/trace"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/scenarios"
)

// Observe takes a finished iteration, which becomes one trace. No state or answer goes into it.
func (e *exporter) Observe(t *scenarios.Trace) { e.export(context.Background(), t, t.Spans[0]) }

func (e *exporter) export(ctx context.Context, t *scenarios.Trace, s *scenarios.Span) {
	// A decision tree is one span, as huncho has it.
	if s.Kind != trace.DecisionKind || s.Parent == nil || s.Parent.Kind != trace.DecisionKind {
		var span api.Span
		ctx, span = e.tracer.Start(ctx, s.ID, api.WithTimestamp(e.run.Time(s.Start)))
		if s.Kind != trace.DecisionKind {
			e.describeNode(span, t, s)
		} else if s.Decided != nil {
			e.describeTree(span, s)
		}
		end := api.WithTimestamp(e.run.Time(s.End))
		failure := trace.ErrorOf(t, s)
		if failure != nil {
			span.AddEvent("exception", end, api.WithAttributes(
				attribute.String("exception.type", failure.Name), attribute.String("exception.message", failure.Message)))
			span.SetStatus(codes.Error, failure.Message)
		}
		span.End(end)
		e.made++
	}
	for _, child := range s.Children {
		e.export(ctx, t, child)
	}
}

// describeTree gives the time and usage of the root's own request, and the deepest outcome.
func (e *exporter) describeTree(span api.Span, s *scenarios.Span) {
	d, c := s.Decided, s.Calls[0]
	span.SetAttributes(
		attribute.String("huncho.outcome", d.Path[len(d.Path)-1]),
		attribute.String("huncho.provider", e.run.Target),
		attribute.String("huncho.model", d.Model),
		attribute.Int64("huncho.ms", int64(math.Round(stats.Millis(c.Result.End-c.Start)))),
		attribute.Int64("huncho.usage.input_tokens", int64(c.Result.InputTokens)),
		attribute.Int64("huncho.usage.output_tokens", int64(c.Result.OutputTokens)),
	)
}

func (e *exporter) describeNode(span api.Span, t *scenarios.Trace, s *scenarios.Span) {
	span.SetAttributes(attribute.String("probe.kind", s.Kind), attribute.String("probe.path", s.Path),
		attribute.String("probe.outcome", string(s.Outcome)))
	if s.Parent == nil {
		span.SetAttributes(attribute.Int64("probe.iteration", t.ID), attribute.String("probe.run_id", e.run.ID(t.ID)))
	}
	if s.Fork != nil {
		span.SetAttributes(attribute.String("probe.taken", s.Fork.Taken))
	}
	var input, output, cost float64
	attempts, retries := 0, slices.Clip(s.Retries)
	for _, c := range s.Calls {
		r := c.Result
		if r != nil {
			input, output, cost = input+r.InputTokens, output+r.OutputTokens, cost+r.Cost
			attempts, retries = attempts+r.Attempts, append(retries, r.Retries...)
		}
	}
	if attempts > 0 {
		span.SetAttributes(attribute.Int("probe.attempts", attempts),
			attribute.Float64("probe.cost_usd", cost),
			attribute.Float64("probe.usage.input_tokens", input),
			attribute.Float64("probe.usage.output_tokens", output))
	}
	for _, r := range retries {
		span.AddEvent("retry", api.WithTimestamp(e.run.Time(r.At)), api.WithAttributes(
			attribute.Int("probe.attempt", r.Attempt), attribute.String("probe.cause", r.Cause),
			attribute.Float64("probe.delay_ms", stats.Millis(r.Delay))))
	}
}
