package admission

import (
	"context"
	"math/rand/v2"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/inktrace/inktrace/internal/wire"
)

type patientKey struct{}

// Patient marks work that waits for room where other work is refused: that which
// is part of something larger, or has cost too much to lose.
func Patient(ctx context.Context) context.Context { return context.WithValue(ctx, patientKey{}, true) }

// Retry makes a call, and repeats it a few times if a replica has gone or is full, since another may not be.
func Retry(ctx context.Context, call func() error) error {
	const mostLosses, mostRefusals, firstWait = 3, 1, 20 * time.Millisecond
	for losses, refusals := 0, 0; ; {
		err := call()
		var wait time.Duration
		switch hint, refused := wire.RetryAfter(err); {
		case refused && ctx.Value(patientKey{}) != nil:
			wait = hint/4 + rand.N(hint/2+1)
		case refused && refusals < mostRefusals:
			refusals++
		case isLoss(err) && losses < mostLosses:
			wait = firstWait << (2 * losses)
			losses++
		default:
			return err
		}
		if !Wait(ctx, wait) {
			return err
		}
	}
}

// isLoss reports whether the connection failed or the server is stopping, and not something behind the server.
func isLoss(err error) bool {
	return status.Code(err) == codes.Unavailable && (wire.ReasonOf(err) == wire.Unspecified || wire.ReasonOf(err) == wire.Stopping)
}

// Wait reports whether it has waited. It does not begin a wait that would pass the deadline.
func Wait(ctx context.Context, pause time.Duration) bool {
	if deadline, set := ctx.Deadline(); set && pause > time.Until(deadline) {
		return false
	}
	select {
	case <-time.After(pause):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
