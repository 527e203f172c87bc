package main

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/proto"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/serving"
	"github.com/inktrace/inktrace/internal/wire"
)

const (
	anyPort   = "127.0.0.1:0"
	addresses = `(?s)grpc=(\S+).*http=(\S+)`
)

func post(t *testing.T, address, body string, header ...string) (status int, answer string) {
	request := fixture.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+address+"/v1/detect", strings.NewReader(body)))
	if len(header) > 0 {
		request.Header.Set(header[0], header[1])
	}
	reply, err := http.DefaultClient.Do(request)
	fixture.Check(err)
	defer reply.Body.Close()
	return reply.StatusCode, string(fixture.Must(io.ReadAll(reply.Body)))
}

func TestEveryInterfaceGivesTheSameAnswer(t *testing.T) {
	u, _ := trained(t, "--method", "fusion")
	text := newton(900) + jargon(900)
	want := u.detect([]string{text})[0]

	all, together := u.startUntil(addresses, "serve", "--grpc", anyPort, "--http", anyPort)
	scorerCommand, scorer := u.startUntil(`grpc=(\S+)`, "serve", "scorer", "--grpc", anyPort)
	_, apart := u.startUntil(addresses, "serve", "detector", "--scorer", scorer[1], "--grpc", anyPort, "--http", anyPort)
	remote := u.with("INKTRACE_WEIGHTS=", "INKTRACE_MODEL=missing")
	body := jsonLines([]map[string]string{{"id": "t", "text": text}})
	for _, server := range [][]string{together, apart} {
		conn := fixture.Must(serving.Dial(server[1]))
		t.Cleanup(func() { conn.Close() })
		_, answer := post(t, server[2], body)
		for name, got := range map[string]*response{
			"gRPC":     fixture.Must(detectorv1.NewDetectorServiceClient(conn).Detect(t.Context(), &detectorv1.DetectRequest{Id: "t", Text: text})),
			"JSON":     parse(answer),
			"--server": remote.detect([]string{text}, "--server", server[1])[0],
		} {
			if !proto.Equal(got, want) {
				t.Errorf("%s gave %v, want %v", name, got, want)
			}
		}
		if !strings.Contains(answer, `"llm_share"`) {
			t.Errorf("the JSON is not in snake case: %s", answer)
		}

		const service = "inktrace.detector.v1.DetectorService"
		health := fixture.Must(grpc_health_v1.NewHealthClient(conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{Service: service}))
		reflection := fixture.Must(grpc_reflection_v1.NewServerReflectionClient(conn).ServerReflectionInfo(t.Context()))
		fixture.Check(reflection.Send(&grpc_reflection_v1.ServerReflectionRequest{MessageRequest: &grpc_reflection_v1.ServerReflectionRequest_ListServices{}}))
		if listed := fixture.Must(reflection.Recv()).String(); health.Status != grpc_health_v1.HealthCheckResponse_SERVING || !strings.Contains(listed, service) {
			t.Errorf("got health %v and services %s", health, listed)
		}
		fixture.Check(reflection.CloseSend())
	}
	if local := u.run(text, "logprobs", "--json"); remote.run(text, "logprobs", "--json", "--server", scorer[1]) != local {
		t.Error("logprobs differ through a server")
	}

	for body, want := range map[string]string{
		`{"text": " "}`:                     wire.EmptyText.String(),
		`{"text": "a", "fpr": 0}`:           wire.InvalidField.String(),
		`{"text": "a", "method": "tarot"}`:  wire.UnknownMethod.String(),
		`{"text": "a", "method": "dk"}`:     wire.ModelMismatch.String(),
		`{"text": "a", "false_rate": 0.01}`: "false_rate",
		"{\"text\": \"\xff\"}":              "UTF-8",
	} {
		if status, answer := post(t, together[2], body); status != http.StatusBadRequest || !strings.Contains(answer, want) {
			t.Errorf("%s gave %d and %s", body, status, answer)
		}
	}
	if status, _ := post(t, together[2], body, "Sec-Fetch-Site", "cross-site"); status != http.StatusForbidden {
		t.Errorf("a page on another site got status %d", status)
	}

	fixture.Check(all.Process.Signal(os.Interrupt))
	fixture.Check(scorerCommand.Process.Signal(os.Interrupt))
	for _, err := range []error{all.Wait(), scorerCommand.Wait()} {
		if err != nil {
			t.Errorf("a server stopped with %v", err)
		}
	}
	if status, answer := post(t, apart[2], body); status != http.StatusServiceUnavailable || !strings.Contains(answer, wire.ScorerUnavailable.String()) {
		t.Errorf("without its scorer the detector gave %d and %s", status, answer)
	}

	// Another model at the same address must not be judged with the first one's calibration.
	u.startUntil(`grpc=`, "serve", "scorer", "--grpc", scorer[1], "--model", fixture.TinyModel(t, nil))
	status, answer := http.StatusServiceUnavailable, ""
	for status == http.StatusServiceUnavailable {
		status, answer = post(t, apart[2], body)
	}
	if !strings.Contains(answer, wire.ModelMismatch.String()) {
		t.Errorf("with another model the detector gave %d and %s", status, answer)
	}
}

func TestServingStaysOnLoopback(t *testing.T) {
	withTinyModel(t).refuses([]string{"serve", "scorer", "--grpc", "0.0.0.0:0"}, "--allow-remote")
}
