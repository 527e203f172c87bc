// Package wire holds what the services and their clients agree on beyond the
// protos: errors, limits and the JSON form of messages.
package wire

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/types/known/durationpb"

	inktracev1 "github.com/inktrace/inktrace/gen/go/inktrace/v1"
)

// Reason is why a call failed.
type Reason = inktracev1.ErrorReason

// The reasons, as errors.proto describes them.
const (
	Unspecified         = inktracev1.ErrorReason_ERROR_REASON_UNSPECIFIED
	EmptyText           = inktracev1.ErrorReason_ERROR_REASON_EMPTY_TEXT
	NotText             = inktracev1.ErrorReason_ERROR_REASON_NOT_TEXT
	TextTooLong         = inktracev1.ErrorReason_ERROR_REASON_TEXT_TOO_LONG
	InvalidField        = inktracev1.ErrorReason_ERROR_REASON_INVALID_FIELD
	UnknownMethod       = inktracev1.ErrorReason_ERROR_REASON_UNKNOWN_METHOD
	ModelMismatch       = inktracev1.ErrorReason_ERROR_REASON_MODEL_MISMATCH
	BackendFailed       = inktracev1.ErrorReason_ERROR_REASON_BACKEND_FAILED
	ScorerUnavailable   = inktracev1.ErrorReason_ERROR_REASON_SCORER_UNAVAILABLE
	NotConfigured       = inktracev1.ErrorReason_ERROR_REASON_NOT_CONFIGURED
	RewriterUnavailable = inktracev1.ErrorReason_ERROR_REASON_REWRITER_UNAVAILABLE
	RewriterDenied      = inktracev1.ErrorReason_ERROR_REASON_REWRITER_DENIED
	TooFewRewrites      = inktracev1.ErrorReason_ERROR_REASON_TOO_FEW_REWRITES
	Overloaded          = inktracev1.ErrorReason_ERROR_REASON_OVERLOADED
	RateLimited         = inktracev1.ErrorReason_ERROR_REASON_RATE_LIMITED
	Unauthenticated     = inktracev1.ErrorReason_ERROR_REASON_UNAUTHENTICATED
	Stopping            = inktracev1.ErrorReason_ERROR_REASON_STOPPING
	Internal            = inktracev1.ErrorReason_ERROR_REASON_INTERNAL
	UnreadableFile      = inktracev1.ErrorReason_ERROR_REASON_UNREADABLE_FILE
)

var reasonCodes = map[Reason]codes.Code{
	EmptyText:           codes.InvalidArgument,
	NotText:             codes.InvalidArgument,
	TextTooLong:         codes.InvalidArgument,
	InvalidField:        codes.InvalidArgument,
	UnknownMethod:       codes.InvalidArgument,
	ModelMismatch:       codes.FailedPrecondition,
	BackendFailed:       codes.Internal,
	ScorerUnavailable:   codes.Unavailable,
	NotConfigured:       codes.FailedPrecondition,
	RewriterUnavailable: codes.Unavailable,
	RewriterDenied:      codes.FailedPrecondition,
	TooFewRewrites:      codes.FailedPrecondition,
	Overloaded:          codes.ResourceExhausted,
	RateLimited:         codes.ResourceExhausted,
	Unauthenticated:     codes.Unauthenticated,
	Stopping:            codes.Unavailable,
	Internal:            codes.Internal,
	UnreadableFile:      codes.InvalidArgument,
}

const domain = "inktrace"

// Errorf returns a gRPC status that carries reason. The message must never
// quote a user's text, since callers log errors.
func Errorf(reason Reason, format string, args ...any) error {
	return newError(reason, fmt.Sprintf(format, args...))
}

// RetryErrorf is Errorf for a refusal, with a hint of how long to wait.
func RetryErrorf(reason Reason, wait time.Duration, format string, args ...any) error {
	return newError(reason, fmt.Sprintf(format, args...), &errdetails.RetryInfo{RetryDelay: durationpb.New(wait)})
}

func newError(reason Reason, message string, details ...protoadapt.MessageV1) error {
	plain := status.New(cmp.Or(reasonCodes[reason], codes.Unknown), message)
	info := &errdetails.ErrorInfo{Reason: reason.String(), Domain: domain}
	detailed, _ := plain.WithDetails(append([]protoadapt.MessageV1{info}, details...)...) // it fails only for the code OK
	return detailed.Err()
}

// RetryAfter returns the hint of an error that has one.
func RetryAfter(err error) (wait time.Duration, refused bool) {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.RetryInfo); ok {
			return info.GetRetryDelay().AsDuration(), true
		}
	}
	return 0, false
}

// ReasonOf returns the reason that err carries, or the unspecified one.
func ReasonOf(err error) Reason {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok && info.GetDomain() == domain {
			return Reason(inktracev1.ErrorReason_value[info.GetReason()])
		}
	}
	return Unspecified
}

// Message returns what err says, without gRPC's prefix.
func Message(err error) string {
	inner, ok := errors.AsType[interface {
		error
		GRPCStatus() *status.Status
	}](err)
	if !ok {
		return err.Error()
	}
	return strings.Replace(err.Error(), inner.Error(), inner.GRPCStatus().Message(), 1)
}

// WithoutPath drops the path from a file's error, for a message that names the file itself, or must not.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// IsAboutText reports whether err concerns one text, so that others may still succeed.
func IsAboutText(err error) bool {
	reason := ReasonOf(err)
	return reason == EmptyText || reason == NotText || reason == TextTooLong || reason == TooFewRewrites
}

// Unreachable turns the failure to reach a service, or to be let in by it, into an error
// that a caller will not take for one about itself. It leaves any other as it is.
func Unreachable(err error, reason Reason, service string) error {
	own := ReasonOf(err)
	if status.Code(err) == codes.Unavailable && own == Unspecified || own == Stopping || own == Unauthenticated {
		return Errorf(reason, "the %s cannot be reached: %s", service, Message(err))
	}
	return err
}
