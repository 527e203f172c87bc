package rewriter

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	rewriterv1 "github.com/inktrace/inktrace/gen/go/inktrace/rewriter/v1"
	"github.com/inktrace/inktrace/internal/admission"
	"github.com/inktrace/inktrace/internal/rewrite"
	"github.com/inktrace/inktrace/internal/safe"
	"github.com/inktrace/inktrace/services/rewriter/internal/chat"
)

// instruction is VaryBalance's, whole. Calibrations depend on it.
const instruction = "Revise this text.\n\n"

// This is the only layer that retries.
const (
	mostAttempts = 4
	// mostReplies is lower, since a reply is paid for even if it is of no use.
	mostReplies = 2
	firstWait   = 400 * time.Millisecond
	longestWait = time.Minute
)

// outcome is all that came of trying for one rewrite.
type outcome struct {
	text                      string // empty if there is none
	cached                    bool
	failures                  []*rewriterv1.Failure
	inputTokens, outputTokens int64
}

var errDenied = errors.New("every other request would be denied too")

// rewriteAll tries for count rewrites side by side.
func (r *Rewriter) rewriteAll(ctx context.Context, text string, count int) ([]outcome, error) {
	outcomes := make([]outcome, count)
	group, ctx := errgroup.WithContext(ctx)
	for i := range outcomes {
		o := &outcomes[i]
		group.Go(safe.Func(ctx, func() (err error) {
			o.text, o.cached = r.cache.get(ctx, text, i, func() string {
				err = r.try(ctx, text, o)
				return o.text
			})
			if o.text == "" && ctx.Err() != nil {
				o.failures = append(o.failures, &rewriterv1.Failure{Kind: chat.Unavailable, Message: "the chat API did not answer before the deadline"})
			}
			return err
		}))
	}
	if err := group.Wait(); !errors.Is(err, errDenied) {
		return outcomes, err
	}
	return outcomes, nil // they say what was denied
}

// try repeats a request until it gives a rewrite or is not worth repeating.
func (r *Rewriter) try(ctx context.Context, text string, o *outcome) error {
	for attempt, replies := 0, 0; attempt < mostAttempts && replies < mostReplies; attempt++ {
		reply, err := r.send(ctx, text)
		o.inputTokens, o.outputTokens = o.inputTokens+reply.InputTokens, o.outputTokens+reply.OutputTokens
		if err == nil {
			var failure *rewriterv1.Failure
			if o.text, failure = rewrite.Extract(text, reply.Text); failure == nil {
				return nil
			}
			o.failures, replies = append(o.failures, failure), replies+1
			continue
		}

		failure, known := errors.AsType[*chat.Error](err)
		if !known {
			if ctx.Err() == nil { // the limit on the rate has foreseen the deadline
				o.failures = append(o.failures, &rewriterv1.Failure{Kind: chat.Unavailable, Message: "--rewriter-rate allows no request before the deadline"})
			}
			return nil
		}
		o.failures = append(o.failures, &rewriterv1.Failure{Kind: failure.Kind, Message: failure.Error()})
		switch {
		case failure.Kind == chat.Denied:
			return errDenied
		case failure.Final:
			return nil
		case failure.Kind != chat.Unavailable:
			replies++
		case failure.RetryAfter > longestWait || attempt+1 < mostAttempts && !admission.Wait(ctx, max(failure.RetryAfter, firstWait<<attempt+rand.N(firstWait/2))):
			return nil
		}
	}
	return nil
}

// send makes one request, within the operator's limits.
func (r *Rewriter) send(ctx context.Context, text string) (chat.Reply, error) {
	if err := r.slots.Acquire(ctx, 1); err != nil {
		return chat.Reply{}, err
	}
	defer r.slots.Release(1)
	if err := r.pace.Wait(ctx); err != nil {
		return chat.Reply{}, err
	}
	// Room for the longest rewrite that would be accepted, and for chatter.
	return r.chat.Complete(ctx, instruction+text, 2*len(text)/3+384)
}
