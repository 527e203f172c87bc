// Package serving starts, guards and dials servers, the same way for every service.
package serving

import (
	"context"
	"crypto/tls"
	"net"
	"sync"
	"time"

	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc/filters"
	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/test/bufconn"

	"github.com/inktrace/inktrace/internal/wire"
)

// Service is one of inktrace's gRPC services.
type Service interface {
	Register(grpc.ServiceRegistrar)
}

// Config says how a server is guarded. Its zero value is for one that only its own process calls.
type Config struct {
	// Keys are those of which a caller must have one. Nil asks for none.
	Keys *Keys
	// TLS is for the listeners that the server is given. Nil serves plain text.
	TLS *tls.Config
	// Timeout bounds each call but a stream of texts. 0 is no limit.
	Timeout time.Duration
}

// How long a connection may take over each thing.
const (
	handshakeTime = 10 * time.Second
	idleTime      = 2 * time.Minute
	pingTime      = 20 * time.Second
	// connectionAge makes clients look up their servers again, and so find new replicas.
	connectionAge = 5 * time.Minute
)

// mostCalls is how many one connection may have at a time.
const mostCalls = 1024

// Server serves services with standard health checks and reflection, in memory
// and on any listeners that it is given.
type Server struct {
	Config
	grpc     *grpc.Server
	health   *health.Server
	memory   *bufconn.Listener
	services map[string]grpc.ServiceInfo

	stopping chan struct{}
	stop     func()
}

// Start serves services in memory. They are ready until SetReady says otherwise.
func (c Config) Start(services ...Service) *Server {
	s := &Server{Config: c, health: health.NewServer(), memory: bufconn.Listen(1 << 20), stopping: make(chan struct{})}
	s.stop = sync.OnceFunc(func() { close(s.stopping) })
	s.grpc = grpc.NewServer(
		// A call passes these in order: the key and its rate, before any of its body is read; tracing; the log; recovery.
		grpc.InTapHandle(s.admit),
		grpc.StatsHandler(otelgrpc.NewServerHandler(otelgrpc.WithFilter(filters.Not(filters.HealthCheck())))),
		grpc.UnaryInterceptor(observeUnary), grpc.StreamInterceptor(observeStream),

		grpc.MaxRecvMsgSize(wire.MaxMessageBytes), grpc.MaxHeaderListSize(mostHeaderBytes), grpc.MaxConcurrentStreams(mostCalls),
		grpc.ConnectionTimeout(handshakeTime),
		grpc.KeepaliveParams(keepalive.ServerParameters{MaxConnectionIdle: idleTime, MaxConnectionAge: connectionAge, Time: idleTime, Timeout: pingTime}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: pingTime / 2, PermitWithoutStream: true}),
		// Waiting for handlers lets the caller free the model once Stop returns.
		grpc.WaitForHandlers(true),
	)
	for _, service := range services {
		service.Register(s.grpc)
	}
	s.services = s.grpc.GetServiceInfo()
	s.SetReady(true)
	grpc_health_v1.RegisterHealthServer(s.grpc, healthServer{s.health, s.stopping})
	reflection.Register(s.grpc)
	go func() { _ = s.grpc.Serve(s.memory) }() // it fails only once stopped
	return s
}

// Serve accepts connections on listener until Stop.
func (s *Server) Serve(listener net.Listener) error { return s.grpc.Serve(s.secure(listener)) }

func (c Config) secure(listener net.Listener) net.Listener {
	if c.TLS == nil {
		return listener
	}
	return tls.NewListener(listener, c.TLS)
}

// Dial connects to s in memory.
func (s *Server) Dial() (*grpc.ClientConn, error) {
	return Client{}.dial("passthrough:///memory", false, grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
		return s.memory.DialContext(ctx)
	}))
}

// Stop refuses new calls, gives running ones until grace is over, and cancels the rest.
func (s *Server) Stop(grace time.Duration) {
	s.health.Shutdown()
	s.stop()
	defer time.AfterFunc(grace, s.grpc.Stop).Stop()
	s.grpc.GracefulStop()
}
