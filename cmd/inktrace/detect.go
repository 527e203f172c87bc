package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/input"
	"github.com/inktrace/inktrace/cmd/inktrace/internal/output"
	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/formats"
	"github.com/inktrace/inktrace/services/detector"
)

type detectCommand struct {
	textFlags
	Output        string `placeholder:"FILE" predictor:"file" help:"Write to a file: .csv, .html, or else JSON Lines. A run that was killed goes on where it stopped."`
	FailIfFlagged bool   `help:"Exit with status 3 if any text is flagged, as LLM or as mixed."`
	AllowFailures bool   `help:"Exit with status 0 even if some texts could not be read."`
	methodFlags
	modelFlags
	rewriterFlags
	weightsFlag

	tally tally
}

// errFlagged has an exit status of its own.
var errFlagged = errors.New("flagged")

type (
	judged    = answered[*detectorv1.DetectResponse]
	judgeFunc = func(context.Context, formats.Record) (*detectorv1.DetectResponse, error)
)

func (c *detectCommand) Run(ctx context.Context) error {
	s := stack{client: c.client()}
	defer s.close()
	source := c.source(c.Paths)
	if c.Output != "" {
		if source.Own = output.Files(c.Output); input.IsAmong(c.Output, c.Paths) {
			return fmt.Errorf("--output would overwrite the input %s", c.Output)
		}
	}
	ctx, cancel := context.WithCancel(ctx) // which ends the stream
	defer cancel()
	judge, err := c.start(ctx, &s)
	if err != nil {
		return err
	}

	records := c.records(ctx, source, c.needRewrites())
	if c.Output != "" {
		err = c.toFile(ctx, records, judge)
	} else {
		err = c.toStdout(ctx, records, judge)
	}
	if !c.AllowFailures {
		err = cmp.Or(err, c.tally.err())
	}
	if err == nil && c.FailIfFlagged && c.tally.flagged > 0 {
		return fmt.Errorf("%d of %d texts are %w", c.tally.flagged, c.tally.total, errFlagged)
	}
	return err
}

// start reaches a detector, and returns the way to ask it.
func (c *detectCommand) start(ctx context.Context, s *stack) (judgeFunc, error) {
	p := parts{modelFlags: c.forMethods(c.methodFlags), weightsFlag: c.weightsFlag}
	if c.needRewrites() {
		p.rewriterFlags = c.rewriterFlags
	}
	if c.Server != "" && (p.Weights != "" || p.hasRewriter()) {
		return nil, errors.New("a server uses its own weights and rewriter; give those flags to `inktrace serve`")
	}
	conn, err := connect(s, c.Server, func() (*detector.Detector, error) { return s.newDetector(ctx, p) })
	if err != nil {
		return nil, err
	}
	stream, methods := &pipe{ctx: ctx, client: detectorv1.NewDetectorServiceClient(conn)}, c.names(p.hasRewriter(), c.Server == "" && p.SiblingModel != "")
	return func(_ context.Context, r formats.Record) (*detectorv1.DetectResponse, error) {
		request := &detectorv1.DetectRequest{Id: r.ID, Text: r.Text, Fpr: &c.FPR, Rewrites: r.Rewrites, RewriteCount: c.Rewrites}
		if len(methods) > 0 {
			request.Method, request.ExtraMethods = methods[0], methods[1:]
		}
		return stream.detect(request)
	}, nil
}

// count takes in a verdict, which is nil for a text that failed.
func (c *detectCommand) count(response *detectorv1.DetectResponse) {
	if c.tally.total++; response == nil {
		c.tally.failed++
	} else if output.IsFlagged(response) {
		c.tally.flagged++
	}
}

func (c *detectCommand) toStdout(ctx context.Context, records iter.Seq[formats.Record], judge judgeFunc) error {
	return answerEach(ctx, records, judge, func(j judged) (err error) {
		var out []byte
		if c.count(j.answer); j.answer != nil && c.JSON {
			out, err = appendJSON(nil, j.answer)
		} else if j.answer != nil {
			out = []byte(terminal.Verdict(j.answer))
		}
		return cmp.Or(err, c.print(j.Record, out))
	})
}
