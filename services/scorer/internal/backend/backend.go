// Package backend is the boundary between the scorer and the engines that run models.
package backend

// Backend runs one model.
type Backend interface {
	Info() Info
	// Run returns a result for each sequence. A result does not depend on the
	// other sequences. Calls must not overlap.
	Run(Batch) ([]Result, error)
	Close() error
}

// Info describes a loaded model.
type Info struct {
	Name, Device                        string // of the backend, and of what it runs on
	Vocabulary, Layers, Hidden, Context int
	// BatchTokens is how many tokens a batch needs to keep the device busy.
	BatchTokens int
}

// Batch is the work of one pass.
type Batch struct {
	Sequences []Sequence
	// StopLayer ends the pass after that layer, with no statistics. 0 runs the whole model.
	StopLayer int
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
	// States holds Hidden values for each token, for each of Layers.
	States map[int][]float32
}

// Finite reports whether r is free of NaN and infinities.
func (r Result) Finite() bool {
	all := [][]float32{r.Logprobs, r.Entropies, r.Variances}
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
