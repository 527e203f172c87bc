// Package window cuts a long text into the overlapping parts that a model can see at once.
package window

import (
	"iter"
	"slices"

	"github.com/inktrace/inktrace/services/scorer/internal/backend"
)

// Plan is how texts are cut.
type Plan struct {
	Size, Overlap int
	// Prefix opens every window and counts towards Size. It is the
	// beginning-of-text token, for a model that takes one.
	Prefix []uint32
}

// Split yields each window, with the index in tokens of the first one that it
// reports on. Every token that has any context is reported on exactly once.
func (p Plan) Split(tokens []uint32) iter.Seq2[int, backend.Sequence] {
	return func(yield func(int, backend.Sequence) bool) {
		start, first := 0, max(1-len(p.Prefix), 0)
		for first < len(tokens) {
			end := min(start+p.Size-len(p.Prefix), len(tokens))
			sequence := backend.Sequence{Tokens: slices.Concat(p.Prefix, tokens[start:end]), From: len(p.Prefix) + first - start}
			if !yield(first, sequence) {
				return
			}
			start, first = end-p.Overlap, end
		}
	}
}
