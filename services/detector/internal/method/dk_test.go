package method

import (
	"math"
	"slices"
	"testing"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
)

func dkOf(tokens reading.Tokens) []float32 {
	m := &dk{Alpha: 0.7, Beta: 10, summary: summary{model: &scorerv1.Model{VocabularySize: 49152}}}
	tally := m.start(Subject{}, func(text material) Result { return Result{Dk: m.features(text)} })
	for from := 0; from < len(tokens.Ranks); from += 30 {
		tally.Add(reading.Passage{Tokens: reading.Tokens{
			Count:    min(30, len(tokens.Ranks)-from),
			Logprobs: tokens.Logprobs[from:], Entropies: tokens.Entropies[from:], Variances: tokens.Entropies[from:], Ranks: tokens.Ranks[from:],
		}})
	}
	return dkRow(tally.Result().Dk)
}

func TestDkFeaturesMatchNumPy(t *testing.T) {
	for _, want := range fixture.Golden[[]struct {
		reading.Tokens
		Features []float64
	}]("dk.json") {
		for i, got := range dkOf(want.Tokens) {
			if !(math.Abs(float64(got)-want.Features[i]) <= 1e-6*math.Abs(want.Features[i])) {
				t.Errorf("%d tokens: feature %d is %v, want %v", len(want.Ranks), i, got, want.Features[i])
			}
		}
	}
}

func TestDkIsFiniteWhenAllRanksAreEqual(t *testing.T) {
	for _, rank := range []uint32{1, 7} {
		for _, n := range []int{1, 300} {
			got := dkOf(reading.Tokens{Logprobs: make([]float32, n), Entropies: make([]float32, n), Ranks: slices.Repeat([]uint32{rank}, n)})
			r := float32(float64(rank-1) / 49151 * 100)
			if want := []float32{0, 0, r, r, r, 0, 0}; !slices.Equal(got, want) {
				t.Errorf("%d tokens of rank %d: got %v, want %v", n, rank, got, want)
			}
		}
	}
}
