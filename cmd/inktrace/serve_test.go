package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/serving"
	"github.com/inktrace/inktrace/internal/wire"
)

func TestEveryInterfaceGivesTheSameAnswer(t *testing.T) {
	u, _ := trained(t, "--method", "fusion")
	text := newton(900) + jargon(900)
	want := u.detect([]string{text})[0]

	together, apart := u.serve("all"), u.startCluster()
	remote := u.with("INKTRACE_WEIGHTS=", "INKTRACE_MODEL=missing")
	for _, s := range []server{together, apart.detector} {
		client, r := s.detector(), &request{Id: "t", Text: text}
		answer := s.post(textBody(text)).body
		for name, got := range map[string]*response{
			"gRPC":     fixture.Must(client.Detect(t.Context(), r)),
			"a batch":  fixture.Must(client.DetectBatch(t.Context(), &detectorv1.DetectBatchRequest{Requests: []*request{r}})).Results[0].GetResponse(),
			"a file":   fixture.Must(client.DetectFile(t.Context(), &detectorv1.DetectFileRequest{Name: "t", Content: []byte(text)})).Results[0].GetResponse(),
			"JSON":     parse(answer),
			"--server": remote.detect([]string{text}, "--server", s.grpc)[0],
		} {
			if !proto.Equal(got, want) {
				t.Errorf("%s gave %v, want %v", name, got, want)
			}
		}
		if !strings.Contains(answer, `"llm_share"`) {
			t.Errorf("the JSON is not in snake case: %s", answer)
		}

		const service = "inktrace.detector.v1.DetectorService"
		conn := s.dial(serving.Client{})
		health := fixture.Must(grpc_health_v1.NewHealthClient(conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{Service: service}))
		reflection := fixture.Must(grpc_reflection_v1.NewServerReflectionClient(conn).ServerReflectionInfo(t.Context()))
		fixture.Check(reflection.Send(&grpc_reflection_v1.ServerReflectionRequest{MessageRequest: &grpc_reflection_v1.ServerReflectionRequest_ListServices{}}))
		if listed := fixture.Must(reflection.Recv()).String(); health.Status != grpc_health_v1.HealthCheckResponse_SERVING || !strings.Contains(listed, service) {
			t.Errorf("got health %v and services %s", health, listed)
		}
		fixture.Check(reflection.CloseSend())
	}
	if local := u.run(text, "logprobs", "--json"); remote.run(text, "logprobs", "--json", "--server", apart.scorer.grpc) != local {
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
		if got := together.post(body); got.StatusCode != http.StatusBadRequest || !strings.Contains(got.body, want) {
			t.Errorf("%s gave %d and %s", body, got.StatusCode, got.body)
		}
	}

	// Another model at the same address must not be judged with the first one's calibration.
	fixture.Check(apart.scorer.end(os.Interrupt))
	u.serve("scorer", "--grpc", apart.scorer.grpc, "--model", fixture.TinyModel(t, nil))
	var got reply
	eventually(t, "the new scorer is found", func() bool {
		got = apart.detector.post(textBody(text))
		return got.StatusCode != http.StatusServiceUnavailable
	})
	if !strings.Contains(got.body, wire.ModelMismatch.String()) {
		t.Errorf("with another model the detector gave %d and %s", got.StatusCode, got.body)
	}
}

func TestEachTextOfManyHasItsOwnResult(t *testing.T) {
	u, _ := trained(t, "--method", "dk")
	s := u.serve("all", "--max-queued-tokens", "300") // they wait for room
	requests := []*request{{Id: "empty"}, {Id: "unknown", Text: "a", Method: "tarot"}}
	want := []string{"empty " + wire.EmptyText.String(), "unknown " + wire.UnknownMethod.String()}
	for i := range 6 {
		requests, want = append(requests, &request{Id: fmt.Sprint(i), Text: newton(i)}), append(want, fmt.Sprint(i, " ", wire.Unspecified))
	}
	check := func(name string, results []*detectorv1.Result) {
		var got []string
		for _, r := range results {
			if got = append(got, fmt.Sprint(r.Id, " ", r.GetError().GetReason())); r.GetError() == nil && r.GetResponse().GetId() != r.Id {
				t.Errorf("%s gave %v", name, r)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gave %q", name, got)
		}
	}

	var batch detectorv1.DetectBatchResponse
	body := fixture.Must(protojson.Marshal(&detectorv1.DetectBatchRequest{Requests: requests}))
	fixture.Check(protojson.Unmarshal([]byte(s.send("POST", "http://"+s.http+"/v1/detect/batch", string(body)).body), &batch))
	check("a batch", batch.Results)

	stream := fixture.Must(s.detector().DetectStream(t.Context()))
	var results []*detectorv1.Result
	for _, r := range requests {
		fixture.Check(stream.Send(&detectorv1.DetectStreamRequest{Request: r}))
	}
	fixture.Check(stream.CloseSend())
	fixture.Check(wire.Receive(stream, func(r *detectorv1.DetectStreamResponse) error {
		results = append(results, r.Result)
		return nil
	}))
	check("a stream", results)
}

func TestLimitsAreRefusedAndNamed(t *testing.T) {
	u, _ := trained(t, "--method", "dk")
	s := u.serve("all")
	file := func(name, content string) string {
		return string(fixture.Must(json.Marshal(map[string]any{"name": name, "content": []byte(content)})))
	}
	for _, test := range []struct {
		path, body, says string
		status           int
	}{
		{"", textBody(strings.Repeat("a", wire.MaxTextBytes+1)), "4 MiB", http.StatusBadRequest},
		{"/batch", `{"requests": [` + strings.Repeat(`{"text": "a"},`, 1000) + `{}]}`, "1000 requests", http.StatusBadRequest},
		{"/file", file("a.csv", "text\n"+strings.Repeat("a\n", 1001)), "1000 texts", http.StatusBadRequest},
		{"/file", file("a.csv", "body\na"), wire.UnreadableFile.String(), http.StatusOK},
	} {
		if got := s.send("POST", "http://"+s.http+"/v1/detect"+test.path, test.body); got.StatusCode != test.status || !strings.Contains(got.body, test.says) {
			t.Errorf("got %d and %.300s, want %q", got.StatusCode, got.body, test.says)
		}
	}
	// The server answers before the client would send the body.
	if got := s.post(strings.Repeat(" ", wire.MaxMessageBytes+1), "Expect", "100-continue"); got.StatusCode != http.StatusRequestEntityTooLarge {
		t.Errorf("got %d and %.300s", got.StatusCode, got.body)
	}
}
