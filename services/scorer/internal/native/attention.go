package native

import (
	"math"

	"github.com/inktrace/inktrace/internal/kernel"
)

// queryRows is how many queries meet the keys at once. More would waste work
// on keys that lie in their future.
const queryRows = 4 * kernel.TileRows

// project computes a block's queries, keys and values, and turns the first two by their positions.
func (w *worker) project(l layer, qkv, x kernel.Matrix, b block) {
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
	}
}

// attend returns the output of causal attention for a block's rows.
func (w *worker) attend(qkv kernel.Matrix, b block) kernel.Matrix {
	c, width := w.config, w.config.headWidth()
	head := func(m kernel.Matrix, at, index int) kernel.Matrix {
		return m.ColRange(at+index*width, at+(index+1)*width)
	}
	group := c.Heads / c.KeyHeads
	w.attended.Reshape(b.to-b.from, c.keysAt())
	for _, s := range b.segments {
		seen := qkv.RowRange(s.start, s.start+s.to)
		out := w.attended.RowRange(s.start+s.from-b.from, s.start+s.to-b.from)
		for h := range c.Heads {
			if h%group == 0 {
				w.transposeKeys(head(seen, c.keysAt(), h/group))
			}
			for from := s.from; from < s.to; from += queryRows {
				to := min(from+queryRows, s.to)
				w.attendHead(head(out, 0, h).RowRange(from-s.from, to-s.from),
					head(seen, 0, h).RowRange(from, to), head(seen, c.valuesAt(), h/group).RowRange(0, to))
			}
		}
	}
	return w.attended
}

// attendHead attends with queries that belong to the last rows of values.
func (w *worker) attendHead(out, queries, values kernel.Matrix) {
	w.scores.Reshape(queries.Rows, pad(values.Rows))
	kernel.Mul(w.scores, queries, w.keys.ColRange(0, w.scores.Cols))
	var sums [queryRows]float32
	for r := range queries.Rows {
		sums[r] = kernel.Softmax(w.scores.Row(r), values.Rows-queries.Rows+r+1)
	}
	kernel.Mul(out, w.scores.ColRange(0, values.Rows), values)
	for r := range queries.Rows {
		kernel.Scale(out.Row(r), 1/sums[r])
	}
}

// transposeKeys gives w.keys a column for each key. Columns past the last hold
// stale keys, whose scores Softmax discards.
func (w *worker) transposeKeys(keys kernel.Matrix) {
	// The extra vector keeps the rows from all falling in the same cache sets.
	w.keys.Reshape(keys.Cols, pad(keys.Rows)+kernel.Lanes)
	for r := 0; r < keys.Rows; r += 4 {
		last := keys.Rows - 1
		k0, k1, k2, k3 := keys.Row(r), keys.Row(min(r+1, last)), keys.Row(min(r+2, last)), keys.Row(min(r+3, last))
		for i := range k0 {
			column := (*[4]float32)(w.keys.Data[i*w.keys.Stride+r:])
			column[0], column[1], column[2], column[3] = k0[i], k1[i], k2[i], k3[i]
		}
	}
}
