package chat

import (
	"context"
	"errors"
	"slices"
	"time"

	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/inktrace/inktrace/internal/telemetry"
)

var (
	durations = telemetry.Seconds("gen_ai.client.operation.duration", "The time that each request to the chat API takes.")
	spent     = telemetry.Must(telemetry.Meter.Int64Histogram("gen_ai.client.token.usage", metric.WithUnit("{token}"),
		metric.WithDescription("The tokens that each request to the chat API costs."), metric.WithExplicitBucketBoundaries(16, 64, 256, 1024, 4096, 16384)))
)

// observe begins a span for one request. end records how it went and what it cost.
func (c *Client) observe(ctx context.Context) (_ context.Context, end func(Reply, error)) {
	start, about := time.Now(), []string{"gen_ai.operation.name", "chat", "gen_ai.provider.name", c.Provider, "gen_ai.request.model", c.Model}
	ctx, endStage := telemetry.Stage(ctx, "chat", about...)
	return ctx, func(reply Reply, err error) {
		defer endStage()
		for kind, tokens := range map[string]int64{"input": reply.InputTokens, "output": reply.OutputTokens} {
			if tokens > 0 {
				spent.Record(ctx, tokens, telemetry.With(slices.Concat(about, []string{"gen_ai.token.type", kind})...))
			}
		}
		if failure, ok := errors.AsType[*Error](err); ok {
			trace.SpanFromContext(ctx).SetStatus(codes.Error, failure.Error())
			about = append(about, "error.type", failure.Kind.String())
		}
		durations.Record(ctx, time.Since(start).Seconds(), telemetry.With(about...))
	}
}
