package method

import (
	"slices"
	"strings"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/wire"
)

// Kind describes a method.
type Kind struct {
	Name string
	// Rewrites is the fewest that it can give a score from. 0 uses none.
	Rewrites int
	// Sibling is set if it needs the scorer's second model.
	Sibling bool
	// Spans is set if it says which parts an LLM wrote, which takes hidden states.
	Spans bool

	make func(Kind, *scorerv1.Model) Method
}

// Kinds lists the methods. The first MainKinds are the product's own choice, the most accurate first.
var Kinds = []Kind{
	{Name: "fusion", Spans: true, make: newFusion},
	{Name: "fast", Spans: true, make: newFast},
	{Name: "dk", make: newDk},
	{Name: "varybalance", Rewrites: 1, make: formulaOf(varyBalanceBase)},
	{Name: "varybalance-expanded", Rewrites: 2, make: formulaOf(varyBalanceExpanded)},
	{Name: "log-likelihood", make: baseline(higher, logLikelihood)},
	{Name: "rank", make: baseline(lower, meanRank)},
	{Name: "log-rank", make: baseline(lower, logRank)},
	{Name: "entropy", make: baseline(lower, meanEntropy)},
	{Name: "gltr", make: regressionOn(gltrNames, gltr)},
	{Name: "lrr", make: baseline(higher, lrr)},
	{Name: "fast-detectgpt", make: baseline(higher, fastDetectGPT)},
	{Name: "binoculars", Sibling: true, make: baseline(lower, binoculars)},
	// These two were published with T5's mask filling in place of a chat model's rewrites.
	{Name: "detectgpt-variant", Rewrites: 1, make: baseline(higher, detectGPT)},
	{Name: "npr-variant", Rewrites: 1, make: baseline(higher, npr)},
	{Name: "raidar", Rewrites: 1, make: regressionOn(raidarNames, raidar)},
}

// MainKinds is how many of Kinds are worked on when none is named.
const MainKinds = 3

// Find returns the kinds with the given names.
func Find(names ...string) ([]Kind, error) {
	kinds := make([]Kind, len(names))
	for i, name := range names {
		at := slices.IndexFunc(Kinds, func(k Kind) bool { return k.Name == name })
		if at < 0 {
			// The name is not quoted, since a text may have been put in its place, and traces record errors.
			return nil, wire.Errorf(wire.UnknownMethod, "there is no such method; choose from %s", strings.Join(Names(Kinds), ", "))
		}
		kinds[i] = Kinds[at]
	}
	return kinds, nil
}

// Names returns those of kinds.
func Names(kinds []Kind) (names []string) {
	for _, k := range kinds {
		names = append(names, k.Name)
	}
	return names
}

// RewritesFor returns the fewest rewrites that serve all of kinds.
func RewritesFor(kinds []Kind) (least int) {
	for _, k := range kinds {
		least = max(least, k.Rewrites)
	}
	return least
}

// Check returns an error unless the scorer's model gives what the method needs.
func (k Kind) Check(model *scorerv1.Model) error {
	switch {
	case k.Sibling && model.GetSibling() == "":
		return wire.Errorf(wire.NotConfigured, "%s needs a second model; start the scorer with --sibling-model", k.Name)
	case k.Spans && model.GetNoStates():
		served := slices.DeleteFunc(slices.Clone(Kinds), func(other Kind) bool { return other.Spans || other.Sibling })
		return wire.Errorf(wire.NotConfigured, "%s needs hidden states, and the graph of %s has been fused so that it shows none; it can serve %s",
			k.Name, model.GetName(), strings.Join(Names(served), ", "))
	}
	return nil
}

// New returns the method, untrained.
func (k Kind) New(model *scorerv1.Model) Method { return k.make(k, model) }
