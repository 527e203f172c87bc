package verdict

import (
	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/services/detector/internal/document"
	"github.com/inktrace/inktrace/services/detector/internal/spans"
)

// mixedBelow is the LLM's share under which a flagged text is mixed.
const mixedBelow = 0.85

// addSpans divides the caller's text by author. A text that is not flagged is
// one span, so that spans accuse no one whom the verdict does not.
func addSpans(r *detectorv1.DetectResponse, d *document.Document, passages []spans.Evidence) {
	sentences, starts := joinSentences(d, passages)
	authors := make([]detectorv1.Verdict, len(sentences))
	for i := range authors {
		authors[i] = r.GetVerdict()
	}
	if r.GetVerdict() == LLM {
		for i, llm := range spans.Attribute(sentences) {
			if !llm {
				authors[i] = Human
			}
		}
	}

	llmBytes := 0
	for from, to := 0, 1; to <= len(sentences); to++ {
		if to < len(sentences) && authors[to] == authors[from] {
			continue
		}
		start, end := starts[from], starts[to]
		r.Spans = append(r.Spans, &detectorv1.Span{
			Start: uint32(start), End: uint32(end), Text: d.Raw[start:end],
			Verdict: authors[from], Score: spans.Total(sentences[from:to]).Mean(),
		})
		if authors[from] == LLM {
			llmBytes += end - start
		}
		from = to
	}
	r.LlmShare = float64(llmBytes) / float64(len(d.Raw))
	if r.GetVerdict() == LLM && r.GetLlmShare() < mixedBelow {
		r.Verdict = Mixed
	}
}

// joinSentences returns each sentence's evidence, and where each starts in the
// caller's text, followed by where the last ends.
func joinSentences(d *document.Document, passages []spans.Evidence) (sentences []spans.Evidence, starts []int) {
	for from, to := 0, 1; to <= len(passages); to++ {
		if to == len(passages) || !d.Passages[to].Continues {
			sentences, starts = append(sentences, spans.Total(passages[from:to])), append(starts, d.Passages[from].RawStart)
			from = to
		}
	}
	return sentences, append(starts, len(d.Raw))
}
