package terminal

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
)

var verdicts = map[detectorv1.Verdict]struct {
	name   string
	colour *color.Color
}{
	detectorv1.Verdict_VERDICT_UNSPECIFIED: {"unknown", color.New()},
	detectorv1.Verdict_VERDICT_HUMAN:       {"human", color.New(color.FgGreen)},
	detectorv1.Verdict_VERDICT_LLM:         {"LLM", color.New(color.FgRed)},
	detectorv1.Verdict_VERDICT_MIXED:       {"mixed", color.New(color.FgMagenta)},
	detectorv1.Verdict_VERDICT_UNCERTAIN:   {"uncertain", color.New(color.FgYellow)},
}

// VerdictName returns the word for a verdict.
func VerdictName(v detectorv1.Verdict) string { return verdicts[v].name }

// Verdict returns the report on one text.
func Verdict(r *detectorv1.DetectResponse) string {
	var out strings.Builder
	out.WriteString(report(r))
	for _, extra := range r.GetExtraResults() {
		out.WriteString(report(extra))
	}
	return out.String()
}

func report(r *detectorv1.DetectResponse) string {
	var out strings.Builder
	style, known := verdicts[r.GetVerdict()]
	if !known {
		style = verdicts[detectorv1.Verdict_VERDICT_UNSPECIFIED]
	}
	fmt.Fprintf(&out, "%s: %s", Safe(r.GetId()), style.colour.Sprint(style.name))
	if r.GetVerdict() == detectorv1.Verdict_VERDICT_MIXED {
		fmt.Fprintf(&out, ", %.0f%% by an LLM", max(100*r.GetLlmShare(), 1))
	}
	tokens := fmt.Sprint(r.GetTokens())
	if r.GetTokensRead() < r.GetTokens() {
		tokens = fmt.Sprintf("the first %d of %d", r.GetTokensRead(), r.GetTokens())
	}
	fmt.Fprintf(&out, "\n  %s\n  Score %.2f by %s, from %s tokens.\n", Safe(r.GetExplanation()), r.GetScore(), Safe(r.GetMethod()), tokens)
	out.WriteString(rewriting(r))
	if t := r.GetTampering(); t != nil {
		fmt.Fprintf(&out, "  Undone before scoring: %d look-alike letters, %d invisible characters, %d odd spaces.\n",
			t.GetLookalikeLetters(), t.GetInvisibleCharacters(), t.GetOddSpaces())
	}
	if len(r.GetSpans()) > 1 {
		line := 1
		for _, span := range r.GetSpans() {
			colour := color.New()
			if span.GetVerdict() == detectorv1.Verdict_VERDICT_LLM {
				colour = verdicts[span.GetVerdict()].colour
			}
			fmt.Fprintln(&out, colour.Sprintf("  %-5s  line %-4d %s", verdicts[span.GetVerdict()].name, line, excerpt(span.GetText())))
			line += strings.Count(span.GetText(), "\n")
		}
	}
	return out.String()
}

func rewriting(r *detectorv1.DetectResponse) (lines string) {
	if v := r.GetVarybalance(); v != nil {
		lines = fmt.Sprintf("  Log perplexity %.3f, and %.3f rewritten. MSD %.4f", v.GetLogPerplexity(), v.GetRewriteLogPerplexities(), v.GetMsd())
		if v.Rho != nil {
			lines += fmt.Sprintf(", rho %.3g", v.GetRho())
		}
		lines += ".\n"
	}
	if usage := r.GetRewriting().GetUsage(); usage != nil {
		lines += fmt.Sprintf("  %s read %d tokens and wrote %d.\n", Safe(r.GetRewriting().GetModel()), usage.GetInputTokens(), usage.GetOutputTokens())
	}
	return lines
}

// excerpt shows where a span starts and ends.
func excerpt(text string) string {
	const end = 36
	letters := []rune(strings.Join(strings.Fields(Safe(text)), " "))
	if len(letters) <= 2*end+5 {
		return string(letters)
	}
	return string(letters[:end]) + " ... " + string(letters[len(letters)-end:])
}
