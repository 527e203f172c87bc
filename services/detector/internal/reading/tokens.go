package reading

import (
	"slices"

	"github.com/inktrace/inktrace/internal/bfloat16"
)

// Tokens is what the scorer said about a run of scored tokens. The statistics
// are empty if the pass stopped early.
type Tokens struct {
	Count                          int
	Logprobs, Entropies, Variances []float32
	Ranks                          []uint32

	states [][]byte
	layers []uint32 // those in each of states
}

// State fills dst, of the model's hidden size, with a token's state at a layer.
func (t Tokens) State(dst []float32, token int, layer uint32) {
	bfloat16.Decode(dst, t.states[token][slices.Index(t.layers, layer)*len(dst)*bfloat16.Size:])
}

func (t Tokens) slice(from, to int) Tokens {
	t.Count = to - from
	if len(t.Logprobs) > 0 {
		t.Logprobs, t.Entropies = t.Logprobs[from:to], t.Entropies[from:to]
		t.Variances, t.Ranks = t.Variances[from:to], t.Ranks[from:to]
	}
	if len(t.states) > 0 {
		t.states = t.states[from:to]
	}
	return t
}

// Passage is what the scorer said about one of a document's passages. It has at least one token.
type Passage struct {
	Tokens
	// Index is its place among the document's passages, and First its first token's among the scored tokens.
	Index, First int
}
