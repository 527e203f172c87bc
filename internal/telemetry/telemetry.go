// Package telemetry is how the services report to OpenTelemetry. Until a
// program sets its providers, reporting does nothing. No attribute may hold a text or a key.
package telemetry

import (
	"context"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"
)

const scope = "github.com/inktrace/inktrace"

// Meter makes the services' instruments.
var Meter = otel.Meter(scope)

// Must returns an instrument, which can fail only for a bad name.
func Must[T any](instrument T, err error) T {
	if err != nil {
		panic(err)
	}
	return instrument
}

// Seconds makes a histogram of durations, from a millisecond to the time that a book takes.
func Seconds(name, description string) metric.Float64Histogram {
	return Must(Meter.Float64Histogram(name, metric.WithUnit("s"), metric.WithDescription(description),
		metric.WithExplicitBucketBoundaries(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)))
}

// With gives a measurement its attributes, from names and values in turn.
func With(pairs ...string) metric.MeasurementOption {
	return metric.WithAttributes(attributes(pairs)...)
}

func attributes(pairs []string) (all []attribute.KeyValue) {
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, attribute.String(pairs[i], pairs[i+1]))
	}
	return all
}

var stages = Seconds("inktrace.stage.duration", "The time that each stage of a request takes.")

// Stage begins a span. Calling end finishes it, and records its duration.
func Stage(ctx context.Context, name string, pairs ...string) (_ context.Context, end func()) {
	start := time.Now()
	ctx, span := otel.Tracer(scope).Start(ctx, name, trace.WithAttributes(attributes(pairs)...))
	return ctx, func() {
		span.End()
		stages.Record(ctx, time.Since(start).Seconds(), With("stage", name))
	}
}
