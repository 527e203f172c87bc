package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"runtime"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"

	"github.com/inktrace/inktrace/cmd/inktrace/internal/observe"
	"github.com/inktrace/inktrace/internal/admission"
	"github.com/inktrace/inktrace/internal/serving"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector"
)

type serveCommand struct {
	Service string `arg:"" optional:"" enum:"all,detector,scorer,rewriter" default:"all" help:"detector, scorer or rewriter. The default is all."`
	listenFlags
	Scorer          string        `default:"127.0.0.1:50052" help:"The scorers that a detector alone uses: a name for all of them, or a list."`
	Rewriter        string        `placeholder:"HOST:PORT" help:"The rewriters that a detector uses. The default is none."`
	MaxQueuedTokens int           `placeholder:"N" help:"How many tokens may wait for the model before calls are refused. The default is eight passes' worth."`
	DrainDelay      time.Duration `default:"0s" help:"How long to go on taking calls after SIGTERM, while balancers learn that the server is not ready."`
	LogFormat       string        `enum:"text,json" default:"text" help:"text or json."`
	LogLevel        slog.Level    `default:"info" help:"debug, which has a line for each call, info, warn or error."`
	clientFlags
	modelFlags
	rewriterFlags
	weightsFlag
}

// Run starts things in the reverse of the order in which they must stop.
func (c *serveCommand) Run(ctx context.Context) error {
	observe.Log(c.LogFormat == "json", c.LogLevel)
	// With every thread in the model, a refusal or a probe would wait for Go's scheduler.
	c.Threads, c.maxQueued = cmp.Or(c.Threads, runtime.GOMAXPROCS(0)), c.MaxQueuedTokens
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2)

	s := stack{grace: cmp.Or(c.Timeout, 24*time.Hour), client: c.client(), isServer: true}
	defer s.close()
	guards, err := c.guards(c.clientFlags)
	if err != nil {
		return err
	}
	// Listening comes before loading, so that a wrong address is not found only after a download.
	l, err := c.listenAll(ctx, &s, c.Service)
	if err != nil {
		return err
	}
	failure := make(chan error, 3)
	var public atomic.Pointer[serving.Server]
	if err := c.observe(ctx, &s, l, &public, failure); err != nil {
		return err
	}
	services, err := c.start(ctx, &s)
	if err != nil {
		return err
	}

	server, conn, err := s.serve(guards, services...)
	if err != nil {
		return err
	}
	if c.Service == "detector" {
		server.SetReady(false)
		go warmOnceItCan(ctx, services[0].(*detector.Detector), server)
	}
	public.Store(server)
	go func() { failure <- server.Serve(l.grpc) }()
	slog.Info("serving", "grpc", l.grpc.Addr().String())
	if l.http != nil {
		gateway, err := detector.NewGateway(context.WithoutCancel(ctx), conn)
		if err != nil {
			return err
		}
		web := guards.ServeHTTP(l.http, otelhttp.NewHandler(guards.GuardBodies(gateway), "gateway"), !c.isGuarded(), failure)
		s.onClose(func() { web.Stop(s.grace) })
		slog.Info("serving", "http", l.http.Addr().String())
	}

	select {
	case <-ctx.Done():
		slog.Info("stopping once the calls in progress are done; a second signal stops at once")
		server.Retire()
		time.Sleep(c.DrainDelay)
		return nil
	case err := <-failure:
		return err
	}
}

// observe starts telemetry, and the admin server, which answers while the model loads.
func (c *serveCommand) observe(ctx context.Context, s *stack, l listeners, public *atomic.Pointer[serving.Server], failure chan<- error) error {
	name := "inktrace"
	if c.Service != "all" {
		name += "-" + c.Service
	}
	telemetry, err := observe.Start(ctx, name)
	if err != nil {
		return err
	}
	s.onClose(func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		if err := telemetry.Stop(ctx); err != nil {
			slog.Warn("the last telemetry was not sent", "cause", err)
		}
	})
	if l.admin == nil {
		return nil
	}

	mux := http.NewServeMux()
	mux.Handle("GET /metrics", telemetry.Metrics)
	mux.HandleFunc("GET /livez", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if server := public.Load(); server == nil || !server.IsReady(r.Context()) {
			http.Error(w, "not ready", http.StatusServiceUnavailable)
		}
	})
	admin := serving.Config{Timeout: time.Minute}.ServeHTTP(l.admin, mux, !c.isGuarded(), failure)
	s.onClose(func() { admin.Stop(0) })
	slog.Info("serving", "admin", l.admin.Addr().String())
	return nil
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

// warmOnceItCan is for a detector whose scorer may start later.
func warmOnceItCan(ctx context.Context, service *detector.Detector, server *serving.Server) {
	for said := ""; ; {
		err := service.Warm(ctx)
		if err == nil {
			server.SetReady(true)
			return
		}
		if !admission.Wait(ctx, time.Second) {
			return
		}
		if message := wire.Message(err); message != said {
			slog.Warn("not ready", "cause", message)
			said = message
		}
	}
}
