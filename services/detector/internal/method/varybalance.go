package method

import (
	"cmp"
	"math"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
)

// VaryBalance is from Li et al., "Variation is the Key", arXiv 2602.13226: an LLM that revises a text
// changes a human's perplexity far more than its own kind's. It takes the log perplexities of a text and
// of at least one rewrite, and gives the scores' logarithms, since an exponent can pass a thousand.
func VaryBalance(l0 float64, rewrites []float64) *detectorv1.VaryBalance {
	msd := meanOf(rewrites, func(l float64) float64 { return (l - l0) * (l - l0) })
	sign, logL0 := float64(cmp.Compare(l0, mean(rewrites))), math.Log(max(l0, least))
	v := &detectorv1.VaryBalance{LogPerplexity: l0, RewriteLogPerplexities: rewrites, Msd: msd, LogBaseScore: sign*msd + logL0}
	if len(rewrites) > 1 {
		rho := msd / max(variance(rewrites), least)
		v.Rho, v.LogExpandedScore = &rho, new(sign*rho*msd+logL0)
	}
	return v
}

func varyBalanceOf(m material) *detectorv1.VaryBalance {
	logPerplexity := func(m material) float64 { return -logLikelihood(m) }
	return VaryBalance(logPerplexity(m), m.ofRewrites(logPerplexity))
}

// The paper's scores are higher for human text.

func varyBalanceBase(m material) Result {
	v := varyBalanceOf(m)
	return Result{Score: -v.GetLogBaseScore(), VaryBalance: v}
}

func varyBalanceExpanded(m material) Result {
	v := varyBalanceOf(m)
	return Result{Score: -v.GetLogExpandedScore(), VaryBalance: v}
}
