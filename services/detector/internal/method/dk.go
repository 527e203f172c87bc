package method

import (
	"math"
	"slices"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/services/detector/internal/document"
	"github.com/inktrace/inktrace/services/detector/internal/fit"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
)

// dk is a logistic regression on seven features of a text's first tokens. It is
// from "Detection of LLM-Generated Text vs. Human Text via DeepSeek-R1
// Multi-Feature Fusion", Information 2026, 17(4), 320.
type dk struct {
	Alpha      float64      `json:"alpha"`
	Beta       float64      `json:"beta"`
	C          float64      `json:"c"`
	Regression fit.Logistic `json:"regression"`

	model *scorerv1.Model
}

const dkTokens = 512

func newDk(model *scorerv1.Model) Method { return &dk{model: model} }

func (m *dk) Needs() reading.Needs { return reading.Needs{MaxTokens: dkTokens} }

func (m *dk) Whole() bool { return m.Beta > 0 && m.Regression.Takes(len(DkFeatures{}.vector())) }

func (m *dk) Start(*document.Document) Tally { return &dkTally{dk: m} }

type dkTally struct {
	*dk
	logprobs, entropies, ranks []float64
}

func (t *dkTally) Add(p reading.Passage) {
	// A shared pass may read further than Dk does.
	limit := dkTokens - 1
	if t.model.GetAddsBos() {
		limit++
	}
	for i := range min(p.Count, limit-len(t.ranks)) {
		t.logprobs, t.entropies = append(t.logprobs, float64(p.Logprobs[i])), append(t.entropies, float64(p.Entropies[i]))
		t.ranks = append(t.ranks, float64(p.Ranks[i]-1)/float64(t.model.GetVocabularySize()-1)*100)
	}
}

func (t *dkTally) Result() Result {
	if len(t.ranks) == 0 {
		return Result{}
	}
	features := t.features()
	return Result{Score: t.Regression.Logit(features.vector()), Dk: &features}
}

// DkFeatures are the paper's quantities.
type DkFeatures struct {
	TextLogScore, SeqProbScore float64
	// These five make up the paper's TokenRankScore.
	P25, P50, P75, Skewness, Volatility float64
}

func (f DkFeatures) vector() []float32 {
	return []float32{
		float32(f.TextLogScore), float32(f.SeqProbScore),
		float32(f.P25), float32(f.P50), float32(f.P75), float32(f.Skewness), float32(f.Volatility),
	}
}

func (t *dkTally) features() DkFeatures {
	sorted := slices.Sorted(slices.Values(t.ranks))
	return DkFeatures{
		TextLogScore: t.textLogScore(t.Alpha, t.Beta), SeqProbScore: seqProbScore(t.logprobs),
		P25: percentile(sorted, 25), P50: percentile(sorted, 50), P75: percentile(sorted, 75),
		Skewness: skewness(t.ranks), Volatility: volatility(t.ranks),
	}
}

func (t *dkTally) textLogScore(alpha, beta float64) float64 {
	return -mean(t.logprobs) + alpha/math.Log10(float64(len(t.logprobs))+beta)*mean(t.entropies)
}

func seqProbScore(logprobs []float64) (score float64) {
	for i, logprob := range logprobs {
		score += max(math.Cos(math.Pi*float64(i+1)/float64(2*len(logprobs))), 0.1) * logprob
	}
	return score
}

// percentile interpolates linearly, as NumPy does.
func percentile(sorted []float64, percent float64) float64 {
	index, fraction := math.Modf(percent / 100 * float64(len(sorted)-1))
	low, high := sorted[int(index)], sorted[min(int(index)+1, len(sorted)-1)]
	return low + fraction*(high-low)
}

func skewness(values []float64) float64 {
	if slices.Min(values) == slices.Max(values) {
		return 0
	}
	centre, n := mean(values), float64(len(values))
	var second, third float64
	for _, value := range values {
		d := value - centre
		second, third = second+d*d/n, third+d*d*d/n
	}
	return third / math.Pow(second, 1.5)
}

func volatility(values []float64) float64 {
	var change float64
	for i := 1; i < len(values); i++ {
		change += math.Abs(values[i]-values[i-1]) / float64(len(values)-1)
	}
	if change == 0 {
		return 0
	}
	return change / mean(values)
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
