package reading

import (
	"context"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/services/detector/internal/document"
)

// mostSurprises is more tokens than a person looks through.
const mostSurprises = 4096

// Surprises returns the first tokens of a document's clean text. Those that share a character come as one.
func (r *Reader) Surprises(ctx context.Context, d *document.Document) (tokens []*detectorv1.Token, err error) {
	answer := &scorerv1.TokenLogprobsResponse{}
	// One more token shows where the last one ends.
	request := &scorerv1.TokenLogprobsRequest{Text: d.Clean, MaxTokens: mostSurprises + 1}
	if err := r.ask(ctx, request, func(part *scorerv1.TokenLogprobsResponse) { proto.Merge(answer, part) }); err != nil {
		return nil, err
	}
	ends, unscored := append(answer.GetOffsets(), uint32(len(d.Clean)))[1:], len(answer.GetOffsets())-len(answer.GetLogprobs())
	var start uint32
	var surprise float32
	for i, end := range ends[:min(len(ends), mostSurprises)] {
		if i >= unscored {
			surprise -= answer.GetLogprobs()[i-unscored]
		}
		if int(end) == len(d.Clean) || utf8.RuneStart(d.Clean[end]) {
			tokens = append(tokens, &detectorv1.Token{Text: d.Clean[start:end], Surprise: surprise})
			start, surprise = end, 0
		}
	}
	return tokens, nil
}
