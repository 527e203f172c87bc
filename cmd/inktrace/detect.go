package main

import (
	"context"
	"errors"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/input"
	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/services/detector"
)

type detectCommand struct {
	textFlags
	methodFlags
	modelFlags
	rewriterFlags
	weightsFlag
}

func (c *detectCommand) Run(ctx context.Context) error {
	p := parts{modelFlags: c.forMethods(c.methodFlags), weightsFlag: c.weightsFlag}
	if c.needRewrites() {
		p.rewriterFlags, c.keepRewrites = c.rewriterFlags, true
	}
	if c.Server != "" && (p.Weights != "" || p.hasRewriter()) {
		return errors.New("a server uses its own weights and rewriter; give those flags to `inktrace serve`")
	}
	s := stack{client: c.client()}
	defer s.close()
	conn, err := connect(&s, c.Server, func() (*detector.Detector, error) { return s.newDetector(ctx, p) })
	if err != nil {
		return err
	}

	client, methods := detectorv1.NewDetectorServiceClient(conn), c.names(p.hasRewriter(), c.Server == "" && p.SiblingModel != "")
	return c.answerEach(ctx, func(ctx context.Context, r input.Record) ([]byte, error) {
		request := &detectorv1.DetectRequest{Id: r.ID, Text: r.Text, Fpr: &c.FPR, Rewrites: r.Rewrites, RewriteCount: c.Rewrites}
		if len(methods) > 0 {
			request.Method, request.ExtraMethods = methods[0], methods[1:]
		}
		response, err := client.Detect(ctx, request)
		if err != nil {
			return nil, err
		}
		if c.JSON {
			return appendJSON(nil, response)
		}
		return []byte(terminal.Verdict(response)), nil
	})
}
