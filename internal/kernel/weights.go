package kernel

import (
	"encoding/binary"
	"math"
)

// Weights is a quantised matrix laid out for products, in panels of 64
// outputs. A panel holds, for every four inputs, those four weights of each
// output; then an int32 for each output that cancels zeroPoint; then a float32
// scale for each output. A narrow set's has more after that.
type Weights struct {
	Data    []byte
	In, Out int
}

// WeightsSize is the length of Data for a matrix of this shape.
func WeightsSize(in, out int) int { return out / Panel * panelSize(in) }

func panelSize(in int) int {
	if active.narrow() {
		return runsIndex(in) + runsSize(in)
	}
	return runsIndex(in)
}

func runsIndex(in int) int              { return (in + 8) * Panel }
func weightIndex(input, column int) int { return input&^3*Panel + 4*column + input&3 }
func offsetIndex(in, column int) int    { return in*Panel + 4*column }
func scaleIndex(in, column int) int     { return (in+4)*Panel + 4*column }
func (w Weights) panel(output int) []byte {
	return w.Data[WeightsSize(w.In, output):][:panelSize(w.In)]
}

func columnScale(panel []byte, in, column int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(panel[scaleIndex(in, column):]))
}

// Outputs returns a view of outputs [from, to), which are multiples of Panel.
func (w Weights) Outputs(from, to int) Weights {
	return Weights{Data: w.Data[WeightsSize(w.In, from):WeightsSize(w.In, to)], In: w.In, Out: to - from}
}

// Pack fills w from x, which has a row for each output, multiplied by gain.
// The result serves only the instruction set that Name gives.
func (w Weights) Pack(x Matrix, gain []float32) {
	var q Quantized
	q.set(x, gain, active.narrow())
	for output := range w.Out {
		panel, column := w.panel(output), output%Panel
		var sum int32
		for input, value := range q.row(output) {
			panel[weightIndex(input, column)] = byte(signed(value))
			sum += signed(value)
		}
		binary.LittleEndian.PutUint32(panel[offsetIndex(w.In, column):], uint32(-zeroPoint*sum))
		binary.LittleEndian.PutUint32(panel[scaleIndex(w.In, column):], math.Float32bits(q.Scales[output]))
		if column == Panel-1 && active.narrow() {
			packRuns(panel[runsIndex(w.In):], &q, output-column)
		}
	}
}

// Mul sets c to the product of x and w.
func (w Weights) Mul(c Matrix, x *Quantized) { w.mul(c, x, false) }

// MulAdd adds the product of x and w to c.
func (w Weights) MulAdd(c Matrix, x *Quantized) { w.mul(c, x, true) }

func (w Weights) mul(c Matrix, x *Quantized, add bool) {
	c.check()
	if c.Rows != len(x.Scales) || c.Cols != w.Out || len(x.rotated) != w.In {
		panic("kernel: shapes do not match")
	}
	tileRows := TileRows
	if active.narrow() {
		tileRows = narrowRows
	}
	tiles := (c.Rows + tileRows - 1) / tileRows
	// With VNNI, each tile prefetches its share of the next panel, a cache line a step at most.
	fetchStep := min(4*Panel/tiles+1, 64)
	for output := 0; output < w.Out; output += Panel {
		panel := w.panel(output)
		for tile := range tiles {
			row := tile * tileRows
			active.intTile(c.Data[row*c.Stride+output:], c.Stride,
				x.values[row*w.In:], x.Scales[row:], x.energies[row*w.In/run:], min(tileRows, c.Rows-row),
				panel, w.In, len(panel)+tile*fetchStep*w.In/4, fetchStep, add)
		}
	}
}

// At returns one element of the product of x and w, to the bit as Mul does.
func (w Weights) At(x *Quantized, row, output int) float32 {
	panel, column := w.panel(output), output%Panel
	var sum int32
	for input, value := range x.row(row) {
		sum += signed(value) * int32(int8(panel[weightIndex(input, column)]))
	}
	return dequantize(sum, x.Scales[row], columnScale(panel, w.In, column))
}
