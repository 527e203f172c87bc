package main

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	tracev1 "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/inktrace/inktrace/internal/fixture"
)

func TestTelemetryFollowsARequestAndHoldsNoTextOrKey(t *testing.T) {
	const traceID, secret, chatKey = "0af7651916cd43dd8448eb211c80319c", "Zanzibar", "sk-of-the-chat-api"
	var mu sync.Mutex // guards exported and spans
	var exported, spans string
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body := fixture.Must(io.ReadAll(r.Body))
		mu.Lock()
		defer mu.Unlock()
		exported += string(body)
		var traces tracev1.ExportTraceServiceRequest
		if r.URL.Path != "/v1/traces" || proto.Unmarshal(body, &traces) != nil {
			return
		}
		for _, resource := range traces.ResourceSpans {
			for _, scope := range resource.ScopeSpans {
				for _, span := range scope.Spans {
					if hex.EncodeToString(span.TraceId) == traceID {
						spans += resource.Resource.Attributes[0].Value.GetStringValue() + " " + span.Name + "\n"
					}
				}
			}
		}
	}))
	defer collector.Close()

	u, _ := trained(t, "--method", "fusion")
	file := func(content string) string { return fixture.Write(filepath.Join(t.TempDir(), "key"), content) }
	u = u.with("OTEL_EXPORTER_OTLP_ENDPOINT="+collector.URL, "INKTRACE_API_KEY="+apiKey, "INKTRACE_REWRITER_KEY_FILE="+file(chatKey))
	c := u.startCluster("--api-keys-file", file(apiKey), "--log-level", "debug", "--log-format", "json")
	text := secret + " " + newton(1)
	for _, body := range []string{
		jsonLines([]map[string]any{{"id": secret, "text": text, "method": "varybalance", "extra_methods": []string{"fusion"}}}),
		`{"text": "` + secret + `\u0000"}`, `{"text": ` + secret + `}`, `{"` + secret + `": 1}`, `{"text": "a", "method": "` + secret + `"}`,
	} {
		c.detector.post(body, "Authorization", "Bearer "+apiKey, "Traceparent", "00-"+traceID+"-b7ad6b7169203331-01")
	}
	c.detector.post(textBody(text), "Authorization", "Bearer wrong-"+apiKey)

	var metrics, logs string
	for _, s := range []server{c.detector, c.scorer, c.rewriter} {
		metrics += s.metrics()
		fixture.Check(s.end(syscall.SIGTERM))
		if logs += s.log(); !strings.Contains(s.log(), `"trace_id":"`+traceID) {
			t.Errorf("a log lacks the trace id: %s", s.log())
		}
	}
	for _, want := range []string{"inktrace-detector POST", "inktrace-detector judge", "inktrace-scorer queue", "inktrace-scorer model", "inktrace-rewriter chat"} {
		if !strings.Contains(spans, want) {
			t.Errorf("the trace lacks %q:\n%s", want, spans)
		}
	}
	if !strings.Contains(c.chat.Calls()[0].Request.Header.Get("Traceparent"), traceID) || !strings.Contains(exported, "gen_ai.client.token.usage") {
		t.Error("the trace did not reach the chat API, or no metrics came by OTLP")
	}
	for _, name := range regexp.MustCompile(`(inktrace|gen_ai)_\w+\{`).FindAllString(fixture.Read(fixture.Root("charts/inktrace/files/dashboard.json")), -1) {
		if !strings.Contains(metrics, "\n"+strings.TrimSuffix(name, "{")) {
			t.Errorf("the dashboard shows %s}, which no service reports", name)
		}
	}
	for name, content := range map[string]string{"logs": logs, "metrics": metrics, "traces": exported} {
		for _, private := range []string{secret, apiKey, chatKey} {
			if strings.Contains(content, private) {
				t.Errorf("the %s hold %q", name, private)
			}
		}
	}
}
