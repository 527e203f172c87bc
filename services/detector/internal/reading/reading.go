// Package reading asks the scorer about documents, and hands on its answer a passage at a time.
package reading

import (
	"context"

	"google.golang.org/protobuf/proto"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/admission"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/internal/document"
)

// fingerprintText must never change: stored calibrations hold its logprobs.
// It is unlike any real text, since models differ most where they are unsure.
const fingerprintText = "Quince marmalade? The harbour auditor, aged 47, said no. " +
	"Explain briefly: why do violet gears hum at dusk? Sure! def tally(owls): return"

// ErrModelChanged means that the scorer no longer runs the model that it ran at Connect.
var ErrModelChanged = wire.Errorf(wire.ScorerUnavailable, "the scorer has changed its model; try again")

// Reader reads with one model.
type Reader struct {
	Model *scorerv1.Model
	// Fingerprint shows how the model behaves: it is the logprobs of a fixed text.
	Fingerprint []float32
	// SiblingFingerprint is that text's cross-entropies, if the scorer has a sibling model.
	SiblingFingerprint []float32

	client scorerv1.ScorerServiceClient
}

// Read asks the scorer about a document, as Reader.Read does.
type Read func(ctx context.Context, d *document.Document, needs Needs, each func(Passage)) (tokens int, err error)

// Connect learns which model the scorer runs.
func Connect(ctx context.Context, client scorerv1.ScorerServiceClient) (*Reader, error) {
	r, ctx := &Reader{client: client}, admission.Patient(ctx)
	err := r.ask(ctx, &scorerv1.TokenLogprobsRequest{Text: fingerprintText}, func(part *scorerv1.TokenLogprobsResponse) {
		r.Model, r.Fingerprint = part.GetModel(), part.GetLogprobs()
	})
	if err == nil && r.Model.GetSibling() != "" {
		err = r.ask(ctx, &scorerv1.TokenLogprobsRequest{Text: fingerprintText, CrossEntropies: true}, func(part *scorerv1.TokenLogprobsResponse) {
			r.SiblingFingerprint = part.GetCrossEntropies()
		})
	}
	return r, err
}

// IsCurrent reports whether the scorer is known to run the same model still.
func (r *Reader) IsCurrent(ctx context.Context) bool {
	info, err := r.client.GetInfo(ctx, &scorerv1.GetInfoRequest{})
	return err == nil && proto.Equal(info.GetModel(), r.Model)
}

// Read calls each with every passage that has scored tokens, and returns the
// number of tokens in the document. It holds on to no states.
func (r *Reader) Read(ctx context.Context, d *document.Document, needs Needs, each func(Passage)) (total int, err error) {
	cutter := cutter{pending: Tokens{layers: needs.Layers}}
	err = r.ask(ctx, needs.request(d), func(part *scorerv1.TokenLogprobsResponse) {
		total += int(part.GetTotalTokens())
		cutter.add(part, each)
	})
	return total, err
}

// ask survives the loss of a scorer. Any replica cuts an answer into the same parts, so it skips those that it has had.
func (r *Reader) ask(ctx context.Context, request *scorerv1.TokenLogprobsRequest, each func(*scorerv1.TokenLogprobsResponse)) error {
	had := 0
	err := admission.Retry(ctx, func() error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		stream, err := r.client.TokenLogprobs(ctx, request)
		if err != nil {
			return err
		}
		seen := 0
		return wire.Receive(stream, func(part *scorerv1.TokenLogprobsResponse) error {
			if r.Model != nil && part.GetModel() != nil && !proto.Equal(part.GetModel(), r.Model) {
				return ErrModelChanged
			}
			if seen++; seen > had {
				had++
				each(part)
			}
			return nil
		})
	})
	return wire.Unreachable(err, wire.ScorerUnavailable, "scorer")
}

// cutter divides an answer into passages as its parts arrive.
type cutter struct {
	pending      Tokens // those of passages that have not ended yet
	index, first int    // of the next passage
}

func (c *cutter) add(part *scorerv1.TokenLogprobsResponse, each func(Passage)) {
	t := &c.pending
	t.add(part)
	for _, pooled := range part.GetPooledStates() {
		if n := int(pooled.GetTokens()); n > 0 {
			each(Passage{Tokens: t.slice(0, n), Index: c.index, First: c.first})
			*t = t.slice(n, max(len(t.Logprobs), len(t.states)))
			c.first += n
		}
		c.index++
	}
}
