package native

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/inktrace/inktrace/internal/kernel"
	"github.com/inktrace/inktrace/services/scorer/internal/backend"
)

// pack quantises the weights into the memory that they have been pointed at.
//
// It runs one pass over sample tokens, and packs each matrix as its input
// arrives. Knowing how large each input runs lets it shrink the large ones and
// grow their weights to match (SmoothQuant, Xiao et al., 2023).
func (m *Model) pack() error {
	// Frequent tokens have low ids, after those of the single bytes.
	const samples, firstID, ids = 256, 300, 7700
	random := rand.New(rand.NewPCG(1, 1))
	tokens := make([]uint32, samples)
	for i := range tokens {
		tokens[i] = uint32((firstID + random.IntN(ids)) % m.config.Vocabulary)
	}

	var failure error
	p := m.newPass(backend.Batch{Sequences: []backend.Sequence{{Tokens: tokens, From: 1}}}, 1)
	w := &worker{Model: m, pass: p, observe: func(l *linear, x kernel.Matrix) {
		if failure == nil {
			failure = m.packLinear(l, x)
		}
	}}
	for stage := range p.stages() {
		if err := w.run(stage, p.blocks[0]); cmp.Or(failure, err) != nil {
			return cmp.Or(failure, err)
		}
	}
	return nil
}

func (m *Model) packLinear(l *linear, x kernel.Matrix) error {
	copy(l.gain, slices.Repeat([]float32{1}, l.In))
	if l.norm != nil {
		if err := l.norm.ReadAt(l.gain[:l.inputs], 0); err != nil {
			return err
		}
	}

	// The first token's values are far larger than any other's, and would decide alone.
	inputs := make([]float32, l.In)
	addSquares(inputs, x.RowRange(1, x.Rows), l.gain, l.norm != nil)
	panels := kernel.NewMatrix(l.Out/kernel.Panel, l.In)
	ones := slices.Repeat([]float32{1}, l.In)
	err := m.eachPanel(l, func(i int, panel kernel.Matrix) { addSquares(panels.Row(i), panel, ones, true) })
	if err != nil {
		return err
	}
	columns := make([]float32, l.In)
	for i, square := range panels.Data {
		columns[i%l.In] += square
	}

	smoothing := make([]float32, l.In)
	inputFloor, columnFloor := 0.1*mean(inputs)+tiny, 0.001*mean(columns)+tiny
	for i := range smoothing {
		smoothing[i] = float32(math.Pow(float64((inputs[i]/inputFloor+1)/(columns[i]/columnFloor+1)), 0.25))
		l.gain[i] /= smoothing[i]
	}
	return m.eachPanel(l, func(i int, panel kernel.Matrix) {
		l.Outputs(i*kernel.Panel, (i+1)*kernel.Panel).Pack(panel, smoothing)
	})
}

// tiny keeps a matrix of zeros finite.
const tiny = 1e-20

// addSquares adds the squares of each column of x*gain to sums, with each row
// of x first scaled to unit length if unit is set.
func addSquares(sums []float32, x kernel.Matrix, gain []float32, unit bool) {
	for r := range x.Rows {
		row, weight := x.Row(r), float32(1)
		if unit {
			weight /= kernel.Dot(row, row) + tiny
		}
		for i, value := range row {
			value *= gain[i]
			sums[i] += weight * value * value
		}
	}
}

func mean(values []float32) (mean float32) {
	for _, value := range values {
		mean += value / float32(len(values))
	}
	return mean
}

// eachPanel reads l's weights a panel at a time, padded, and calls use from several goroutines.
func (m *Model) eachPanel(l *linear, use func(index int, panel kernel.Matrix)) error {
	type origin struct {
		*source
		row int
	}
	origins := make([]origin, l.Out)
	for i := range l.sources {
		for row := range l.sources[i].outputs {
			origins[l.sources[i].outputAt(row)] = origin{&l.sources[i], row}
		}
	}

	var group errgroup.Group
	for thread := range m.threads {
		group.Go(func() error {
			panel := kernel.NewMatrix(kernel.Panel, l.In)
			for index := thread; index < l.Out/kernel.Panel; index += m.threads {
				clear(panel.Data)
				for r, from := range origins[index*kernel.Panel:][:kernel.Panel] {
					if from.source == nil {
						continue
					}
					if err := from.tensor.ReadAt(panel.Row(r)[:l.inputs], from.row*l.inputs); err != nil {
						return err
					}
					l.spread(panel.Row(r))
				}
				use(index, panel)
			}
			return nil
		})
	}
	return group.Wait()
}

// spread moves the values at the start of row to their padded positions.
func (l *linear) spread(row []float32) {
	for i := l.inputs - 1; i >= 0 && l.inputAt(i) != i; i-- {
		row[l.inputAt(i)], row[i] = row[i], 0
	}
}
