package chat

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/propagation"
)

// maxBody is far more than any reply takes, with its thoughts.
const maxBody = 2 << 20

// transport reads answers for both SDKs, and turns all but a success into an
// *Error. It follows no redirect, which would take the text to another address.
type transport struct {
	next http.RoundTripper
	key  string
}

func newHTTPClient(key string) *http.Client {
	next := http.DefaultTransport.(*http.Transport).Clone()
	next.MaxIdleConnsPerHost = next.MaxIdleConns
	next.Proxy = func(request *http.Request) (*url.URL, error) {
		if request.URL.Scheme != "https" {
			return nil, nil // a proxy would see the text
		}
		return http.ProxyFromEnvironment(request)
	}
	return &http.Client{Transport: transport{next, key}}
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	otel.GetTextMapPropagator().Inject(request.Context(), propagation.HeaderCarrier(request.Header))
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBody+1))
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		return nil, t.explain(response, body)
	case err != nil:
		return nil, err
	case len(body) > maxBody:
		return nil, &Error{Kind: Malformed, Final: true, message: fmt.Sprintf("the chat API's answer is longer than %d MiB", maxBody>>20)}
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	response.Header.Set("Content-Type", "application/json") // not every server says so
	return response, nil
}

var (
	// codePattern matches an error's code or type, and no sentence.
	codePattern = regexp.MustCompile(`^[A-Za-z_.]{1,48}$`)
	quotaCodes  = []string{"insufficient_quota", "billing_error", "Arrearage"}
	// textCodes blame one text, where other errors with their status blame the operator's settings.
	textCodes = []string{
		"context_length_exceeded", "exceed_context_size_error", "request_too_large",
		"content_filter", "content_policy_violation", "invalid_prompt", "data_inspection_failed",
	}
)

func (t transport) explain(response *http.Response, body []byte) *Error {
	var codes []string
	// Gemini wraps its error in a list.
	for _, value := range gjson.GetManyBytes(body, "error.code", "error.type", "error.param", "0.error.status") {
		if code := value.String(); codePattern.MatchString(code) && (t.key == "" || !strings.Contains(code, t.key)) && !slices.Contains(codes, code) {
			codes = append(codes, code)
		}
	}
	among := func(known []string) bool {
		return slices.ContainsFunc(codes, func(code string) bool { return slices.Contains(known, code) })
	}
	status := response.StatusCode
	answer := strings.Join(append([]string{fmt.Sprint("status ", status)}, codes...), ", ")
	final := func(problem string) *Error {
		return &Error{Kind: Denied, Final: true, message: fmt.Sprintf("%s (%s)", problem, answer)}
	}
	switch {
	case status == http.StatusPaymentRequired || among(quotaCodes):
		return final("the quota at the chat API is spent")
	case status == http.StatusRequestEntityTooLarge || among(textCodes):
		return &Error{Kind: Refused, Final: true, message: fmt.Sprintf("the chat API refused the text (%s)", answer)}
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		if t.key == "" {
			return final("the chat API wants a key; give --rewriter-key-file")
		}
		return final("the chat API does not accept the key")
	case status == http.StatusRequestTimeout, status == http.StatusConflict, status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		return &Error{Kind: Unavailable, RetryAfter: retryAfter(response.Header), message: fmt.Sprintf("the chat API is busy or failing (%s)", answer)}
	}
	return final("the chat API does not accept the request; check --rewriter-url, --rewriter-model, --rewriter-body and the account")
}

func retryAfter(header http.Header) time.Duration {
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	seconds, _ := strconv.ParseFloat(header.Get("Retry-After"), 64)
	return time.Duration(min(seconds, 1e6) * float64(time.Second))
}
