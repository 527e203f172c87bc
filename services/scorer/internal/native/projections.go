package native

import (
	"math"

	"github.com/inktrace/inktrace/internal/kernel"
)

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

func inWholePanels(positions int) int { return positions - positions%kernel.Panel }

func transpose(dst, x kernel.Matrix) {
	for r := range x.Rows {
		column := dst.Data[r:]
		for i, value := range x.Row(r) {
			column[i*dst.Stride] = value
		}
	}
}
