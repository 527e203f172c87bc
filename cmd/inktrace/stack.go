package main

import (
	"context"
	"slices"
	"time"

	"google.golang.org/grpc"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/serving"
	"github.com/inktrace/inktrace/services/detector"
	"github.com/inktrace/inktrace/services/scorer"
)

// modelFlags say what a scorer in this process runs.
type modelFlags struct {
	Model   string `default:"${model}" help:"A Hugging Face name, with an optional @revision, or a folder."`
	Backend string `default:"${backend}" help:"The engine that runs the model."`
	Threads int    `placeholder:"N" help:"How many cores the model uses. The default is all."`
}

// weightsFlag says which trained weights a detector in this process uses.
type weightsFlag struct {
	Weights string `placeholder:"PATH" help:"A file or folder from train or calibrate, in place of the shipped weights."`
}

// stack is the services that a command has started, and its connections to them.
type stack struct {
	// grace is how long running calls may take once close has been called.
	grace   time.Duration
	closers []func()
}

// close stops everything, last first.
func (s *stack) close() {
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
}

func (s *stack) keep(conn *grpc.ClientConn, err error) (*grpc.ClientConn, error) {
	if err == nil {
		s.closers = append(s.closers, func() { conn.Close() })
	}
	return conn, err
}

// serve runs services in memory, and connects to them.
func (s *stack) serve(services ...serving.Service) (*serving.Server, *grpc.ClientConn, error) {
	server := serving.Start(services...)
	s.closers = append(s.closers, func() { server.Stop(s.grace) })
	conn, err := s.keep(server.Dial())
	return server, conn, err
}

func (s *stack) loadScorer(ctx context.Context, config scorer.Config) (*scorer.Scorer, error) {
	config.Progress = (&terminal.Progress{Verb: "downloading ", Bytes: true}).Update
	service, err := scorer.New(ctx, config)
	if err == nil {
		s.closers = append(s.closers, func() { service.Close() })
	}
	return service, err
}

func (f modelFlags) config() scorer.Config {
	return scorer.Config{Model: f.Model, Backend: f.Backend, Threads: f.Threads}
}

// scorer connects to the scorer at address, or starts one if that is empty.
func (s *stack) scorer(ctx context.Context, address string, flags modelFlags) (scorerv1.ScorerServiceClient, error) {
	if address != "" {
		conn, err := s.keep(serving.Dial(address))
		return scorerv1.NewScorerServiceClient(conn), err
	}
	service, err := s.loadScorer(ctx, flags.config())
	if err != nil {
		return nil, err
	}
	_, conn, err := s.serve(service)
	return scorerv1.NewScorerServiceClient(conn), err
}

// detector connects to the detector at address, or starts one and its scorer if that is empty.
func (s *stack) detector(ctx context.Context, address string, flags modelFlags, weights string) (*grpc.ClientConn, error) {
	if address != "" {
		return s.keep(serving.Dial(address))
	}
	client, err := s.scorer(ctx, "", flags)
	if err != nil {
		return nil, err
	}
	service, err := detector.New(detector.Config{Scorer: client, Weights: weights})
	if err != nil {
		return nil, err
	}
	_, conn, err := s.serve(service)
	return conn, err
}
