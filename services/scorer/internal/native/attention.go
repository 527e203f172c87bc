package native

import (
	"math"

	"github.com/inktrace/inktrace/internal/kernel"
)

// queryRows is how many queries meet the keys at once. More would waste work
// on keys that lie in their future.
const queryRows = 4 * kernel.TileRows

// project computes a block's queries, keys and values, and turns the first two by their positions.
func (w *worker) project(l layer, kept *projections, x kernel.Matrix, b block) {
	qkv := kept.qkv
	l.qkv.Mul(qkv.RowRange(b.from, b.to), w.quantize(l.qkv, x))
	c, half := w.config, w.config.headWidth()/2
	scale := float32(1 / math.Sqrt(float64(c.HeadSize)))
	for _, s := range b.segments {
		for position := s.from; position < s.to; position++ {
			row := qkv.Row(s.start + position)
			cos, sin := w.cos.Row(position), w.sin.Row(position)
			for i, bias := range l.biases {
				row[i] += bias
			}
			for head := 0; head < c.valuesAt(); head += 2 * half {
				if values := row[head:][:2*half]; l.headGains != nil {
					factor := 1 / w.rms(values, c.HeadSize)
					for i, gain := range l.headGains[head:][:2*half] {
						values[i] *= factor * gain
					}
				}
				kernel.Rope(row[head:head+half], row[head+half:], cos, sin)
			}
			kernel.Scale(row[:c.keysAt()], scale)
		}
		w.shareKeys(kept, s)
	}
}

// attend returns the output of causal attention for a block's rows.
func (w *worker) attend(kept *projections, b block) kernel.Matrix {
	c := w.config
	group := c.Heads / c.KeyHeads
	w.attended.Reshape(b.to-b.from, c.keysAt())
	for _, s := range b.segments {
		seen := kept.qkv.RowRange(s.start, s.start+s.to)
		out := w.attended.RowRange(s.start+s.from-b.from, s.start+s.to-b.from)
		for h := range c.Heads {
			if h%group == 0 {
				w.findKeys(kept, s, h/group)
			}
			for from := s.from; from < s.to; from += queryRows {
				to := min(from+queryRows, s.to)
				w.attendHead(c.head(out, 0, h).RowRange(from-s.from, to-s.from),
					c.head(seen, 0, h).RowRange(from, to), c.head(seen, c.valuesAt(), h/group).RowRange(0, to))
			}
		}
	}
	return w.attended
}

// attendHead attends with queries that belong to the last rows of values.
func (w *worker) attendHead(out, queries, values kernel.Matrix) {
	// The extra vector keeps the rows from all falling in the same cache sets.
	w.scores.Reshape(queries.Rows, pad(values.Rows)+kernel.Lanes)
	for from := 0; from < values.Rows; from += kernel.Panel {
		kernel.Mul(w.scores.ColRange(from, from+kernel.Panel), queries, w.keys[from/kernel.Panel])
	}
	weights := w.scores.ColRange(0, kernel.RoundUp(values.Rows, kernel.Lanes))
	var sums [queryRows]float32
	for r := range queries.Rows {
		sums[r] = kernel.Softmax(weights.Row(r), values.Rows-queries.Rows+r+1)
	}
	kernel.Mul(out, weights.ColRange(0, values.Rows), values)
	for r := range queries.Rows {
		kernel.Scale(out.Row(r), 1/sums[r])
	}
}
