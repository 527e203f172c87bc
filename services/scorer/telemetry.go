package scorer

import (
	"context"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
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

// observeGPU reports the card's readings as metrics, until the registration is ended.
func (s *Scorer) observeGPU() (metric.Registration, error) {
	// An instrument fails only for a bad name.
	meter := otel.Meter("inktrace/scorer")
	used, _ := meter.Int64ObservableUpDownCounter("hw.gpu.memory.usage", metric.WithUnit("By"))
	free, _ := meter.Int64ObservableUpDownCounter("inktrace.gpu.memory.free", metric.WithUnit("By"))
	total, _ := meter.Int64ObservableUpDownCounter("hw.gpu.memory.limit", metric.WithUnit("By"))
	busy, _ := meter.Float64ObservableGauge("hw.gpu.utilization", metric.WithUnit("1"))
	card := metric.WithAttributes(attribute.String("hw.id", s.card.UUID), attribute.String("hw.name", s.card.Name))
	return meter.RegisterCallback(func(_ context.Context, o metric.Observer) error {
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
	}, used, free, total, busy)
}
