package reading

import (
	"cmp"
	"slices"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/services/detector/internal/document"
)

// Needs are what a method asks of the scorer. The zero value asks for the
// statistics of every token, and no states.
type Needs struct {
	// MaxTokens is how many tokens are read. 0 reads them all.
	MaxTokens uint32
	// StopLayer is the last layer that is run. 0 runs all, and gives statistics.
	StopLayer uint32
	// Layers are those whose states are wanted.
	Layers []uint32
}

// Union returns needs that one pass can meet for all of the given ones.
func Union(all ...Needs) Needs {
	larger := func(a, b uint32) uint32 { return max(a, b) * min(a, b, 1) } // 0 is no limit
	union := all[0]
	for _, n := range all[1:] {
		union = Needs{
			larger(union.MaxTokens, n.MaxTokens), larger(union.StopLayer, n.StopLayer),
			slices.Compact(slices.Sorted(slices.Values(slices.Concat(union.Layers, n.Layers)))),
		}
	}
	return union
}

// Reads returns how many of a text's tokens are read.
func (n Needs) Reads(tokens uint32) uint32 { return min(tokens, cmp.Or(n.MaxTokens, tokens)) }

// Limit returns n, reading at most the given positive number of tokens.
func (n Needs) Limit(tokens uint32) Needs {
	n.MaxTokens = n.Reads(tokens)
	return n
}

func (n Needs) request(d *document.Document) *scorerv1.TokenLogprobsRequest {
	request := &scorerv1.TokenLogprobsRequest{
		Text: d.Clean, MaxTokens: n.MaxTokens, StopLayer: n.StopLayer,
		TokenLayers: n.Layers, NormalizeStates: true,
	}
	// Nothing is pooled. The ranges make the scorer say where each passage ends.
	for _, p := range d.Passages {
		request.PooledRanges = append(request.PooledRanges, &scorerv1.Range{Start: uint32(p.Start), End: uint32(p.End)})
	}
	return request
}
