package reading

import (
	"slices"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/bfloat16"
)

// Tokens is what the scorer said about a run of scored tokens. The statistics
// are empty if the pass stopped early.
type Tokens struct {
	Count                          int
	Logprobs, Entropies, Variances []float32
	Ranks                          []uint32
	// CrossEntropies are there only on request.
	CrossEntropies []float32

	states [][]byte
	layers []uint32 // those in each of states
}

// State fills dst, of the model's hidden size, with a token's state at a layer.
func (t Tokens) State(dst []float32, token int, layer uint32) {
	bfloat16.Decode(dst, t.states[token][slices.Index(t.layers, layer)*len(dst)*bfloat16.Size:])
}

// Append adds the statistics of the first n of other's tokens.
func (t *Tokens) Append(other Tokens, n int) {
	other = other.slice(0, n)
	t.Count += n
	t.add(&scorerv1.TokenLogprobsResponse{
		Logprobs: other.Logprobs, Entropies: other.Entropies, Variances: other.Variances, Ranks: other.Ranks, CrossEntropies: other.CrossEntropies,
	})
}

// add appends the arrays of a part of the scorer's answer.
func (t *Tokens) add(part *scorerv1.TokenLogprobsResponse) {
	t.Logprobs, t.Entropies = append(t.Logprobs, part.GetLogprobs()...), append(t.Entropies, part.GetEntropies()...)
	t.Variances, t.Ranks = append(t.Variances, part.GetVariances()...), append(t.Ranks, part.GetRanks()...)
	t.CrossEntropies, t.states = append(t.CrossEntropies, part.GetCrossEntropies()...), append(t.states, part.GetTokenStates()...)
}

func (t Tokens) slice(from, to int) Tokens {
	t.Count = to - from
	if len(t.Logprobs) > 0 {
		t.Logprobs, t.Entropies = t.Logprobs[from:to], t.Entropies[from:to]
		t.Variances, t.Ranks = t.Variances[from:to], t.Ranks[from:to]
	}
	if len(t.CrossEntropies) > 0 {
		t.CrossEntropies = t.CrossEntropies[from:to]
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
