package terminal

import (
	"strings"
	"testing"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
)

func TestUsersTextCannotDriveTheTerminal(t *testing.T) {
	got := Verdict(&detectorv1.DetectResponse{
		Id: "a\x1b[2J\rb", Verdict: detectorv1.Verdict_VERDICT_MIXED, LlmShare: 0.4,
		Spans: []*detectorv1.Span{
			{Text: "First\u009b\u202e.\n\n", Verdict: detectorv1.Verdict_VERDICT_HUMAN},
			{Text: "Second\x1b]0;title\a.", Verdict: detectorv1.Verdict_VERDICT_LLM},
		},
	})
	if strings.ContainsAny(got, "\x1b\r\a\u009b\u202e") || !strings.Contains(got, "mixed, 40%") || !strings.Contains(got, "LLM    line 3    Second") {
		t.Errorf("got %q", got)
	}
}
