package reading

import (
	"slices"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/services/detector/internal/document"
)

// Needs are what a method asks of the scorer. The zero value asks for the
// statistics of every token, and no states.
type Needs struct {
	// MaxTokens and MaxBytes limit how much is read, to whichever reaches further. With neither, all is.
	MaxTokens, MaxBytes uint32
	// StopLayer is the last layer that is run. 0 runs all, and gives statistics.
	StopLayer uint32
	// Layers are those whose states are wanted.
	Layers []uint32
	// CrossEntropies asks for those from the scorer's sibling model.
	CrossEntropies bool
}

// Union returns needs that one pass can meet for all of the given ones.
func Union(all ...Needs) Needs {
	union := all[0]
	for _, n := range all[1:] {
		whole := union.whole() || n.whole()
		union = Needs{
			MaxTokens: max(union.MaxTokens, n.MaxTokens), MaxBytes: max(union.MaxBytes, n.MaxBytes),
			StopLayer:      max(union.StopLayer, n.StopLayer) * min(union.StopLayer, n.StopLayer, 1),
			Layers:         slices.Compact(slices.Sorted(slices.Values(slices.Concat(union.Layers, n.Layers)))),
			CrossEntropies: union.CrossEntropies || n.CrossEntropies,
		}
		if whole {
			union.MaxTokens, union.MaxBytes = 0, 0
		}
	}
	return union
}

// gives reports whether a pass with needs n gives, for each token that it reads, all that wanted asks for.
func (n Needs) gives(wanted Needs) bool {
	both := Union(n, wanted)
	return both.StopLayer == n.StopLayer && len(both.Layers) == len(n.Layers) && both.CrossEntropies == n.CrossEntropies
}

func (n Needs) whole() bool { return n.MaxTokens == 0 && n.MaxBytes == 0 }

// Limit returns n, reading only the given number of tokens if it would read them all.
func (n Needs) Limit(tokens uint32) Needs {
	if n.whole() {
		n.MaxTokens = tokens
	}
	return n
}

func (n Needs) request(d *document.Document) *scorerv1.TokenLogprobsRequest {
	request := &scorerv1.TokenLogprobsRequest{
		Text: d.Clean, MaxTokens: n.MaxTokens, MaxBytes: n.MaxBytes, StopLayer: n.StopLayer,
		TokenLayers: n.Layers, NormalizeStates: true, CrossEntropies: n.CrossEntropies,
	}
	// Nothing is pooled. The ranges make the scorer say where each passage ends.
	for _, p := range d.Passages {
		request.PooledRanges = append(request.PooledRanges, &scorerv1.Range{Start: uint32(p.Start), End: uint32(p.End)})
	}
	return request
}
