package serving

import (
	"context"

	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
)

// SetReady says whether the server should be sent calls. It answers those that come either way.
func (s *Server) SetReady(ready bool) {
	state := grpc_health_v1.HealthCheckResponse_NOT_SERVING
	if ready {
		state = grpc_health_v1.HealthCheckResponse_SERVING
	}
	s.health.SetServingStatus("", state)
	for name := range s.services {
		s.health.SetServingStatus(name, state)
	}
}

// Retire says for good that the server should be sent no calls.
func (s *Server) Retire() { s.health.Shutdown() }

// IsReady reports what the health checks say.
func (s *Server) IsReady(ctx context.Context) bool {
	response, _ := s.health.Check(ctx, &grpc_health_v1.HealthCheckRequest{})
	return response.GetStatus() == grpc_health_v1.HealthCheckResponse_SERVING
}

// healthServer ends its watches when the server stops, which would otherwise wait for them.
type healthServer struct {
	*health.Server
	stopping <-chan struct{}
}

func (h healthServer) Watch(request *grpc_health_v1.HealthCheckRequest, stream grpc_health_v1.Health_WatchServer) error {
	ctx, cancel := context.WithCancel(stream.Context())
	defer cancel()
	go func() {
		select {
		case <-h.stopping:
			cancel()
		case <-ctx.Done():
		}
	}()
	return h.Server.Watch(request, watch{stream, ctx})
}

type watch struct {
	grpc_health_v1.Health_WatchServer
	ctx context.Context
}

func (w watch) Context() context.Context { return w.ctx }
