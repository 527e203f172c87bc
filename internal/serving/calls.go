package serving

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/otel/metric"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"

	"github.com/inktrace/inktrace/internal/safe"
	"github.com/inktrace/inktrace/internal/telemetry"
	"github.com/inktrace/inktrace/internal/wire"
)

var failures = telemetry.Must(telemetry.Meter.Int64Counter("inktrace.failures", metric.WithDescription("Calls that were refused or failed, by reason.")))

func countFailure(ctx context.Context, err error) {
	failures.Add(ctx, 1, telemetry.With("reason", wire.ReasonOf(err).String()))
}

// call is what a handler may learn from its context.
type call struct {
	key      *key // nil if the server asks for none
	stopping <-chan struct{}
}

type callKey struct{}

func callOf(ctx context.Context) call {
	c, _ := ctx.Value(callKey{}).(call)
	return c
}

// Stopping returns a channel that is closed once the call's server wants to stop. An endless stream must heed it.
func Stopping(ctx context.Context) <-chan struct{} { return callOf(ctx).stopping }

// Pace waits until the caller's key may have one more text, for a call that has many.
func Pace(ctx context.Context) error {
	if k := callOf(ctx).key; k != nil && k.pace.Wait(ctx) != nil {
		return k.refusal(time.Second)
	}
	return nil
}

// admit must not block, since it runs on the connection's own goroutine.
func (s *Server) admit(ctx context.Context, info *tap.Info) (context.Context, error) {
	service, name, _ := strings.Cut(strings.TrimPrefix(info.FullMethodName, "/"), "/")
	if service == grpc_health_v1.Health_ServiceDesc.ServiceName {
		return ctx, nil
	}
	k, err := s.Keys.find(append(info.Header.Get("authorization"), "")[0])
	if err == nil && k != nil {
		err = k.take()
	}
	if err != nil {
		countFailure(ctx, err)
		return ctx, err
	}

	endless := slices.ContainsFunc(s.services[service].Methods, func(m grpc.MethodInfo) bool { return m.Name == name && m.IsClientStream })
	if s.Timeout > 0 && !endless {
		limited, cancel := context.WithTimeout(ctx, s.Timeout)
		context.AfterFunc(ctx, cancel)
		ctx = limited
	}
	return context.WithValue(ctx, callKey{}, call{k, s.stopping}), nil
}

func observeUnary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (response any, err error) {
	err = observe(ctx, info.FullMethod, func() (err error) {
		response, err = handler(ctx, request)
		return err
	})
	return response, err
}

func observeStream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	return observe(stream.Context(), info.FullMethod, func() error { return handler(service, stream) })
}

// observe runs a handler and logs the call: as a warning if the fault is the server's, and else for debugging.
func observe(ctx context.Context, method string, handler func() error) error {
	start, err := time.Now(), safe.Do(ctx, handler)
	if _, isStatus := status.FromError(err); !isStatus {
		err = status.FromContextError(err).Err()
	}
	level, code := slog.LevelDebug, status.Code(err)
	if slices.Contains([]codes.Code{codes.Internal, codes.Unknown, codes.Unavailable}, code) && wire.ReasonOf(err) != wire.Stopping || wire.ReasonOf(err) == wire.RewriterDenied {
		level = slog.LevelWarn
	}
	if err != nil && code != codes.Canceled {
		countFailure(ctx, err)
	}
	if slog.Default().Enabled(ctx, level) {
		fields := []any{"method", method, "code", code.String(), "seconds", time.Since(start).Seconds()}
		if k := callOf(ctx).key; k != nil {
			fields = append(fields, "caller", k.name)
		}
		if level == slog.LevelWarn { // a caller's mistake may quote what the caller sent
			fields = append(fields, "error", wire.Message(err))
		}
		slog.Log(ctx, level, "call", fields...)
	}
	return err
}
