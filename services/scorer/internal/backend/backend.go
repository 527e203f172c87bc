// Package backend is the boundary between the scorer and the engines that run models.
package backend

import (
	"errors"

	"github.com/inktrace/inktrace/internal/kernel"
)

// Window is the most tokens that a sequence has.
const Window = 2048

// Backend runs one model.
type Backend interface {
	Info() Info
	// Run returns a result for each sequence. A result depends on the other
	// sequences by no more than rounding. Calls overlap only by way of an Interrupter.
	Run(Batch) ([]Result, error)
	Close() error
}

// Info describes a loaded model.
type Info struct {
	Name, Device                        string // of the backend, and of what it runs on
	Vocabulary, Layers, Hidden, Context int
	// BatchTokens is how many tokens a batch needs to keep the device busy.
	BatchTokens int
	// NoStates is set if it can give no hidden states, nor stop at a layer.
	NoStates bool
}

// ErrSizes is for a model whose description is incomplete or absurd.
var ErrSizes = errors.New("its sizes are missing or do not fit together")

// Check returns ErrSizes unless the sizes are those of a model.
func (i Info) Check() error {
	const leastContext, mostLayers = 16, 1024
	if min(i.Vocabulary, i.Hidden, i.Layers) < 1 || i.Context < leastContext || i.Layers > mostLayers {
		return ErrSizes
	}
	return nil
}

// Batch is the work of one pass.
type Batch struct {
	Sequences []Sequence
	Depth
	// Interrupter may be nil. A backend whose passes are slow heeds it.
	Interrupter
}

// Interrupter lets other work into a long pass, and ends one that no one waits for.
type Interrupter interface {
	// Wanted reports whether the pass should pause and call Interrupt.
	Wanted() bool
	// Interrupt may call the backend's Run. If it returns an error, the pass ends with that.
	Interrupt() error
}

// Depth is how much a pass computes. Sequences can share a pass if theirs are equal.
type Depth struct {
	// StopLayer ends the pass after that layer, with no statistics. 0 runs the whole model.
	StopLayer int
	// Sibling runs the backend's sibling model too, for cross-entropies.
	Sibling bool
}

// Sequence is one window of a text.
type Sequence struct {
	Tokens []uint32
	// From is the first token to report on, at least 1. Those before it are context.
	From int
	// Layers are those whose states are wanted, counting from 1.
	Layers []int
}

// Result has an entry in each slice for each of Tokens[From:].
type Result struct {
	Logprobs, Entropies, Variances []float32
	Ranks                          []uint32
	// CrossEntropies are from the sibling's distributions to the model's.
	CrossEntropies []float32
	// States holds Hidden values for each token, for each of Layers.
	States map[int][]float32
}

// NewResult makes room for what a pass gives for a sequence.
func NewResult(sequence Sequence, depth Depth, hidden int) Result {
	n := len(sequence.Tokens) - sequence.From
	result := Result{States: map[int][]float32{}}
	for _, layer := range sequence.Layers {
		result.States[layer] = make([]float32, n*hidden)
	}
	if depth.StopLayer == 0 {
		result.Logprobs, result.Entropies, result.Variances = make([]float32, n), make([]float32, n), make([]float32, n)
		result.Ranks = make([]uint32, n)
	}
	if depth.Sibling {
		result.CrossEntropies = make([]float32, n)
	}
	return result
}

// Set records the statistics of one token.
func (r Result) Set(index int, logits *kernel.Logits) {
	var rank int32
	r.Logprobs[index], rank, r.Entropies[index], r.Variances[index] = logits.Statistics()
	r.Ranks[index] = uint32(rank)
}

// Finite reports whether r is free of NaN and infinities.
func (r Result) Finite() bool {
	all := [][]float32{r.Logprobs, r.Entropies, r.Variances, r.CrossEntropies}
	for _, states := range r.States {
		all = append(all, states)
	}
	for _, values := range all {
		for _, value := range values {
			if value-value != 0 {
				return false
			}
		}
	}
	return true
}
