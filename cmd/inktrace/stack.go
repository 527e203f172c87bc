package main

import (
	"context"
	"slices"
	"time"

	"google.golang.org/grpc"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/terminal"
	rewriterv1 "github.com/inktrace/inktrace/gen/go/inktrace/rewriter/v1"
	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/serving"
	"github.com/inktrace/inktrace/services/detector"
	"github.com/inktrace/inktrace/services/scorer"
)

// stack is the services that a command has started, and its connections to them.
type stack struct {
	// grace is how long running calls may take once close has been called.
	grace time.Duration
	// client is how it calls servers elsewhere.
	client serving.Client
	// isServer is set if others call it. A command's own calls are never refused.
	isServer bool
	closers  []func()
	// started are the services that were started for others to call.
	started []serving.Service
}

// close stops everything, last first.
func (s *stack) close() {
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
}

func (s *stack) onClose(closer func()) { s.closers = append(s.closers, closer) }

func (s *stack) keep(conn *grpc.ClientConn, err error) (*grpc.ClientConn, error) {
	if err == nil {
		s.onClose(func() { conn.Close() })
	}
	return conn, err
}

// serve runs services in memory, and connects to them.
func (s *stack) serve(guards serving.Config, services ...serving.Service) (*serving.Server, *grpc.ClientConn, error) {
	server := guards.Start(services...)
	s.onClose(func() { server.Stop(s.grace) })
	conn, err := s.keep(server.Dial())
	return server, conn, err
}

func (s *stack) loadScorer(ctx context.Context, config scorer.Config) (*scorer.Scorer, error) {
	config.Progress = (&terminal.Progress{Verb: "downloading ", Bytes: true}).Update
	if !s.isServer {
		config.MaxQueuedTokens = -1
	}
	service, err := scorer.New(ctx, config)
	if err != nil {
		return nil, err
	}
	if s.onClose(func() { service.Close() }); s.isServer {
		err = service.Warm(ctx)
	}
	return service, err
}

// connect returns a connection to the server at address, or if that is empty to a service that it starts.
func connect[S serving.Service](s *stack, address string, start func() (S, error)) (*grpc.ClientConn, error) {
	if address != "" {
		return s.keep(s.client.Dial(address))
	}
	service, err := start()
	if err != nil {
		return nil, err
	}
	s.started = append(s.started, service)
	_, conn, err := s.serve(serving.Config{}, service)
	return conn, err
}

func (s *stack) scorer(ctx context.Context, address string, flags modelFlags) (scorerv1.ScorerServiceClient, error) {
	conn, err := connect(s, address, func() (*scorer.Scorer, error) { return s.loadScorer(ctx, flags.scorerConfig()) })
	return scorerv1.NewScorerServiceClient(conn), err
}

// rewriter returns nil if there is neither an address nor a chat API.
func (s *stack) rewriter(address string, flags rewriterFlags) (rewriterv1.RewriterServiceClient, error) {
	if address == "" && !flags.hasRewriter() {
		return nil, nil
	}
	conn, err := connect(s, address, flags.newRewriter)
	return rewriterv1.NewRewriterServiceClient(conn), err
}

// parts are what a detector is made of. A service with an address is not started.
type parts struct {
	scorerAddress, rewriterAddress string
	modelFlags
	rewriterFlags
	weightsFlag
}

func (s *stack) newDetector(ctx context.Context, p parts) (_ *detector.Detector, err error) {
	config := detector.Config{Weights: p.Weights}
	// The rewriter comes first, so that a mistake in its flags is not found only after a download.
	if config.Rewriter, err = s.rewriter(p.rewriterAddress, p.rewriterFlags); err != nil {
		return nil, err
	}
	if config.Scorer, err = s.scorer(ctx, p.scorerAddress, p.modelFlags); err != nil {
		return nil, err
	}
	return detector.New(config)
}
