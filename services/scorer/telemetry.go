package scorer

import (
	"context"

	"go.opentelemetry.io/otel/metric"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/telemetry"
	"github.com/inktrace/inktrace/internal/wire"
)

// GetTelemetry implements the ScorerService.
func (s *Scorer) GetTelemetry(context.Context, *scorerv1.GetTelemetryRequest) (*scorerv1.GetTelemetryResponse, error) {
	if s.card == nil {
		return &scorerv1.GetTelemetryResponse{}, nil
	}
	r, err := s.card.Read()
	if err != nil {
		return nil, wire.Errorf(wire.BackendFailed, "%v", err)
	}
	return &scorerv1.GetTelemetryResponse{Gpu: &scorerv1.Gpu{
		Uuid: s.card.UUID, Name: s.card.Name, UsedBytes: r.Used, FreeBytes: r.Free, TotalBytes: r.Total, Utilization: r.Utilization,
	}}, nil
}

var (
	queued = telemetry.Must(telemetry.Meter.Int64ObservableUpDownCounter("inktrace.scorer.queued.tokens", metric.WithDescription("Tokens that wait for the model or are in it.")))
	used   = telemetry.Must(telemetry.Meter.Int64ObservableUpDownCounter("hw.gpu.memory.usage", metric.WithUnit("By")))
	free   = telemetry.Must(telemetry.Meter.Int64ObservableUpDownCounter("inktrace.gpu.memory.free", metric.WithUnit("By")))
	total  = telemetry.Must(telemetry.Meter.Int64ObservableUpDownCounter("hw.gpu.memory.limit", metric.WithUnit("By")))
	busy   = telemetry.Must(telemetry.Meter.Float64ObservableGauge("hw.gpu.utilization", metric.WithUnit("1")))
)

// observe reports the queue and the GPU as metrics, until the registration is ended.
func (s *Scorer) observe() (metric.Registration, error) {
	return telemetry.Meter.RegisterCallback(func(_ context.Context, o metric.Observer) error {
		if o.ObserveInt64(queued, s.gate.Used()); s.card == nil {
			return nil
		}
		card := telemetry.With("hw.id", s.card.UUID, "hw.name", s.card.Name)
		r, err := s.card.Read()
		if err != nil {
			return err
		}
		o.ObserveInt64(used, int64(r.Used), card)
		o.ObserveInt64(free, int64(r.Free), card)
		o.ObserveInt64(total, int64(r.Total), card)
		if r.Utilization != nil {
			o.ObserveFloat64(busy, *r.Utilization, card)
		}
		return nil
	}, queued, used, free, total, busy)
}
