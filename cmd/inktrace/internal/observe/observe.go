// Package observe sets up a server's logs, traces and metrics.
package observe

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/contrib/exporters/autoexport"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	otelprometheus "go.opentelemetry.io/otel/exporters/prometheus"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	"go.opentelemetry.io/otel/sdk/trace"
)

// Telemetry is the process's providers.
type Telemetry struct {
	// Metrics serves them to Prometheus.
	Metrics http.Handler

	traces *trace.TracerProvider
	meters *metric.MeterProvider
}

// Start makes the global providers. They export only where the OTEL_* variables say.
func Start(ctx context.Context, service string) (*Telemetry, error) {
	self, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", service)), resource.WithFromEnv())
	if err != nil {
		return nil, err
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	scraped, err := otelprometheus.New(otelprometheus.WithRegisterer(registry), otelprometheus.WithoutScopeInfo())
	if err != nil {
		return nil, err
	}
	traceOptions, meterOptions := []trace.TracerProviderOption{trace.WithResource(self)}, []metric.Option{metric.WithResource(self), metric.WithReader(scraped)}
	if isExported("TRACES") {
		exporter, err := autoexport.NewSpanExporter(ctx)
		if err != nil {
			return nil, err
		}
		traceOptions = append(traceOptions, trace.WithBatcher(exporter))
	}
	if isExported("METRICS") {
		reader, err := autoexport.NewMetricReader(ctx)
		if err != nil {
			return nil, err
		}
		meterOptions = append(meterOptions, metric.WithReader(reader))
	}

	t := &Telemetry{promhttp.HandlerFor(registry, promhttp.HandlerOpts{}), trace.NewTracerProvider(traceOptions...), metric.NewMeterProvider(meterOptions...)}
	otel.SetTracerProvider(t.traces) // even with no exporter, it gives the log its trace ids
	otel.SetMeterProvider(t.meters)
	otel.SetTextMapPropagator(propagation.TraceContext{}) // no baggage, which would reach the chat API
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { slog.Warn("telemetry failed", "cause", err) }))
	return t, nil
}

// isExported is needed because the SDK's own default is to send to localhost.
func isExported(signal string) bool {
	set := os.Getenv("OTEL_"+signal+"_EXPORTER") + os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT") + os.Getenv("OTEL_EXPORTER_OTLP_"+signal+"_ENDPOINT")
	return set != "" && !strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true")
}

// Stop sends what is left.
func (t *Telemetry) Stop(ctx context.Context) error {
	return errors.Join(t.traces.Shutdown(ctx), t.meters.Shutdown(ctx))
}
