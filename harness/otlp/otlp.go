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
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	api "go.opentelemetry.io/otel/trace"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/output/trace"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
)

const (
	queueSize  = 1 << 15 // spans; past it a real-time run drops them, and a simulation waits
	batchSize  = 1 << 10
	batchEvery = time.Second
	patience   = 5 * time.Second // for one batch, with its retries
)

// parseURL checks a collector's address. One with no path gets the usual one.
func parseURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	switch {
	case err != nil, u.Scheme != "http" && u.Scheme != "https", u.Hostname() == "":
		return nil, errors.New("want the URL of an OTLP/HTTP collector, such as http://localhost:4318")
	case u.User != nil || u.RawQuery != "":
		return nil, errors.New("the URL cannot have a password or a query; " +
			"put credentials in OTEL_EXPORTER_OTLP_HEADERS")
	case strings.Trim(u.Path, "/") == "":
		u.Path = "/v1/traces"
	}
	return u, nil
}

// Output sends each iteration, as one trace, to the collector at a URL. Lost spans are a warning, not an error.
func Output(collector string) harness.Output { return &exporter{collector: collector} }

// An exporter turns traces into spans, which a goroutine sends.
type exporter struct {
	collector string

	run      trace.Run
	provider *sdk.TracerProvider
	tracer   api.Tracer
	delivery *delivery
	made     int
}

func (e *exporter) Check(*record.Run) error {
	_, err := parseURL(e.collector)
	return setting.OTLP.Wrap(err)
}

func (e *exporter) Open(run *record.Run, _ func(error)) error {
	// The environment comes last, so that OTEL_SERVICE_NAME and OTEL_RESOURCE_ATTRIBUTES win.
	about, err := resource.New(context.Background(), resource.WithAttributes(
		attribute.String("service.name", "probe"),
		attribute.String("service.version", run.Program),
		attribute.String("probe.target", run.Target.Name),
		attribute.String("probe.scenario", run.Scenario.Name),
		attribute.Bool("probe.simulated", run.Simulated),
	), resource.WithFromEnv())
	if err != nil {
		return setting.OTLP.Wrap(err)
	}
	u, err := parseURL(e.collector)
	if err != nil {
		return setting.OTLP.Wrap(err)
	}
	e.delivery = &delivery{url: u.String()}
	uploader, err := otlptrace.New(context.Background(), e.delivery)
	if err != nil {
		return setting.OTLP.Wrap(err)
	}
	e.delivery.awaited.Store(run.Simulated)
	batching := []sdk.BatchSpanProcessorOption{
		sdk.WithMaxQueueSize(queueSize), sdk.WithMaxExportBatchSize(batchSize),
		sdk.WithBatchTimeout(batchEvery), sdk.WithExportTimeout(patience),
	}
	if run.Simulated {
		batching = append(batching, sdk.WithBlocking())
	}
	e.provider = sdk.NewTracerProvider(
		sdk.WithResource(about), sdk.WithSampler(sdk.AlwaysSample()), sdk.WithBatcher(uploader, batching...))
	e.tracer, e.made = e.provider.Tracer("github.com/jevprobe/probe"), 0
	return nil
}

func (e *exporter) Add(event record.Event) {
	if event.Run != nil {
		e.run = trace.RunOf(event.Run)
	}
}

// Close sends what is left. Its warning counts the spans that the collector did not confirm, and says why.
func (e *exporter) Close() (warning string, err error) {
	e.delivery.awaited.Store(true)
	_ = e.provider.Shutdown(context.Background()) // the delivery keeps the failures
	lost := e.made - e.delivery.delivered
	if lost == 0 {
		return "", nil
	}
	what := "could not be delivered: " + e.delivery.failure
	if e.delivery.failure == "" {
		what = "were dropped, because the collector could not keep up with the run"
	}
	return fmt.Sprintf("%s: %d of %d spans %s.", setting.OTLP, lost, e.made, what), nil
}
