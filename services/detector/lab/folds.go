package lab

import (
	"cmp"
	"maps"
	"slices"

	"github.com/inktrace/inktrace/services/detector/internal/method"
)

const foldCount = 5

// assignFolds gives each sample a fold. A source stays whole where it can: in a
// language that has both labels in enough sources for others to train on.
// Elsewhere only groups stay whole.
func assignFolds(samples []scored[method.Sample]) []int {
	type class struct {
		language string
		llm      bool
	}
	sizes, sources := map[string]int{}, map[class]map[string]int{}
	for _, s := range samples {
		c := class{s.result.Language, s.LLM}
		if sources[c] == nil {
			sources[c] = map[string]int{}
		}
		sources[c][s.source()]++
		sizes[s.source()]++
	}

	// The largest source goes first, each to the fold that is smallest so far.
	sourceFolds, foldSizes := map[string]int{}, make([]int, foldCount)
	for _, source := range slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) }) {
		fold := slices.Index(foldSizes, slices.Min(foldSizes))
		sourceFolds[source] = fold
		foldSizes[fold] += sizes[source]
	}
	// spread reports whether every fold can be left out, and leave a third of a class.
	spread := func(c class) bool {
		inFold, total := make([]int, foldCount), 0
		for source, n := range sources[c] {
			inFold[sourceFolds[source]] += n
			total += n
		}
		return total > 0 && 3*slices.Max(inFold) <= 2*total
	}

	folds := make([]int, len(samples))
	for i, s := range samples {
		folds[i] = int(s.result.Group>>16) % foldCount
		if language := s.result.Language; spread(class{language, true}) && spread(class{language, false}) {
			folds[i] = sourceFolds[s.source()]
		}
	}
	return folds
}
