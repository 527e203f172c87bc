// Package metrics measures how well scores tell LLM texts from human ones.
package metrics

import (
	"math"
	"slices"
	"sort"
)

// Scores holds those of each class, in rising order. Its methods need at least one of each.
type Scores struct{ Human, LLM []float64 }

// NewScores sorts the scores in place.
func NewScores(human, llm []float64) Scores {
	slices.Sort(human)
	slices.Sort(llm)
	return Scores{human, llm}
}

// AUROC is the chance that an LLM text outscores a human one, with ties as
// half, and its 95% interval: DeLong's, on the logit scale so that it stays within 0 and 1.
func (s Scores) AUROC() (auroc, low, high float64) {
	auroc, llmVariance := placements(s.LLM, s.Human)
	_, humanVariance := placements(s.Human, s.LLM)
	if auroc == 0 || auroc == 1 {
		// DeLong's variance is 0 here. The smaller class's number of independent pairs all went one way.
		doubt := 1 - math.Pow(0.05, 1/float64(min(len(s.Human), len(s.LLM))))
		return auroc, max(auroc-doubt, 0), min(auroc+doubt, 1)
	}
	odds, factor := auroc/(1-auroc), math.Exp(1.96*math.Sqrt(llmVariance+humanVariance)/(auroc*(1-auroc)))
	return auroc, odds / (odds + factor), odds / (odds + 1/factor)
}

// placements returns the mean share of others that each of scores beats, and that mean's variance.
func placements(scores, others []float64) (mean, variance float64) {
	var sum, squares float64
	for _, score := range scores {
		below, _ := slices.BinarySearch(others, score)
		share := float64(below+atMost(others, score)) / float64(2*len(others))
		sum, squares = sum+share, squares+share*share
	}
	n := float64(len(scores))
	return sum / n, max(squares-sum*sum/n, 0) / max(n-1, 1) / n
}

// Caught is the share of LLM texts above the lowest threshold that flags at most rate of the human ones.
func (s Scores) Caught(rate float64) float64 {
	allowed := int(rate*float64(len(s.Human)) + 1e-9)
	if allowed >= len(s.Human) {
		return 1
	}
	return 1 - float64(atMost(s.LLM, s.Human[len(s.Human)-1-allowed]))/float64(len(s.LLM))
}

func atMost(sorted []float64, limit float64) int {
	return sort.Search(len(sorted), func(i int) bool { return sorted[i] > limit })
}
