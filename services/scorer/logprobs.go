package scorer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/telemetry"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/scorer/internal/backend"
	"github.com/inktrace/inktrace/services/scorer/internal/queue"
)

// TokenLogprobs implements the ScorerService. It queues one window at a time,
// so that a long text neither holds up short ones nor needs more memory.
func (s *Scorer) TokenLogprobs(request *scorerv1.TokenLogprobsRequest, stream grpc.ServerStreamingServer[scorerv1.TokenLogprobsResponse]) error {
	if err := s.check(request); err != nil {
		return err
	}
	// An estimate comes first, so that a refusal costs no tokenizing.
	const bytesPerToken = 4
	ticket, err := s.gate.Enter(s.load(len(request.GetText()) / bytesPerToken))
	if err != nil {
		return err
	}
	defer ticket.Release()
	_, tokenized := telemetry.Stage(stream.Context(), "tokenize")
	tokens, err := s.tokenizer.Encode(request.GetText())
	if tokenized(); err != nil {
		return wire.Errorf(wire.NotText, "the tokenizer could not split the text")
	}
	a := newAnswer(request, s.info.GetModel(), tokens, stream.Send)
	if err := ticket.Resize(s.load(len(a.tokens.IDs))); err != nil {
		return err
	}

	var layers []int
	for _, layer := range slices.Concat(request.GetTokenLayers(), request.GetPooledLayers()) {
		layers = append(layers, int(layer))
	}
	slices.Sort(layers)
	layers = slices.Compact(layers)
	for first, sequence := range s.windows.Split(a.tokens.IDs) {
		sequence.Layers = layers
		result, err := s.run(stream.Context(), sequence, backend.Depth{StopLayer: int(request.GetStopLayer()), Sibling: request.GetCrossEntropies()})
		if err != nil {
			return err
		}
		if err := a.addWindow(first, len(sequence.Tokens)-sequence.From, result); err != nil {
			return err
		}
	}
	return a.finish()
}

// load is what a text adds to the queue: one window at most, and something for even the shortest.
func (s *Scorer) load(tokens int) int { return min(max(tokens, 16), s.windows.Size) }

func (s *Scorer) check(request *scorerv1.TokenLogprobsRequest) error {
	if err := wire.CheckText(request.GetText()); err != nil {
		return err
	}
	layers := s.info.GetModel().GetLayers()
	if request.GetStopLayer() > layers {
		return wire.Errorf(wire.InvalidField, "stop_layer is past the model's %d layers", layers)
	}
	switch {
	case s.info.GetModel().GetNoStates() && int(request.GetStopLayer())+len(request.GetTokenLayers())+len(request.GetPooledLayers()) > 0:
		return wire.Errorf(wire.InvalidField, "this model's graph does not show its layers, so it takes no stop_layer, token_layers or pooled_layers")
	case request.GetCrossEntropies() && request.GetStopLayer() > 0:
		return wire.Errorf(wire.InvalidField, "cross_entropies need the whole model, and stop_layer is set")
	case request.GetCrossEntropies() && s.info.GetModel().GetSibling() == "":
		return wire.Errorf(wire.NotConfigured, "cross-entropies, as for binoculars, need a second model; start the scorer with --sibling-model")
	}
	depth := cmp.Or(request.GetStopLayer(), layers)
	for field, wanted := range map[string][]uint32{"token_layers": request.GetTokenLayers(), "pooled_layers": request.GetPooledLayers()} {
		var previous uint32
		for _, layer := range wanted {
			if layer <= previous || layer > depth {
				return wire.Errorf(wire.InvalidField, "%s must rise, from 1 to at most %d", field, depth)
			}
			previous = layer
		}
	}
	var end uint32
	for _, r := range request.GetPooledRanges() {
		if r.GetStart() < end || r.GetEnd() < r.GetStart() || int(r.GetEnd()) > len(request.GetText()) {
			return wire.Errorf(wire.InvalidField, "pooled_ranges must lie within the text, in order and without overlap")
		}
		end = r.GetEnd()
	}
	return nil
}

// run scores one window, and turns any failure into a status.
func (s *Scorer) run(ctx context.Context, sequence backend.Sequence, depth backend.Depth) (backend.Result, error) {
	result, err := s.queue.Run(ctx, sequence, depth)
	switch {
	case ctx.Err() != nil:
		return result, status.FromContextError(ctx.Err()).Err()
	case errors.Is(err, queue.ErrClosed):
		return result, wire.Errorf(wire.Stopping, "%v", err)
	case wire.ReasonOf(err) == wire.Internal:
		return result, err
	case err != nil:
		return result, wire.Errorf(wire.BackendFailed, "the model failed: %v", err)
	case !result.Finite():
		return result, wire.Errorf(wire.BackendFailed, "the model gave numbers that are not finite; its files may be damaged")
	}
	return result, nil
}
