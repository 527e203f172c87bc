package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
)

func TestForbiddenImports(t *testing.T) {
	const self = "github.com/inktrace/inktrace/"
	for _, rule := range []struct{ packages, forbidden, reason string }{
		{"services/detector/...", self + "services/scorer", "services talk only through the protos"},
		{"services/scorer/...", self + "services/detector", "the scorer knows nothing of detection"},
		{"services/detector/...", self + "services/rewriter", "services talk only through the protos"},
		{"services/rewriter/...", self + "services/detector", "the rewriter knows nothing of scores"},
		{"gen/go/...", "grpc-gateway", "clients should not compile the gateway"},
		{"gen/go/...", self + "internal", "a client needs none of the server"},
		{"gen/go/...", "opentelemetry", "a client needs none of the server"},
		{"services/scorer", self + "internal/formats", "only the detector and the command line read files"},
		{"internal/kernel", "google.golang.org/grpc", "the mathematics is pure"},
		{"cmd/inktrace", self + "internal/fixture", "it is for tests"},
		{"services/detector/internal/fit", "google.golang.org/grpc", "the mathematics is pure"},
		{"services/detector/internal/calibration", "google.golang.org/grpc", "the mathematics is pure"},
		{"services/detector/internal/spans", "google.golang.org/grpc", "the mathematics is pure"},
	} {
		imports := fixture.Must(exec.CommandContext(t.Context(), "go", "list", "-deps", self+rule.packages).Output())
		if strings.Contains(string(imports), rule.forbidden) {
			t.Errorf("%s imports %s, but %s", rule.packages, rule.forbidden, rule.reason)
		}
	}
}
