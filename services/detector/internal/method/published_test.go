package method

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/services/detector/internal/document"
	"github.com/inktrace/inktrace/services/detector/internal/fit"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
	"github.com/inktrace/inktrace/services/detector/internal/rewrites"
)

// apply scores the first of texts, with the others as its rewrites. A regression adds up its features.
func apply(kind Kind, texts []rewrites.Scored) Result {
	for i := range texts {
		texts[i].Count = len(texts[i].Ranks)
	}
	m := kind.New(&scorerv1.Model{})
	if r, ok := m.(*regression); ok {
		n := len(r.names)
		r.Regression = fit.Logistic{Scaler: fit.Scaler{Mean: make([]float32, n), Scale: slices.Repeat([]float32{1}, n)}, Weights: slices.Repeat([]float64{1}, n)}
	}
	tally := m.Start(Subject{
		Document: &document.Document{Passages: []document.Passage{{End: len(texts[0].Text)}}},
		Rewrites: &rewrites.Set{Original: texts[0].Text, Scored: texts[1:]},
	})
	tally.Add(reading.Passage{Tokens: texts[0].Tokens})
	return tally.Result()
}

func numbers(r Result) []float64 {
	all := []float64{r.Score}
	if v := r.VaryBalance; v != nil {
		return append(append(all, v.LogPerplexity, v.Msd, v.GetRho()), v.RewriteLogPerplexities...)
	}
	for _, name := range slices.Concat(gltrNames, raidarNames) {
		if value, ok := r.Statistics[name]; ok {
			all = append(all, value)
		}
	}
	return all
}

func TestEveryMethodMatchesNumPy(t *testing.T) {
	for _, golden := range fixture.Golden[[]struct {
		Texts   []rewrites.Scored
		Methods map[string][]float64
	}]("published.json") {
		for _, kind := range Kinds[MainKinds:] {
			got, want := numbers(apply(kind, golden.Texts)), golden.Methods[kind.Name]
			if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-5*math.Abs(b)+1e-7 }) {
				t.Errorf("%s on %d tokens: got %v, want %v", kind.Name, golden.Texts[0].Count, got, want)
			}
		}
	}
}

func TestEveryMethodIsFiniteOnCertainTokens(t *testing.T) {
	certain := func(n int, logprob float32) rewrites.Scored {
		zeros := make([]float32, n)
		return rewrites.Scored{Text: ".", Tokens: reading.Tokens{
			Logprobs: slices.Repeat([]float32{logprob}, n), Entropies: zeros, Variances: zeros, CrossEntropies: zeros, Ranks: slices.Repeat([]uint32{1}, n),
		}}
	}
	for _, kind := range Kinds[MainKinds:] {
		for _, texts := range [][]rewrites.Scored{
			{certain(1, 0), certain(1, 0), certain(1, 0)},
			{certain(500, -30), certain(7, -0.1), certain(7, -0.1), certain(7, -0.1)},
		} {
			r := apply(kind, texts)
			if r.Read == 0 || slices.ContainsFunc(numbers(r), func(x float64) bool { return math.IsNaN(x) || math.Abs(x) > 1e13 }) {
				t.Errorf("%s gave %v", kind.Name, numbers(r))
			}
		}
	}
}

func TestVaryBalanceMovesAwayFromTheRewrites(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		l0, others := 1+3*random.Float64(), make([]float64, 1+random.IntN(5))
		for i := range others {
			others[i] = 1 + 3*random.Float64()
		}
		v := VaryBalance(l0, others)
		base, expanded := v.LogBaseScore-math.Log(l0), v.GetLogExpandedScore()-math.Log(l0)
		// MSD is the variance plus a square, so rho is at least 1.
		if base*(l0-mean(others)) <= 0 || (v.Rho == nil) != (len(others) == 1) || v.Rho != nil && expanded/base < 1-1e-9 {
			t.Fatalf("%v and %v gave %v", l0, others, v)
		}
	}
}
