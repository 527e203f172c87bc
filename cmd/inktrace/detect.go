package main

import (
	"context"
	"errors"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/input"
	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
)

type rateFlag struct {
	FPR float64 `name:"fpr" default:"${fpr}" help:"The false-positive rate: the share of human texts that may be flagged."`
}

type detectCommand struct {
	textFlags
	Method string `placeholder:"NAME" help:"fusion (the default), fast or dk."`
	rateFlag
	modelFlags
	weightsFlag
}

func (c *detectCommand) Run(ctx context.Context) error {
	if c.Server != "" && c.Weights != "" {
		return errors.New("a server uses its own weights; give --weights to `inktrace serve`")
	}
	var s stack
	defer s.close()
	conn, err := s.detector(ctx, c.Server, c.modelFlags, c.Weights)
	if err != nil {
		return err
	}
	client := detectorv1.NewDetectorServiceClient(conn)
	return c.answerEach(ctx, func(ctx context.Context, r input.Record) ([]byte, error) {
		response, err := client.Detect(ctx, &detectorv1.DetectRequest{Id: r.ID, Text: r.Text, Method: c.Method, Fpr: &c.FPR})
		if err != nil {
			return nil, err
		}
		if c.JSON {
			return appendJSON(nil, response)
		}
		return []byte(terminal.Verdict(response)), nil
	})
}
