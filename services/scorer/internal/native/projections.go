package native

import "github.com/inktrace/inktrace/internal/kernel"

// projections are one layer's queries, keys and values.
type projections struct {
	// qkv has a row for each token.
	qkv kernel.Matrix
	// panels has the keys again as products take them: with a column for each of 64 positions.
	// Only a sequence's whole panels are here, so that short ones need no more memory than long ones.
	panels kernel.Matrix
}

func (p *projections) reshape(c config, rows int) {
	p.qkv.Reshape(rows, c.qkvWidth())
	p.panels.Reshape(rows/kernel.Panel*c.keysWidth(), kernel.Panel)
}

// panel returns the one that holds a position of a segment's sequence.
func (p *projections) panel(c config, s segment, position int) kernel.Matrix {
	first := (s.start/kernel.Panel + position/kernel.Panel) * c.keysWidth()
	return p.panels.RowRange(first, first+c.keysWidth())
}

// shareKeys puts a segment's keys into the panels.
func (w *worker) shareKeys(p *projections, s segment) {
	c := w.config
	keys := p.qkv.ColRange(c.keysAt(), c.valuesAt())
	end := min(s.to, inWholePanels(len(w.batch.Sequences[s.sequence].Tokens)))
	for from, to := s.from, 0; from < end; from = to {
		to = min(inWholePanels(from)+kernel.Panel, end)
		transpose(p.panel(c, s, from).ColRange(from%kernel.Panel, kernel.Panel), keys.RowRange(s.start+from, s.start+to))
	}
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

func inWholePanels(positions int) int { return positions - positions%kernel.Panel }

func transpose(dst, x kernel.Matrix) {
	for r := range x.Rows {
		column := dst.Data[r:]
		for i, value := range x.Row(r) {
			column[i*dst.Stride] = value
		}
	}
}
