package reading

import (
	"context"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"google.golang.org/grpc"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/bfloat16"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/internal/document"
)

// pairs is a scorer whose tokens have two bytes, and whose numbers say where they are from.
type pairs struct {
	scorerv1.ScorerServiceClient
	grpc.ClientStream
	calls  int
	answer *scorerv1.TokenLogprobsResponse
}

func (p *pairs) TokenLogprobs(_ context.Context, r *scorerv1.TokenLogprobsRequest, _ ...grpc.CallOption) (scorerv1.ScorerService_TokenLogprobsClient, error) {
	a := &scorerv1.TokenLogprobsResponse{}
	for offset := 0; offset < len(r.Text); offset += 2 {
		a.Offsets, a.TotalTokens = append(a.Offsets, uint32(offset)), a.TotalTokens+1
	}
	a.Offsets = a.Offsets[:wire.TokensToRead(r, a.Offsets)]
	for _, pooled := range r.PooledRanges {
		a.PooledStates = append(a.PooledStates, &scorerv1.PooledStates{})
		for _, offset := range a.Offsets[1:] {
			if offset < pooled.Start || offset >= pooled.End {
				continue
			}
			a.PooledStates[len(a.PooledStates)-1].Tokens++
			a.Logprobs, a.Ranks = append(a.Logprobs, float32(offset)), append(a.Ranks, 1)
			var states []byte
			for _, layer := range r.TokenLayers {
				states = bfloat16.Append(states, []float32{float32(layer + offset)})
			}
			a.TokenStates = append(a.TokenStates, states)
		}
	}
	a.Entropies, a.Variances = a.Logprobs, a.Logprobs
	p.calls, p.answer = p.calls+1, a
	return p, nil
}

func (p *pairs) Recv() (answer *scorerv1.TokenLogprobsResponse, err error) {
	if answer, p.answer = p.answer, nil; answer == nil {
		err = io.EOF
	}
	return answer, err
}

func TestACachedAnswerEqualsAFreshOneWhateverCameBefore(t *testing.T) {
	d, random := fixture.Must(document.New(strings.Repeat("Some few words. ", 6))), rand.New(rand.NewPCG(1, 2))
	scorer := &pairs{}
	r := &Reader{Model: &scorerv1.Model{HiddenSize: 1}, client: scorer}
	const rounds, each = 30, 8
	for range rounds {
		dir := t.TempDir()
		for range each {
			needs := Needs{MaxTokens: random.Uint32N(2) * random.Uint32N(60), MaxBytes: random.Uint32N(2) * random.Uint32N(120), Layers: [][]uint32{nil, {2}, {1, 2}}[random.IntN(3)]}
			var seen [2][]any
			note := func(i int) func(Passage) {
				return func(p Passage) {
					seen[i] = append(seen[i], p.Index, p.First, p.Count, p.Logprobs)
					for _, layer := range needs.Layers {
						state := make([]float32, 1)
						p.State(state, p.Count-1, layer)
						seen[i] = append(seen[i], state)
					}
				}
			}
			fixture.Must(r.Read(t.Context(), d, needs, note(0)))
			fixture.Check(fixture.Must(r.Store(t.Context(), dir, d, needs)).Replay(note(1)))
			if !reflect.DeepEqual(seen[0], seen[1]) {
				t.Fatalf("%+v gave %v, want %v", needs, seen[1], seen[0])
			}
		}
	}
	if misses := scorer.calls - rounds*each; misses > rounds*each/2 {
		t.Errorf("%d answers were not found in the cache", misses)
	}
}
