// Package rewriter is the service that has a chat API revise texts. It knows nothing of scores.
package rewriter

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	rewriterv1 "github.com/inktrace/inktrace/gen/go/inktrace/rewriter/v1"
	"github.com/inktrace/inktrace/internal/admission"
	"github.com/inktrace/inktrace/internal/rewrite"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/rewriter/internal/chat"
)

// The defaults of Config.
const (
	DefaultTimeout     = 2 * time.Minute
	DefaultConcurrency = 8
	DefaultPerMinute   = 600
	DefaultCacheSize   = 4096
)

// maxTextBytes bounds what one call can cost.
const maxTextBytes = 16 << 10

// waitingPerSlot is how many rewrites may be wanted for each request that can run.
const waitingPerSlot = 64

// Config says which chat API to use, and how hard. A number that is 0 means its default.
type Config struct {
	// Provider is a name such as "anthropic". Empty means the one that owns URL, or else any OpenAI-compatible server.
	Provider string
	// URL is the API's base address. Empty means the provider's usual one.
	URL string
	// Model is required.
	Model string
	// KeyFile holds the key. If it is empty, the provider's own address gets the provider's usual variable.
	KeyFile string
	// Body has fields to add to each request. One that is nil is removed.
	Body map[string]any
	// Timeout bounds one request to the API.
	Timeout time.Duration
	// Concurrency and PerMinute limit the requests to the API.
	Concurrency, PerMinute int
	// CacheSize is how many rewrites are kept in memory. A negative size keeps none.
	CacheSize int
}

// Rewriter implements the RewriterService.
type Rewriter struct {
	rewriterv1.UnimplementedRewriterServiceServer

	chat  *chat.Client
	gate  *admission.Gate
	slots *semaphore.Weighted
	pace  *rate.Limiter
	cache *cache
}

// New returns a rewriter. It sends nothing until it is asked to.
func New(config Config) (*Rewriter, error) {
	if config.Timeout < 0 || config.Concurrency < 0 || config.PerMinute < 0 {
		return nil, errors.New("the rewriter's timeout, concurrency and rate cannot be negative")
	}
	client, err := chat.New(chat.Settings{
		Provider: config.Provider, URL: config.URL, Model: config.Model, KeyFile: config.KeyFile,
		Fields: config.Body, Timeout: cmp.Or(config.Timeout, DefaultTimeout),
	})
	if err != nil {
		return nil, err
	}
	concurrency, perMinute := cmp.Or(config.Concurrency, DefaultConcurrency), cmp.Or(config.PerMinute, DefaultPerMinute)
	return &Rewriter{
		chat: client, slots: semaphore.NewWeighted(int64(concurrency)), cache: newCache(cmp.Or(config.CacheSize, DefaultCacheSize)),
		gate: admission.NewGate("rewriter", waitingPerSlot*concurrency, "rewrites"),
		// The burst lets one text's requests go side by side.
		pace: rate.NewLimiter(rate.Limit(perMinute)/60, min(max(perMinute/60, rewrite.DefaultCount), perMinute)),
	}, nil
}

// Register adds the service to a gRPC server.
func (r *Rewriter) Register(server grpc.ServiceRegistrar) {
	rewriterv1.RegisterRewriterServiceServer(server, r)
}

// Rewrite implements the RewriterService.
func (r *Rewriter) Rewrite(caller context.Context, request *rewriterv1.RewriteRequest) (*rewriterv1.RewriteResponse, error) {
	text, count := request.GetText(), cmp.Or(int(request.GetCount()), rewrite.DefaultCount)
	if len(text) > maxTextBytes {
		return nil, wire.Errorf(wire.TextTooLong, "the rewriter takes at most %d KiB", maxTextBytes>>10)
	}
	if err := cmp.Or(wire.CheckText(text), rewrite.CheckCount(count)); err != nil {
		return nil, err
	}
	ticket, err := r.gate.Enter(count)
	if err != nil {
		return nil, err
	}
	defer ticket.Release()
	ctx, cancel := answerInTime(caller)
	defer cancel()
	outcomes, err := r.rewriteAll(ctx, text, count)
	if err != nil {
		return nil, err
	}

	response := &rewriterv1.RewriteResponse{Model: r.chat.Model, Usage: &rewriterv1.Usage{}}
	for _, o := range outcomes {
		if o.text != "" {
			response.Rewrites = append(response.Rewrites, o.text)
		}
		if o.cached {
			response.Cached++
		}
		response.Failures = append(response.Failures, o.failures...)
		response.Usage.InputTokens += uint32(o.inputTokens)
		response.Usage.OutputTokens += uint32(o.outputTokens)
	}
	if caller.Err() != nil {
		return nil, status.FromContextError(caller.Err()).Err()
	}
	return response, check(response)
}

// answerInTime ends the work a little before the caller's deadline, so that the caller learns what went wrong.
func answerInTime(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, set := ctx.Deadline()
	if !set {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/5, 2*time.Second)))
}

// check returns an error if the operator must act, or if there is no rewrite at all.
func check(response *rewriterv1.RewriteResponse) error {
	failures := response.GetFailures()
	find := func(kinds ...rewriterv1.FailureKind) int {
		return slices.IndexFunc(failures, func(f *rewriterv1.Failure) bool { return slices.Contains(kinds, f.GetKind()) })
	}
	switch denied := find(chat.Denied); {
	case denied >= 0:
		return wire.Errorf(wire.RewriterDenied, "%s", failures[denied].GetMessage())
	case len(response.GetRewrites()) > 0:
		return nil
	case find(chat.Unavailable, chat.Malformed) >= 0:
		return wire.Errorf(wire.RewriterUnavailable, "no rewrite came: %s", rewrite.Summary(failures))
	}
	return wire.Errorf(wire.TooFewRewrites, "none of %d replies was a rewrite: %s", len(failures), rewrite.Summary(failures))
}
