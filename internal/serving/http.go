package serving

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"math"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/status"

	"github.com/inktrace/inktrace/internal/admission"
	"github.com/inktrace/inktrace/internal/wire"
)

const (
	mostHeaderBytes = 64 << 10
	// mostBodyBytes bounds those of all requests together.
	mostBodyBytes = 8 * wire.MaxMessageBytes
	// transferTime is how long a request's body, or an answer, may take to pass.
	transferTime = time.Minute
)

// HTTP is a running HTTP server.
type HTTP struct{ server *http.Server }

// ServeHTTP serves handler, and reports on failure if it stops by itself. If local is set, the
// server has nothing but its loopback address to guard it, and answers only to loopback names.
func (c Config) ServeHTTP(listener net.Listener, handler http.Handler, local bool, failure chan<- error) HTTP {
	handler = http.NewCrossOriginProtection().Handler(handler)
	if local {
		handler = requireLocalName(handler)
	}
	server := &http.Server{
		Handler: handler, MaxHeaderBytes: mostHeaderBytes, ReadHeaderTimeout: handshakeTime, ReadTimeout: transferTime, IdleTimeout: idleTime,
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
	if c.Timeout > 0 {
		server.WriteTimeout = c.Timeout + 2*transferTime
	}
	go func() {
		if err := server.Serve(c.secure(listener)); !errors.Is(err, http.ErrServerClosed) {
			failure <- err
		}
	}()
	return HTTP{server}
}

// Stop refuses new requests, gives running ones until grace is over, and ends the rest.
func (h HTTP) Stop(grace time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if h.server.Shutdown(ctx) != nil {
		h.server.Close()
	}
}

// requireLocalName stops a page whose own name has been made to resolve to loopback, which a browser takes for the same site.
func requireLocalName(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		if _, err := netip.ParseAddr(host); err != nil && host != "localhost" && !strings.HasSuffix(host, ".localhost") {
			http.Error(w, "This server answers only to localhost. Behind a proxy, start it with API keys or --allow-remote.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

var errLargeBody = wire.Errorf(wire.TextTooLong, "the request is larger than %d MiB", wire.MaxMessageBytes>>20)

// GuardBodies refuses a request for its key or its size before its body is read. The gRPC server behind it checks the rest.
func (c Config) GuardBodies(next http.Handler) http.Handler {
	gate := admission.NewGate("gateway", mostBodyBytes, "bytes of requests")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet || r.Method == http.MethodHead {
			next.ServeHTTP(w, r)
			return
		}
		_, err := c.Keys.find(r.Header.Get("Authorization"))
		if err == nil && r.ContentLength > wire.MaxMessageBytes {
			err = errLargeBody
		}
		ticket, _ := gate.Enter(0)
		defer ticket.Release()
		var body []byte
		if err == nil {
			body, err = readBody(r, ticket)
		}
		if err != nil {
			countFailure(r.Context(), err)
			WriteError(w, err)
			return
		}
		// The limit on reading would otherwise cancel a call that is still being scored.
		_ = http.NewResponseController(w).SetReadDeadline(time.Time{})
		r.Body = io.NopCloser(bytes.NewReader(body))
		next.ServeHTTP(w, r)
	})
}

// readBody takes room for the body as it arrives, so that a length that is only claimed holds none.
func readBody(r *http.Request, ticket *admission.Ticket) ([]byte, error) {
	const step = 256 << 10
	var body bytes.Buffer
	for {
		_, readErr := io.CopyN(&body, r.Body, step)
		switch err := ticket.Resize(body.Len()); {
		case body.Len() > wire.MaxMessageBytes:
			return nil, errLargeBody
		case err != nil, errors.Is(readErr, io.EOF):
			return body.Bytes(), err
		case readErr != nil:
			return nil, wire.Errorf(wire.InvalidField, "the request's body broke off, or took over %v", transferTime)
		}
	}
}

// WriteError answers with a gRPC status as JSON, and with its retry hint as a header too.
func WriteError(w http.ResponseWriter, err error) {
	s := status.Convert(err)
	code := runtime.HTTPStatusFromCode(s.Code())
	if errors.Is(err, errLargeBody) {
		code = http.StatusRequestEntityTooLarge
	}
	if wait, ok := wire.RetryAfter(err); ok {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
	}
	if code == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	body, _ := wire.JSON.Marshal(s.Proto()) // it fails only for a message that is not UTF-8, and the status says enough
	_, _ = w.Write(body)
}
