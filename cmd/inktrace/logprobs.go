package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"google.golang.org/protobuf/proto"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/admission"
	"github.com/inktrace/inktrace/internal/formats"
	"github.com/inktrace/inktrace/internal/wire"
)

type logprobsCommand struct {
	textFlags
	modelFlags
}

func (c *logprobsCommand) Run(ctx context.Context) error {
	s := stack{client: c.client()}
	defer s.close()
	client, err := s.scorer(ctx, c.Server, c.modelFlags)
	if err != nil {
		return err
	}
	source := c.source(c.Paths)
	source.KeepMarkup = true
	var t tally
	score := func(ctx context.Context, r formats.Record) ([]byte, error) {
		whole := &scorerv1.TokenLogprobsResponse{}
		err := admission.Retry(admission.Patient(ctx), func() error {
			whole.Reset()
			stream, err := client.TokenLogprobs(ctx, &scorerv1.TokenLogprobsRequest{Text: r.Text})
			if err != nil {
				return err
			}
			return wire.Receive(stream, func(part *scorerv1.TokenLogprobsResponse) error {
				proto.Merge(whole, part)
				return nil
			})
		})
		switch {
		case err != nil:
			return nil, err
		case c.JSON:
			return tokenJSON(r.ID, whole)
		}
		return tokenTable(r, whole), nil
	}
	err = answerEach(ctx, c.records(ctx, source, false), score, func(a answered[[]byte]) error {
		if t.total++; a.Err != nil {
			t.failed++
		}
		return c.print(a.Record, a.answer)
	})
	return cmp.Or(err, t.err())
}

// tokenJSON puts the id before the response's own fields.
func tokenJSON(id string, response *scorerv1.TokenLogprobsResponse) ([]byte, error) {
	quoted, err := json.Marshal(id)
	if err != nil {
		return nil, err
	}
	opening := fmt.Appendf(nil, `{"id":%s`, quoted)
	line, err := appendJSON(opening, response)
	if err == nil {
		line[len(opening)] = ',' // in place of the response's own brace
	}
	return line, err
}

func tokenTable(r formats.Record, response *scorerv1.TokenLogprobsResponse) []byte {
	var out bytes.Buffer
	offsets, logprobs := response.GetOffsets(), response.GetLogprobs()
	fmt.Fprintf(&out, "%s: %d tokens\n  logprob    rank  entropy  token\n", terminal.Safe(r.ID), len(offsets))
	for i, start := range offsets {
		end := uint32(len(r.Text))
		if i+1 < len(offsets) {
			end = offsets[i+1]
		}
		numbers := ""
		if scored := i - (len(offsets) - len(logprobs)); scored >= 0 {
			numbers = fmt.Sprintf("%7.3f %7d %8.3f", logprobs[scored], response.GetRanks()[scored], response.GetEntropies()[scored])
		}
		fmt.Fprintf(&out, "  %24s  %s\n", numbers, strconv.Quote(r.Text[start:end]))
	}
	return out.Bytes()
}
