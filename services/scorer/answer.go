package scorer

import (
	"math"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/bfloat16"
	"github.com/inktrace/inktrace/internal/kernel"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/scorer/internal/backend"
	"github.com/inktrace/inktrace/services/scorer/internal/tokenizer"
)

// partBytes is the size at which a part is sent, well under the 4 MiB that
// gRPC clients accept by default.
const partBytes = 1 << 20

// answer turns the results of a text's windows into the parts of a response.
type answer struct {
	request *scorerv1.TokenLogprobsRequest
	tokens  tokenizer.Tokens
	hidden  int
	send    func(*scorerv1.TokenLogprobsResponse) error

	part   *scorerv1.TokenLogprobsResponse
	size   int // of part, roughly
	listed int // how many tokens' ids have gone into parts

	ranges []*scorerv1.Range // those not yet reported
	sums   []float32         // of the states in ranges[0]
	pooled int               // the number of tokens in sums
}

func newAnswer(request *scorerv1.TokenLogprobsRequest, model *scorerv1.Model, tokens tokenizer.Tokens, send func(*scorerv1.TokenLogprobsResponse) error) *answer {
	total := len(tokens.IDs)
	limit := wire.TokensToRead(request, tokens.Offsets)
	tokens.IDs, tokens.Offsets = tokens.IDs[:limit], tokens.Offsets[:limit]
	hidden := int(model.GetHiddenSize())
	return &answer{
		request: request, tokens: tokens, hidden: hidden, send: send,
		part:   &scorerv1.TokenLogprobsResponse{TotalTokens: uint32(total), Model: model},
		ranges: request.GetPooledRanges(), sums: make([]float32, hidden*len(request.GetPooledLayers())),
	}
}

// addWindow reports on count tokens, from the one at index first.
func (a *answer) addWindow(first, count int, result backend.Result) error {
	if a.request.GetNormalizeStates() {
		for _, states := range result.States {
			a.normalize(states)
		}
	}
	for i := range count {
		offset := a.tokens.Offsets[first+i]
		if err := a.closeRanges(offset); err != nil {
			return err
		}
		a.listTokens(first + i + 1)
		a.addToken(result, i)
		if len(a.ranges) > 0 && offset >= a.ranges[0].GetStart() {
			a.pool(result, i)
		}
		if err := a.sendIfFull(); err != nil {
			return err
		}
	}
	return nil
}

func (a *answer) finish() error {
	a.listTokens(len(a.tokens.IDs))
	if err := a.closeRanges(math.MaxUint32); err != nil {
		return err
	}
	return a.send(a.part)
}

func (a *answer) normalize(states []float32) {
	for ; len(states) > 0; states = states[a.hidden:] {
		state := states[:a.hidden]
		if squares := kernel.Dot(state, state); squares > 0 {
			kernel.Scale(state, float32(math.Sqrt(float64(a.hidden)/float64(squares))))
		}
	}
}

func (a *answer) state(result backend.Result, layer uint32, i int) []float32 {
	return result.States[int(layer)][i*a.hidden:][:a.hidden]
}

func (a *answer) listTokens(end int) {
	a.part.TokenIds = append(a.part.TokenIds, a.tokens.IDs[a.listed:end]...)
	a.part.Offsets = append(a.part.Offsets, a.tokens.Offsets[a.listed:end]...)
	a.listed = end
}

func (a *answer) addToken(result backend.Result, i int) {
	const numberBytes = 28
	part := a.part
	a.size += numberBytes
	if result.Logprobs != nil {
		part.Logprobs, part.Ranks = append(part.Logprobs, result.Logprobs[i]), append(part.Ranks, result.Ranks[i])
		part.Entropies, part.Variances = append(part.Entropies, result.Entropies[i]), append(part.Variances, result.Variances[i])
	}
	if result.CrossEntropies != nil {
		part.CrossEntropies = append(part.CrossEntropies, result.CrossEntropies[i])
	}
	if layers := a.request.GetTokenLayers(); len(layers) > 0 {
		states := make([]byte, 0, bfloat16.Size*a.hidden*len(layers))
		for _, layer := range layers {
			states = bfloat16.Append(states, a.state(result, layer, i))
		}
		part.TokenStates = append(part.TokenStates, states)
		a.size += len(states)
	}
}

func (a *answer) pool(result backend.Result, i int) {
	a.pooled++
	for l, layer := range a.request.GetPooledLayers() {
		sums := a.sums[l*a.hidden:][:a.hidden]
		for j, value := range a.state(result, layer, i) {
			sums[j] += value
		}
	}
}

// closeRanges reports the ranges that end at or before offset.
func (a *answer) closeRanges(offset uint32) error {
	const framingBytes = 12
	for len(a.ranges) > 0 && a.ranges[0].GetEnd() <= offset {
		pooled := &scorerv1.PooledStates{Tokens: uint32(a.pooled)}
		if a.pooled > 0 {
			kernel.Scale(a.sums, 1/float32(a.pooled))
			pooled.States = bfloat16.Append(nil, a.sums)
			clear(a.sums)
		}
		a.part.PooledStates = append(a.part.PooledStates, pooled)
		a.size += framingBytes + len(pooled.States)
		a.ranges, a.pooled = a.ranges[1:], 0
		if err := a.sendIfFull(); err != nil {
			return err
		}
	}
	return nil
}

func (a *answer) sendIfFull() error {
	if a.size < partBytes {
		return nil
	}
	part := a.part
	a.part, a.size = &scorerv1.TokenLogprobsResponse{}, 0
	return a.send(part)
}
