package main

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector"
)

const notCalibrated = detectorv1.UncertainReason_UNCERTAIN_REASON_NOT_CALIBRATED

// withRewriter gives the user a chat API that revises texts, with some chatter.
func (u user) withRewriter() (user, *fixture.Chat) {
	chat := fixture.StartChat(u.t, func(c fixture.ChatCall) { c.Reply("Here is the revised text:\n\n" + fixture.Revise(c.Text, c.Number)) })
	return u.with("INKTRACE_REWRITER_URL="+chat.URL, "INKTRACE_REWRITER_MODEL=chatty", "INKTRACE_REWRITER_RATE=1000000"), chat
}

// withRewrites returns a row with recorded rewrites.
func withRewrites(text, label, model string) map[string]any {
	var rewrites []map[string]string
	for i := range 4 {
		rewrites = append(rewrites, map[string]string{"model": model, "text": fixture.Revise(text, i) + "\n\nI hope this helps!"})
	}
	return map[string]any{"text": text, "label": label, "rewrites": rewrites}
}

func TestVaryBalanceScoresTheOpeningAndItsRewrites(t *testing.T) {
	u, chat := withTinyModel(t).withRewriter()
	r := u.detect([]string{fixture.Opticks(30_000, 9000)}, "--method", "varybalance")[0]
	sent := chat.Calls()[0].Text
	texts := []string{sent, fixture.Revise(sent, 0), fixture.Revise(sent, 1), fixture.Revise(sent, 2)}
	if len(sent) < 1800 || len(sent) > 2400 || int(r.TokensRead) != len(sent) || r.Tokens < 8000 || r.Rewriting.Usage.OutputTokens != 60 {
		t.Errorf("%d bytes were sent, and gave %v", len(sent), r)
	}
	if r.Reason != notCalibrated || !strings.Contains(r.Explanation, "inktrace calibrate") || !strings.Contains(r.Explanation, "chatty") {
		t.Errorf("got %v: %s", r.Reason, r.Explanation)
	}

	// The same texts as the caller's own need no rewriter, and give the same numbers.
	row := jsonLines([]map[string]any{{"text": sent, "rewrites": texts[1:]}})
	own := parse(withTinyModel(t).run(row, "detect", "--json", "--format", "jsonl", "--method", "varybalance"))
	got, want := r.Varybalance.RewriteLogPerplexities, own.Varybalance.RewriteLogPerplexities
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) || math.Abs(r.Score-own.Score) > 1e-12 || own.Rewriting.Usage != nil {
		t.Errorf("got %v from the rewriter, and %v from the caller", r.Varybalance, own.Varybalance)
	}
	// A text that is this short is read whole by log-likelihood too.
	short := u.detect([]string{newton(3)}, "--method", "varybalance,log-likelihood")[0]
	if short.Varybalance.LogPerplexity != -short.ExtraResults[0].Score {
		t.Errorf("L0 is %v, and the log-likelihood %v", short.Varybalance.LogPerplexity, short.ExtraResults[0].Score)
	}
}

func TestOnlyAMethodThatNeedsRewritesSendsTheText(t *testing.T) {
	u, chat := withTinyModel(t).withRewriter()
	u.detect([]string{newton(1)}, "--method", "entropy")
	stray := withTinyModel(t).with("OPENAI_API_KEY=stray", "OPENAI_BASE_URL="+chat.URL)
	stray.refuses([]string{"detect", "--text", newton(1), "--method", "varybalance"}, "--rewriter-url")
	if len(chat.Calls()) > 0 {
		t.Error("the text was sent")
	}
}

