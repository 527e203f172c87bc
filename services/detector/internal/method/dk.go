package method

import (
	"math"
	"slices"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/services/detector/internal/fit"
)

// dk is a logistic regression on seven features of a text's first tokens. It is
// from "Detection of LLM-Generated Text vs. Human Text via DeepSeek-R1
// Multi-Feature Fusion", Information 2026, 17(4), 320.
type dk struct {
	Alpha      float64      `json:"alpha"`
	Beta       float64      `json:"beta"`
	C          float64      `json:"c"`
	Regression fit.Logistic `json:"regression"`

	summary
}

func newDk(kind Kind, model *scorerv1.Model) Method { return &dk{summary: summary{kind, model}} }

func (m *dk) Whole() bool { return m.Beta > 0 && m.Regression.Takes(len(dkRow(nil))) }

func (m *dk) Start(subject Subject) Tally {
	return m.start(subject, func(text material) Result {
		features := m.features(text)
		return Result{Score: m.Regression.Logit(dkRow(features)), Dk: features}
	})
}

func (m *dk) features(text material) *detectorv1.DkFeatures {
	ranks := make([]float64, text.Count)
	for i, rank := range text.Ranks {
		ranks[i] = float64(rank-1) / float64(m.model.GetVocabularySize()-1) * 100
	}
	sorted := slices.Sorted(slices.Values(ranks))
	return &detectorv1.DkFeatures{
		TextLogScore: m.textLogScore(text), SeqProbScore: seqProbScore(text.Logprobs),
		// These five make up the paper's TokenRankScore.
		RankP25: percentile(sorted, 25), RankP50: percentile(sorted, 50), RankP75: percentile(sorted, 75),
		RankSkewness: skewness(ranks), RankVolatility: volatility(ranks),
	}
}

func dkRow(f *detectorv1.DkFeatures) []float32 {
	return fit.Row(f.GetTextLogScore(), f.GetSeqProbScore(), f.GetRankP25(), f.GetRankP50(), f.GetRankP75(), f.GetRankSkewness(), f.GetRankVolatility())
}

func (m *dk) textLogScore(text material) float64 {
	return -mean(text.Logprobs) + m.Alpha/math.Log10(float64(text.Count)+m.Beta)*mean(text.Entropies)
}

func seqProbScore(logprobs []float32) (score float64) {
	for i, logprob := range logprobs {
		score += max(math.Cos(math.Pi*float64(i+1)/float64(2*len(logprobs))), 0.1) * float64(logprob)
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
	centre, second := mean(values), variance(values)
	if second == 0 {
		return 0
	}
	return meanOf(values, func(value float64) float64 { return (value - centre) * (value - centre) * (value - centre) }) / math.Pow(second, 1.5)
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
