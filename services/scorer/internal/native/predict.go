package native

import "github.com/inktrace/inktrace/internal/kernel"

// logitChunk is how many logits of a row exist at a time.
const logitChunk = 8 * kernel.Panel

// predict runs the output layer on those rows of a block that precede a
// reported token, and reduces their logits to that token's statistics.
func (w *worker) predict(b block) {
	type target struct {
		sequence, index int
		token           uint32
	}
	var targets []target
	w.selected.Reshape(b.to-b.from, w.activations.residual.Cols)
	for _, s := range b.segments {
		sequence := w.batch.Sequences[s.sequence]
		for next := max(s.from+1, sequence.From); next <= s.to && next < len(sequence.Tokens); next++ {
			copy(w.selected.Row(len(targets)), w.activations.residual.Row(s.start+next-1))
			targets = append(targets, target{s.sequence, next - sequence.From, sequence.Tokens[next]})
		}
	}
	if len(targets) == 0 {
		return
	}

	head := w.weights.head
	x := w.quantize(head, w.selected.RowRange(0, len(targets)))
	logits := make([]kernel.Logits, len(targets))
	for r, t := range targets {
		logits[r] = kernel.NewLogits(head.At(x, r, int(t.token)))
	}
	for from := 0; from < head.Out; from += logitChunk {
		chunk := head.Outputs(from, min(from+logitChunk, head.Out))
		w.wide.Reshape(len(targets), chunk.Out)
		chunk.Mul(w.wide, x)
		for r := range logits {
			logits[r].Add(w.wide.Row(r), min(chunk.Out, w.config.Vocabulary-from))
		}
	}
	for r, t := range targets {
		result := w.results[t.sequence]
		var rank int32
		result.Logprobs[t.index], rank, result.Entropies[t.index], result.Variances[t.index] = logits[r].Statistics()
		result.Ranks[t.index] = uint32(rank)
	}
}
