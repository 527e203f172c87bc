package scorer

import (
	"errors"
	"os"
	"testing"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/scorer/internal/backend"
	"github.com/inktrace/inktrace/services/scorer/internal/gpu"
)

func TestTelemetryIsServedOrAbsent(t *testing.T) {
	reader := metric.NewManualReader()
	otel.SetMeterProvider(metric.NewMeterProvider(metric.WithReader(reader)))
	observe := func(c client) (*scorerv1.Gpu, map[string]metricdata.Aggregation) {
		var collected metricdata.ResourceMetrics
		fixture.Check(reader.Collect(t.Context(), &collected))
		metrics := map[string]metricdata.Aggregation{}
		for _, scope := range collected.ScopeMetrics {
			for _, m := range scope.Metrics {
				metrics[m.Name] = m.Data
			}
		}
		return fixture.Must(c.GetTelemetry(t.Context(), &scorerv1.GetTelemetryRequest{})).Gpu, metrics
	}
	if card, metrics := observe(startTiny(t)); card != nil || metrics["hw.gpu.memory.usage"] != nil {
		t.Errorf("on the CPU: got %v and %v", card, metrics)
	}

	model := fixture.Must(load(t.Context(), Config{Model: fixture.TinyModel(t, nil)}))
	model.options.GPU = &gpu.GPU{Card: &gpu.Card{UUID: "MIG-1", Read: func() (gpu.Reading, error) { return gpu.Reading{Used: 3, Free: 4, Total: 8}, nil }}}
	card, metrics := observe(serve(t, fixture.Must(assemble(model, 0))))
	used := metrics["hw.gpu.memory.usage"].(metricdata.Sum[int64]).DataPoints[0]
	if id, _ := used.Attributes.Value("hw.id"); used.Value != 3 || id.AsString() != "MIG-1" || metrics["hw.gpu.utilization"] != nil ||
		card.UsedBytes != 3 || card.FreeBytes != 4 || card.TotalBytes != 8 || card.Utilization != nil {
		t.Errorf("got %v and %v", card, metrics)
	}
}

// exhausted is a real backend that has no memory for long texts.
type exhausted struct{ backend.Backend }

func (e exhausted) Run(batch backend.Batch) ([]backend.Result, error) {
	if len(batch.Sequences[0].Tokens) > 100 {
		return nil, errors.New("out of memory")
	}
	return e.Backend.Run(batch)
}

func TestRunningOutOfMemoryFailsOneBatch(t *testing.T) {
	model := fixture.Must(load(t.Context(), Config{Model: fixture.TinyModel(t, nil)}))
	model.backend = exhausted{model.backend}
	c := serve(t, fixture.Must(assemble(model, 0)))
	if _, err := c.parts(&request{Text: letters(1, 200)}); wire.ReasonOf(err) != wire.BackendFailed || len(c.score("abc").Logprobs) != 2 {
		t.Error(err)
	}
}

func TestAFailedPassLeavesALibraryUsable(t *testing.T) {
	eachBackend(t, func(t *testing.T, e engine) {
		ownCache(t)
		model := fixture.Must(load(t.Context(), e.tiny(t, nil))).backend
		defer model.Close()
		run := func(token uint32) error {
			_, err := model.Run(backend.Batch{Sequences: []backend.Sequence{{Tokens: []uint32{token, 1}, From: 1}}})
			return err
		}
		if bad, good := run(1<<30), run(1); bad == nil || good != nil {
			t.Errorf("got %v, and then %v", bad, good)
		}
	})
}

// TestOnARealGPU is run by bench/gpu.
func TestOnARealGPU(t *testing.T) {
	selector := fixture.Need(t, "INKTRACE_TEST_GPU", "a GPU")
	config := Config{GPU: selector, Model: os.Getenv("INKTRACE_MODEL"), Library: os.Getenv("INKTRACE_LIBRARY")}
	pinned := fixture.Must(gpu.Pin(selector))
	var before gpu.Reading
	if pinned.Card != nil {
		config.GPU, before = pinned.Card.UUID, fixture.Must(pinned.Card.Read())
	}
	c := serve(t, fixture.Must(New(t.Context(), config)))
	checkAgainstTransformers(t, c)
	if long := c.score(fixture.Opticks(100_000, 40_000)); len(long.Logprobs) != len(long.TokenIds)-1 {
		t.Errorf("got %d logprobs for %d tokens", len(long.Logprobs), len(long.TokenIds))
	}
	// The weights must have gone to the very card that NVML reports on.
	after := fixture.Must(c.GetTelemetry(t.Context(), &scorerv1.GetTelemetryRequest{})).Gpu
	if pinned.Card != nil && (after.GetUuid() != pinned.Card.UUID || after.GetUsedBytes() < before.Used+200<<20) {
		t.Errorf("the card had %v, and then %v", before, after)
	}
}
