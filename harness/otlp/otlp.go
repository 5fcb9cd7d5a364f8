// Package otlp exports iterations to an OpenTelemetry collector, over OTLP/HTTP.
package otlp

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	api "go.opentelemetry.io/otel/trace"

	"github.com/jevprobe/probe/harness/internal/output/trace"
	"github.com/jevprobe/probe/record"
)

const (
	queueSize  = 1 << 15 // spans; past it a real-time run drops them, and a simulation waits
	batchSize  = 1 << 10
	batchEvery = time.Second
	patience   = 5 * time.Second // for one batch, with its retries
)

// ParseURL checks a collector's address. One with no path gets the usual one.
func ParseURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return nil, errors.New("want the URL of an OTLP/HTTP collector, such as http://localhost:4318")
	case u.User != nil || u.RawQuery != "":
		return nil, errors.New("the URL cannot have a password or a query; put credentials in OTEL_EXPORTER_OTLP_HEADERS")
	case strings.Trim(u.Path, "/") == "":
		u.Path = "/v1/traces"
	}
	return u, nil
}

// An Exporter turns traces into spans, which a goroutine sends.
type Exporter struct {
	run      trace.Run
	provider *sdk.TracerProvider
	tracer   api.Tracer
	courier  *courier
	made     int64
}

// New returns an Exporter to the collector at u, for a run of which it has only the plan. The caller must Close it.
func New(u *url.URL, run *record.Run) (*Exporter, error) {
	exporter, err := otlptracehttp.New(context.Background(), otlptracehttp.WithEndpointURL(u.String()),
		otlptracehttp.WithRetry(otlptracehttp.RetryConfig{Enabled: true, InitialInterval: 100 * time.Millisecond, MaxInterval: time.Second, MaxElapsedTime: patience / 2}))
	if err != nil {
		return nil, err
	}
	// The environment comes last, so that OTEL_SERVICE_NAME and OTEL_RESOURCE_ATTRIBUTES win.
	about, err := resource.New(context.Background(), resource.WithAttributes(
		attribute.String("service.name", "probe"), attribute.String("service.version", run.Program), attribute.String("probe.target", run.Target.Name),
		attribute.String("probe.scenario", run.Scenario.Name), attribute.Bool("probe.simulated", run.Simulated),
	), resource.WithFromEnv())
	if err != nil {
		return nil, err
	}
	batching := []sdk.BatchSpanProcessorOption{
		sdk.WithMaxQueueSize(queueSize), sdk.WithMaxExportBatchSize(batchSize), sdk.WithBatchTimeout(batchEvery), sdk.WithExportTimeout(patience),
	}
	if run.Simulated {
		batching = append(batching, sdk.WithBlocking())
	}
	e := &Exporter{courier: &courier{SpanExporter: exporter}}
	e.courier.awaited.Store(run.Simulated)
	e.provider = sdk.NewTracerProvider(sdk.WithResource(about), sdk.WithSampler(sdk.AlwaysSample()), sdk.WithBatcher(e.courier, batching...))
	e.tracer = e.provider.Tracer("github.com/jevprobe/probe")
	return e, nil
}

// Add implements record.Sink.
func (e *Exporter) Add(event record.Event) {
	if event.Run != nil {
		e.run = trace.RunOf(event.Run)
	}
}

// Close sends what is left. Its error counts the spans that the collector did not confirm, and says why.
func (e *Exporter) Close() error {
	e.courier.awaited.Store(true)
	_ = e.provider.Shutdown(context.Background()) // the courier keeps the failures
	lost := e.made - e.courier.delivered
	switch {
	case lost == 0:
		return nil
	case e.courier.failure == "":
		return fmt.Errorf("%d of %d spans were dropped, because the collector could not keep up with the run", lost, e.made)
	}
	return fmt.Errorf("%d of %d spans could not be delivered: %s", lost, e.made, e.courier.failure)
}
