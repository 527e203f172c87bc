package method

import (
	"math"
	"slices"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/kernel"
	"github.com/inktrace/inktrace/services/detector/internal/document"
	"github.com/inktrace/inktrace/services/detector/internal/fit"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
	"github.com/inktrace/inktrace/services/detector/internal/spans"
)

// fusion gives every token a logit, through a small network over the model's
// hidden states and the token's statistics. The evidence of any run of text is
// the sum over its tokens, which lets one network judge texts and spans alike.
type fusion struct {
	Network fit.Network `json:"network"`

	needs  reading.Needs
	hidden int
}

func newFusion(_ Kind, model *scorerv1.Model) Method {
	return &fusion{hidden: int(model.GetHiddenSize()), needs: reading.Needs{Layers: layersAt(model, 33, 50, 67)}}
}

// newFast is fusion on the first half of the model, which gives no statistics.
func newFast(_ Kind, model *scorerv1.Model) Method {
	return &fusion{hidden: int(model.GetHiddenSize()), needs: reading.Needs{Layers: layersAt(model, 20, 33, 50), StopLayer: layersAt(model, 50)[0]}}
}

// layersAt returns the layers at the given percentages of the model's depth.
func layersAt(model *scorerv1.Model, percents ...uint32) (layers []uint32) {
	for _, percent := range percents {
		layers = append(layers, max((percent*model.GetLayers()+50)/100, 1))
	}
	return slices.Compact(layers)
}

func (m *fusion) Needs(Subject) reading.Needs { return m.needs }

func (m *fusion) Whole() bool { return m.Network.Takes(m.width()) }

// width is the number of features: the states, then any statistics.
func (m *fusion) width() int {
	if m.needs.StopLayer > 0 {
		return len(m.needs.Layers) * m.hidden
	}
	return len(m.needs.Layers)*m.hidden + len(statistics{})
}

// features sets x to the network's input, a row for each token.
func (m *fusion) features(x *kernel.Matrix, tokens reading.Tokens) {
	x.Reshape(tokens.Count, m.width())
	for i := range tokens.Count {
		row := x.Row(i)
		for _, layer := range m.needs.Layers {
			tokens.State(row[:m.hidden], i, layer)
			row = row[m.hidden:]
		}
		if len(row) > 0 {
			*(*statistics)(row) = statisticsOf(tokens, i)
		}
	}
}

// statistics describe how expected a token was. Many are redundant, so that thousands of states do not drown them.
type statistics [16]float32

func statisticsOf(tokens reading.Tokens, i int) statistics {
	logprob, entropy, rank := max(tokens.Logprobs[i], -20), tokens.Entropies[i], tokens.Ranks[i]
	deviation, logRank := float32(math.Sqrt(float64(tokens.Variances[i]))), float32(math.Log(float64(rank)))
	// curvature is Fast-DetectGPT's measure, for one token.
	curvature := max((logprob+entropy)/(deviation+0.5), -6)
	within := func(limit uint32) float32 {
		if rank <= limit {
			return 1
		}
		return 0
	}
	return statistics{
		logprob, entropy, deviation, logRank, curvature,
		logprob * logprob, entropy * entropy, logprob * entropy, logRank * logRank, curvature * curvature,
		within(1), within(3), within(10), within(100), within(1000), within(1) * entropy,
	}
}

func (m *fusion) Start(s Subject) Tally {
	return &fusionTally{fusion: m, document: s.Document, anything: !s.IsProse(), evidence: make([]spans.Evidence, len(s.Passages))}
}

type fusionTally struct {
	*fusion
	document *document.Document
	anything bool // a text that is not prose gets no verdict, but still a score
	evidence []spans.Evidence
	x        kernel.Matrix
}

func (t *fusionTally) Add(p reading.Passage) {
	if !t.anything && !t.document.Passages[p.Index].Prose {
		return
	}
	t.features(&t.x, p.Tokens)
	t.evidence[p.Index] = spans.Evidence{Tokens: p.Count, Sum: t.Network.MeanLogit(t.x) * float64(p.Count)}
}

func (t *fusionTally) Result() Result {
	return Result{Score: spans.Strongest(t.evidence).Score, Evidence: t.evidence}
}
