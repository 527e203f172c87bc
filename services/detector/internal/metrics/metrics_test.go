package metrics

import (
	"math"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
)

func TestFiguresMatchScikitLearn(t *testing.T) {
	want := fixture.Golden[struct{ Human, LLM, Figures []float64 }]("ranking.json")
	scores := NewScores(want.Human, want.LLM)
	auroc, low, high := scores.AUROC()
	for i, got := range []float64{auroc, low, high, scores.Caught(0.01), scores.Caught(0.05)} {
		if !(math.Abs(got-want.Figures[i]) < 1e-9) {
			t.Errorf("figure %d is %v, want %v", i, got, want.Figures[i])
		}
	}
}

func TestAPerfectSmallSampleLeavesDoubt(t *testing.T) {
	if auroc, low, high := NewScores([]float64{1, 2, 3}, []float64{4, 5, 6}).AUROC(); auroc != 1 || high != 1 || low > 0.5 {
		t.Errorf("got %v, from %v to %v", auroc, low, high)
	}
}