func TestTooFewRewritesAreNeverPassedOver(t *testing.T) {
	u, text := withTinyModel(t), newton(1)
	rows := jsonLines([]map[string]any{
		{"text": text, "rewrites": []string{text, "No.", text}}, {"text": text, "rewrites": []string{text, ""}}, {"text": "hello world", "rewrites": []string{""}},
	})
	lines := strings.Split(u.try(rows, "detect", "--json", "--format", "jsonl", "--method", "varybalance-expanded").stdout, "\n")
	if r := parse(lines[0]); r.Reason != detectorv1.UncertainReason_UNCERTAIN_REASON_TOO_FEW_REWRITES || r.Rewriting.Used != 2 || len(r.Rewriting.Failures) != 1 {
		t.Errorf("got %v", r)
	}
	if !strings.Contains(lines[1], wire.TooFewRewrites.String()) || parse(lines[2]).Reason != detectorv1.UncertainReason_UNCERTAIN_REASON_TOO_SHORT {
		t.Errorf("got %s", lines[1:])
	}

	silent := fixture.StartChat(t, func(c fixture.ChatCall) { c.Reply("") })
	u.refuses([]string{"detect", "--text", text, "--method", "varybalance", "--rewriter-url", silent.URL, "--rewriter-model", "m"}, "none of 6 replies")
}

func TestACalibrationHoldsOnlyForItsRewriter(t *testing.T) {
	u, _ := withTinyModel(t).withRewriter()
	weights := t.TempDir()
	u.run("", "calibrate", labelled(t, 0, 120, 0), "--method", "varybalance", "--output", weights)
	u = u.with("INKTRACE_WEIGHTS=" + weights)
	if r := u.detect([]string{newton(500)}, "--method", "varybalance")[0]; r.PValue == nil {
		t.Errorf("got %v", r)
	}
	for _, flags := range [][]string{{"--rewriter-model", "other"}, {"--rewrites", "2"}} {
		if r := u.detect([]string{newton(500)}, append(flags, "--method", "varybalance")...)[0]; r.Reason != notCalibrated || r.Varybalance.Msd == 0 {
			t.Errorf("%s gave %v", flags, r)
		}
	}
	u.refuses([]string{"detect", "--text", "a", "--method", "varybalance", "--model", fixture.TinyModel(t, nil)}, "behaves differently")
}

func TestEveryMethodFromOneCommand(t *testing.T) {
	var rows []map[string]any
	for i := range 170 {
		row := withRewrites(newton(i), "human", "recorded")
		if i >= 110 {
			row = withRewrites(jargon(i), "llm", "recorded")
			row["generator"] = []string{"a", "b"}[i%2]
		}
		row["domain"] = []string{"x", "y"}[i/2%2]
		rows = append(rows, row)
	}
	data, weights := fixture.Write(filepath.Join(t.TempDir(), "texts.jsonl"), jsonLines(rows)), t.TempDir()
	sibling := fixture.TinyModel(t, map[string]any{"rope_theta": 5})
	u := withTinyModel(t).with("INKTRACE_SIBLING_MODEL="+sibling, "INKTRACE_CACHE="+t.TempDir())
	u.run("", "train", data, "--method", "all", "--output", weights)
	u = u.with("INKTRACE_WEIGHTS=" + weights)

	e, _ := u.evaluate(data, "--method", "all", "--experiments")
	if len(e.Slices) != len(detector.Methods()) || len(e.Failures) > 0 || len(e.Experiments) != 11 {
		t.Fatalf("got %d methods, %d experiments and the failures %v", len(e.Slices), len(e.Experiments), e.Failures)
	}

	// One request gives what each method gives alone, from one set of rewrites.
	u, chat := u.withRewriter()
	all := u.detect([]string{newton(500)}, "--method", "all")[0]
	if len(all.ExtraResults) != len(e.Slices)-1 || len(chat.Calls()) != 3 {
		t.Fatalf("got %d more results from %d requests", len(all.ExtraResults), len(chat.Calls()))
	}
	for _, r := range all.ExtraResults {
		if r.Rewriting == nil && (r.PValue == nil || u.detect([]string{newton(500)}, "--method", r.Method)[0].Score != r.Score) {
			t.Errorf("%s differs in company: %v", r.Method, r)
		}
	}
	u.refuses([]string{"detect", "--text", "a", "--method", "binoculars", "--sibling-model", ""}, "--sibling-model")
	u.refuses([]string{"detect", "--text", "a", "--method", "binoculars", "--sibling-model", fixture.TinyModel(t, map[string]any{"rms_norm_eps": 1})}, "behaves differently")
}
