// Package safe keeps a panic within the request that caused it.
package safe

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"

	"github.com/inktrace/inktrace/internal/wire"
)

// Do returns work's error, or an internal one if it panics. Every goroutine that works for a request needs it.
func Do(ctx context.Context, work func() error) (err error) {
	defer func() {
		value := recover()
		if value == nil {
			return
		}
		// Only the runtime's own messages are sure to hold no text.
		cause := fmt.Sprintf("%T", value)
		if fault, ok := value.(runtime.Error); ok {
			cause = fault.Error()
		}
		slog.ErrorContext(ctx, "panic", "cause", cause, "stack", string(debug.Stack()))
		err = wire.Errorf(wire.Internal, "inktrace has a bug; its log has the details")
	}()
	return work()
}

// Func is Do for an errgroup.
func Func(ctx context.Context, work func() error) func() error {
	return func() error { return Do(ctx, work) }
}
