package main

import (
	"cmp"
	"context"
	"fmt"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
)

type pullCommand struct {
	Name string `arg:"" optional:"" name:"model" help:"The same as --model."`
	modelFlags
}

// Run loads the model too, which shows that it works and leaves its packed weights in the cache.
func (c *pullCommand) Run(ctx context.Context) error {
	var s stack
	defer s.close()
	config := c.scorerConfig()
	config.Model, config.Repair = cmp.Or(c.Name, c.Model), true
	service, err := s.loadScorer(ctx, config)
	if err != nil {
		return err
	}
	info, err := service.GetInfo(ctx, &scorerv1.GetInfoRequest{})
	if err == nil {
		fmt.Printf("%s is ready, on %s.\n", info.GetModel().GetName(), info.GetDevice())
	}
	return err
}
