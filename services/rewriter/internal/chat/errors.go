package chat

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"strings"
	"time"

	rewriterv1 "github.com/inktrace/inktrace/gen/go/inktrace/rewriter/v1"
)

// The kinds of failure that a request can end in.
const (
	Unavailable = rewriterv1.FailureKind_FAILURE_KIND_UNAVAILABLE
	Denied      = rewriterv1.FailureKind_FAILURE_KIND_DENIED
	Malformed   = rewriterv1.FailureKind_FAILURE_KIND_MALFORMED
	Refused     = rewriterv1.FailureKind_FAILURE_KIND_REFUSED
	CutOff      = rewriterv1.FailureKind_FAILURE_KIND_CUT_OFF
)

// Error is why a request gave no reply. Providers quote keys and texts in their
// messages, so it holds none of their prose.
type Error struct {
	Kind rewriterv1.FailureKind
	// Final is set if asking again would only cost more.
	Final bool
	// RetryAfter is how long the provider asks to be left alone.
	RetryAfter time.Duration
	message    string
}

func (e *Error) Error() string { return e.message }

var (
	errNoReply = &Error{Kind: Malformed, message: "the chat API's answer holds no reply"}
	errRefused = &Error{Kind: Refused, message: "the model or a content filter refused the text"}
)

// checkStop accepts only the normal end of a reply.
func checkStop(reason string) error {
	switch reason {
	case "stop", "end_turn":
		return nil
	case "length", "max_tokens", "model_context_window_exceeded":
		return &Error{Kind: CutOff, message: "the reply reached the limit on tokens, which --rewriter-body can raise"}
	case "insufficient_system_resource":
		return &Error{Kind: Unavailable, message: "the chat API is overloaded"}
	}
	if reason == "refusal" || strings.HasPrefix(reason, "content_filter") {
		return errRefused
	}
	return &Error{Kind: CutOff, message: "the reply did not come to a normal stop"}
}

func classify(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &Error{Kind: Denied, Final: true, message: "the chat API's certificate is not trusted: " + certificate.Err.Error()}
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return &Error{Kind: Unavailable, message: "the chat API cannot be reached: " + network.Error()}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return &Error{Kind: Unavailable, message: "the chat API's answer broke off"}
	}
	return &Error{Kind: Malformed, message: "the answer is not a chat API's JSON; check --rewriter-url"}
}
