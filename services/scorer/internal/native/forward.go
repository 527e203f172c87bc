package native

import (
	"math"

	"github.com/inktrace/inktrace/internal/kernel"
)

// worker runs blocks of a pass, and owns the memory that it needs for one.
type worker struct {
	*Model
	*pass
	// observe sees each linear's input before it is used. Only packing sets it.
	observe func(*linear, kernel.Matrix)

	// twin is the sibling model's worker on the same thread.
	twin *worker

	input                      kernel.Quantized
	attended, wide             kernel.Matrix
	lastKeys, scores, selected kernel.Matrix
	keys                       []kernel.Matrix
}

// run takes a block through one stage: the rest of the layer before it, then
// the queries, keys and values of the next layer. Attention needs those from
// other blocks, which is why stages end there.
func (w *worker) run(stage int, b block) error {
	x := w.activations.residual.RowRange(b.from, b.to)
	if stage == 0 {
		if err := w.embed(b); err != nil {
			return err
		}
	} else {
		layer := w.weights.layers[stage-1]
		layer.attentionOut.MulAdd(x, w.quantize(layer.attentionOut, w.attend(w.projections(stage-1), b)))
		w.feedForward(layer, x)
		w.keepStates(stage, b)
	}

	switch {
	case stage < w.depth:
		w.project(w.weights.layers[stage], w.projections(stage), x, b)
	case w.batch.StopLayer == 0:
		w.predict(b)
	}
	return nil
}

func (w *worker) projections(layer int) *projections {
	return &w.activations.layers[layer%len(w.activations.layers)]
}

func (w *worker) embed(b block) error {
	hidden := w.config.Hidden
	for _, s := range b.segments {
		for position := s.from; position < s.to; position++ {
			row, token := w.activations.residual.Row(s.start+position), w.batch.Sequences[s.sequence].Tokens[position]
			clear(row[hidden:])
			if err := w.weights.embeddings.ReadAt(row[:hidden], int(token)*hidden); err != nil {
				return err
			}
		}
	}
	return nil
}

// quantize prepares x as the input of l. RMS normalisation is one factor a row,
// so it goes into the rows' scales.
func (w *worker) quantize(l *linear, x kernel.Matrix) *kernel.Quantized {
	if w.observe != nil {
		w.observe(l, x)
	}
	w.input.Set(x, l.gain)
	if l.norm != nil {
		for r := range x.Rows {
			w.input.Scales[r] /= w.rms(x.Row(r), w.config.Hidden)
		}
	}
	return &w.input
}

// rms is the root mean square of a row with n values besides its padding.
func (w *worker) rms(row []float32, n int) float32 {
	return float32(math.Sqrt(float64(kernel.Dot(row, row))/float64(n) + w.config.Epsilon))
}

func (w *worker) feedForward(l layer, x kernel.Matrix) {
	w.wide.Reshape(x.Rows, l.gateUp.Out)
	l.gateUp.Mul(w.wide, w.quantize(l.gateUp, x))
	gate, up := w.wide.ColRange(0, l.down.In), w.wide.ColRange(l.down.In, l.gateUp.Out)
	for r := range x.Rows {
		kernel.SwiGLU(gate.Row(r), up.Row(r))
	}
	l.down.MulAdd(x, w.quantize(l.down, gate))
}

// keepStates copies out the states that were asked for at this layer.
func (w *worker) keepStates(layer int, b block) {
	hidden := w.config.Hidden
	for _, s := range b.segments {
		states, wanted := w.results[s.sequence].States[layer]
		first := w.batch.Sequences[s.sequence].From
		for position := max(s.from, first); wanted && position < s.to; position++ {
			copy(states[(position-first)*hidden:], w.activations.residual.Row(s.start + position)[:hidden])
		}
	}
}
