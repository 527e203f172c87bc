package native

import "github.com/inktrace/inktrace/internal/kernel"

// logitChunk is how many logits of a row exist at a time.
const logitChunk = 8 * kernel.Panel

// target is a reported token, and the row of the pass that predicts it.
type target struct {
	row, sequence, index int
	token                uint32
}

// predict runs the output layer on those rows of a block that precede a
// reported token, and reduces their logits to that token's statistics.
func (w *worker) predict(b block) {
	targets := w.targets(b)
	if len(targets) == 0 {
		return
	}
	w.selectRows(targets)
	logits := make([]kernel.Logits, len(targets))
	for r, t := range targets {
		logits[r] = kernel.NewLogits(w.weights.head.At(&w.input, r, int(t.token)))
	}
	var expected []kernel.Expectation // of this model's logits, under the sibling's distribution
	if w.batch.Sibling {
		w.twin.selectRows(targets)
		expected = make([]kernel.Expectation, len(targets))
	}

	for from := 0; from < w.config.Vocabulary; from += logitChunk {
		chunk, n := w.logits(from), min(logitChunk, w.config.Vocabulary-from)
		if w.batch.Sibling {
			siblings := w.twin.logits(from)
			for r := range expected {
				expected[r].Add(siblings.Row(r), chunk.Row(r), n)
			}
		}
		for r := range logits {
			logits[r].Add(chunk.Row(r), n)
		}
	}
	for r, t := range targets {
		result := w.results[t.sequence]
		result.Set(t.index, &logits[r])
		if w.batch.Sibling {
			result.CrossEntropies[t.index] = float32(logits[r].LogSum() - expected[r].Mean())
		}
	}
}

func (w *worker) targets(b block) (targets []target) {
	for _, s := range b.segments {
		sequence := w.batch.Sequences[s.sequence]
		for next := max(s.from+1, sequence.From); next <= s.to && next < len(sequence.Tokens); next++ {
			targets = append(targets, target{s.start + next - 1, s.sequence, next - sequence.From, sequence.Tokens[next]})
		}
	}
	return targets
}

// selectRows makes the targets' rows the input of the output layer.
func (w *worker) selectRows(targets []target) {
	w.selected.Reshape(len(targets), w.activations.residual.Cols)
	for r, t := range targets {
		copy(w.selected.Row(r), w.activations.residual.Row(t.row))
	}
	w.quantize(w.weights.head, w.selected)
}

// logits returns a chunk of the selected rows' logits.
func (w *worker) logits(from int) kernel.Matrix {
	chunk := w.weights.head.Outputs(from, min(from+logitChunk, w.weights.head.Out))
	w.wide.Reshape(w.selected.Rows, chunk.Out)
	chunk.Mul(w.wide, &w.input)
	return w.wide
}
