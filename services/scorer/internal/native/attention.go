package native

import "github.com/inktrace/inktrace/internal/kernel"

// queryRows is how many queries meet the keys at once. More would waste work
// on keys that lie in their future.
const queryRows = 4 * kernel.TileRows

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

// findKeys sets w.keys to the panels of one head that a segment sees. A later block may still be
// filling the last, so that one is made anew. Its spare columns hold stale keys, whose scores Softmax discards.
func (w *worker) findKeys(p *projections, s segment, head int) {
	c, whole := w.config, inWholePanels(s.to)
	w.keys = w.keys[:0]
	for from := 0; from < whole; from += kernel.Panel {
		w.keys = append(w.keys, p.panel(c, s, from).RowRange(head*c.headWidth(), (head+1)*c.headWidth()))
	}
	if whole < s.to {
		w.lastKeys.Reshape(c.headWidth(), kernel.Panel)
		transpose(w.lastKeys, c.head(p.qkv.RowRange(s.start+whole, s.start+s.to), c.keysAt(), head))
		w.keys = append(w.keys, w.lastKeys)
	}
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
