// Package serving starts and dials gRPC servers, the same way for every service.
package serving

import (
	"context"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/test/bufconn"

	"github.com/inktrace/inktrace/internal/wire"
)

// Service is one of inktrace's gRPC services.
type Service interface {
	Register(grpc.ServiceRegistrar)
}

// Server serves services with standard health checks and reflection, in memory
// and on any listeners that it is given.
type Server struct {
	grpc   *grpc.Server
	health *health.Server
	memory *bufconn.Listener
}

// Start serves services in memory.
func Start(services ...Service) *Server {
	s := &Server{
		// Waiting for handlers lets the caller free the model once Stop returns.
		grpc:   grpc.NewServer(grpc.MaxRecvMsgSize(wire.MaxMessageBytes), grpc.WaitForHandlers(true)),
		health: health.NewServer(),
		memory: bufconn.Listen(1 << 20),
	}
	for _, service := range services {
		service.Register(s.grpc)
	}
	for name := range s.grpc.GetServiceInfo() {
		s.health.SetServingStatus(name, grpc_health_v1.HealthCheckResponse_SERVING)
	}
	grpc_health_v1.RegisterHealthServer(s.grpc, s.health)
	reflection.Register(s.grpc)
	go func() { _ = s.grpc.Serve(s.memory) }() // it fails only once stopped
	return s
}

// Serve accepts connections on listener until Stop.
func (s *Server) Serve(listener net.Listener) error { return s.grpc.Serve(listener) }

// Dial connects to s in memory.
func (s *Server) Dial() (*grpc.ClientConn, error) {
	return Dial("passthrough:///memory", grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
		return s.memory.DialContext(ctx)
	}))
}

// Stop refuses new calls, gives running ones until grace is over, and cancels the rest.
func (s *Server) Stop(grace time.Duration) {
	s.health.Shutdown()
	defer time.AfterFunc(grace, s.grpc.Stop).Stop()
	s.grpc.GracefulStop()
}

// Dial connects to a server at address.
func Dial(address string, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	return grpc.NewClient(address, append(options,
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		// Texts go to the address that was named, never by way of HTTPS_PROXY.
		grpc.WithNoProxy(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(wire.MaxMessageBytes)),
	)...)
}
