// Package wire holds what the services and their clients agree on beyond the
// protos: errors, limits and the JSON form of messages.
package wire

import (
	"errors"
	"fmt"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	inktracev1 "github.com/inktrace/inktrace/gen/go/inktrace/v1"
)

// Reason is why a call failed.
type Reason = inktracev1.ErrorReason

// The reasons, as errors.proto describes them.
const (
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
}

const domain = "inktrace"

// Errorf returns a gRPC status that carries reason. The message must never
// quote a user's text, since callers log errors.
func Errorf(reason Reason, format string, args ...any) error {
	plain := status.New(reasonCodes[reason], fmt.Sprintf(format, args...))
	detailed, err := plain.WithDetails(&errdetails.ErrorInfo{Reason: reason.String(), Domain: domain})
	if err != nil {
		panic(fmt.Sprint("wire: no code for ", reason))
	}
	return detailed.Err()
}

// ReasonOf returns the reason that err carries, or the unspecified one.
func ReasonOf(err error) Reason {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok && info.GetDomain() == domain {
			return Reason(inktracev1.ErrorReason_value[info.GetReason()])
		}
	}
	return inktracev1.ErrorReason_ERROR_REASON_UNSPECIFIED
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

// IsAboutText reports whether err concerns one text, so that others may still succeed.
func IsAboutText(err error) bool {
	reason := ReasonOf(err)
	return reason == EmptyText || reason == NotText || reason == TextTooLong || reason == TooFewRewrites
}

// Unreachable gives gRPC's own error for a service that is down a reason, and leaves any other as it is.
func Unreachable(err error, reason Reason, service string) error {
	if status.Code(err) == codes.Unavailable && ReasonOf(err) == inktracev1.ErrorReason_ERROR_REASON_UNSPECIFIED {
		return Errorf(reason, "the %s cannot be reached: %s", service, Message(err))
	}
	return err
}
