package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"google.golang.org/grpc"

	"github.com/inktrace/inktrace/internal/serving"
	"github.com/inktrace/inktrace/services/detector"
)

type serveCommand struct {
	Service     string `arg:"" optional:"" enum:"all,detector,scorer,rewriter" default:"all" help:"detector, scorer or rewriter. The default is all."`
	GRPC        string `name:"grpc" placeholder:"HOST:PORT" help:"Where to serve gRPC. The default is 127.0.0.1:50051, or port 50052 for a scorer and 50053 for a rewriter."`
	HTTP        string `name:"http" default:"127.0.0.1:8080" help:"Where the detector serves JSON."`
	Scorer      string `default:"127.0.0.1:50052" help:"The scorer that a detector alone uses."`
	Rewriter    string `placeholder:"HOST:PORT" help:"The rewriter that a detector alone uses. The default is none."`
	AllowRemote bool   `help:"Allow addresses other than loopback. There is no authentication or TLS, so something else must guard them."`
	modelFlags
	rewriterFlags
	weightsFlag
}

// drainTime is how long running calls may take once the server is told to stop.
const drainTime = 20 * time.Second

func (c *serveCommand) Run(ctx context.Context) error {
	s := stack{grace: drainTime}
	defer s.close()
	// Listening comes first, so that a wrong address is not found only after a download.
	grpcListener, httpListener, err := c.listenAll(ctx, &s)
	if err != nil {
		return err
	}
	services, err := c.start(ctx, &s)
	if err != nil {
		return err
	}
	server, conn, err := s.serve(services...)
	if err != nil {
		return err
	}

	failure := make(chan error, 2)
	go func() { failure <- server.Serve(grpcListener) }()
	slog.Info("serving", "grpc", grpcListener.Addr().String())
	if httpListener != nil {
		if err := serveJSON(ctx, &s, conn, httpListener, failure); err != nil {
			return err
		}
	}
	select {
	case <-ctx.Done():
		return nil
	case err := <-failure:
		return err
	}
}

func (c *serveCommand) listenAll(ctx context.Context, s *stack) (grpcListener, httpListener net.Listener, err error) {
	if usual, alone := map[string]string{"scorer": "127.0.0.1:50052", "rewriter": "127.0.0.1:50053"}[c.Service]; alone {
		grpcListener, err = c.listen(ctx, s, c.GRPC, usual)
		return grpcListener, nil, err
	}
	if grpcListener, err = c.listen(ctx, s, c.GRPC, "127.0.0.1:50051"); err == nil {
		httpListener, err = c.listen(ctx, s, c.HTTP, "127.0.0.1:8080")
	}
	return grpcListener, httpListener, err
}

func (c *serveCommand) listen(ctx context.Context, s *stack, address, usual string) (net.Listener, error) {
	if address == "" {
		address = usual
	}
	if host, port, err := net.SplitHostPort(address); err == nil && host == "" && !c.AllowRemote {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, err
	}
	if !resolved.IP.IsLoopback() && !c.AllowRemote {
		return nil, fmt.Errorf("%s is open to other machines, and there is no authentication; add --allow-remote if something else guards it", address)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", resolved.String())
	if err == nil {
		s.closers = append(s.closers, func() { listener.Close() })
	}
	return listener, err
}

// start returns the services that were asked for.
func (c *serveCommand) start(ctx context.Context, s *stack) ([]serving.Service, error) {
	switch c.Service {
	case "scorer":
		service, err := s.loadScorer(ctx, c.scorerConfig())
		return []serving.Service{service}, err
	case "rewriter":
		service, err := c.newRewriter()
		return []serving.Service{service}, err
	case "detector":
		if c.hasRewriter() {
			return nil, errors.New("a detector alone reaches a chat API through `inktrace serve rewriter`; give its address as --rewriter")
		}
		// Its scorer may start later, so it is not warmed.
		service, err := s.newDetector(ctx, parts{scorerAddress: c.Scorer, rewriterAddress: c.Rewriter, weightsFlag: c.weightsFlag})
		return []serving.Service{service}, err
	}
	// The detector has its own ways to the others, which stay open while the public server drains.
	service, err := s.newDetector(ctx, parts{"", c.Rewriter, c.modelFlags, c.rewriterFlags, c.weightsFlag})
	if err != nil {
		return nil, err
	}
	return append(s.started, service), service.Warm(ctx)
}

func serveJSON(ctx context.Context, s *stack, conn *grpc.ClientConn, listener net.Listener, failure chan<- error) error {
	gateway, err := detector.NewGateway(ctx, conn)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: gateway, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	go func() { failure <- server.Serve(listener) }()
	s.closers = append(s.closers, func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
		defer cancel()
		if errors.Is(server.Shutdown(ctx), context.DeadlineExceeded) {
			server.Close()
		}
	})
	slog.Info("serving", "http", listener.Addr().String())
	return nil
}
