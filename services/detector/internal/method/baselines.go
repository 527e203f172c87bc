package method

import (
	"cmp"
	"math"
	"strings"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
)

// These say which way a statistic lies for an LLM's text.
const higher, lower = 1, -1

// baseline makes a method of one statistic.
func baseline(sign float64, statistic func(material) float64) func(Kind, *scorerv1.Model) Method {
	return func(kind Kind, model *scorerv1.Model) Method {
		name := strings.ReplaceAll(kind.Name, "-", "_")
		return formulaOf(func(m material) Result {
			value := statistic(m)
			return Result{Score: sign * value, Statistics: map[string]float64{name: value}}
		})(kind, model)
	}
}

// least stands in for a denominator of 0, as when every token has rank 1.
const least = 1e-6

func logLikelihood(m material) float64 { return mean(m.Logprobs) }

func meanRank(m material) float64 { return mean(m.Ranks) }

func logRank(m material) float64 {
	return meanOf(m.Ranks, func(rank uint32) float64 { return math.Log(float64(rank)) })
}

func meanEntropy(m material) float64 { return mean(m.Entropies) }

// lrr is from Su et al., DetectLLM, 2023.
func lrr(m material) float64 { return -logLikelihood(m) / max(logRank(m), least) }

// fastDetectGPT is from Bao et al., 2024, with one model to sample and to score.
func fastDetectGPT(m material) float64 {
	n := float64(m.Count)
	return n * (mean(m.Logprobs) + mean(m.Entropies)) / math.Sqrt(max(n*mean(m.Variances), least))
}

// binoculars is from Hans et al., 2024.
func binoculars(m material) float64 { return -logLikelihood(m) / max(mean(m.CrossEntropies), least) }

// detectGPT is from Mitchell et al., 2023.
func detectGPT(m material) float64 {
	perturbed := m.ofRewrites(logLikelihood)
	return (logLikelihood(m) - mean(perturbed)) / cmp.Or(math.Sqrt(variance(perturbed)), 1)
}

// npr is from Su et al., DetectLLM, 2023.
func npr(m material) float64 { return mean(m.ofRewrites(logRank)) / max(logRank(m), least) }

var gltrNames = []string{"rank_1_10", "rank_11_100", "rank_101_1000", "rank_above_1000"}

// gltr is from Gehrmann et al., 2019: the shares of tokens in four ranges of rank.
func gltr(m material) []float64 {
	shares := make([]float64, len(gltrNames))
	for _, rank := range m.Ranks {
		band := 0
		for limit := uint32(10); rank > limit && band < len(shares)-1; limit *= 10 {
			band++
		}
		shares[band] += 1 / float64(m.Count)
	}
	return shares
}

func (m material) ofRewrites(statistic func(material) float64) (values []float64) {
	for _, r := range m.rewrites {
		values = append(values, statistic(material{Scored: r}))
	}
	return values
}
