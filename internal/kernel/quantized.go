package kernel

import (
	"math"
	"slices"
)

// zeroPoint is added to quantised inputs, because VNNI multiplies unsigned
// bytes by signed ones.
const zeroPoint = 128

// Quantized holds rows of 8-bit values with one scale each.
//
// Each group of 64 values is first multiplied by a Hadamard matrix. That
// spreads outliers over the group, so one scale can serve a whole row and the
// inner loop of a product is all integers. Inputs and weights are rotated
// alike, which leaves their product unchanged.
type Quantized struct {
	// Scales has a factor for each row. Callers may fold their own into it.
	Scales  []float32
	values  []uint8
	rotated []float32
	// energies has one for each run of values. Only a narrow set fills them in.
	energies []uint32
}

// Set replaces q with the rows of x, each multiplied by gain.
func (q *Quantized) Set(x Matrix, gain []float32) { q.set(x, gain, false) }

func (q *Quantized) set(x Matrix, gain []float32, narrowPairs bool) {
	x.check()
	if x.Cols%Panel != 0 || len(gain) != x.Cols {
		panic("kernel: shapes do not match")
	}
	q.Scales = slices.Grow(q.Scales[:0], x.Rows)[:x.Rows]
	q.values = slices.Grow(q.values[:0], x.Rows*x.Cols)[:x.Rows*x.Cols]
	q.rotated = slices.Grow(q.rotated[:0], x.Cols)[:x.Cols]
	for r := range x.Rows {
		const leastPeak = 1e-30 // keeps a row of zeros finite
		peak := max(active.rotate(q.rotated, x.Row(r), gain), leastPeak)
		for i := 0; narrowPairs && i < x.Cols; i += 2 {
			if pair := float32(math.Abs(float64(q.rotated[i] + q.rotated[i+1]))); pair > peak {
				peak = pair
			}
		}
		active.round(q.row(r), q.rotated, 127/peak)
		q.Scales[r] = peak / 127 / 8 // the Hadamard matrix stretches by sqrt(64)
	}
	q.energies = slices.Grow(q.energies[:0], len(q.values)/run)[:len(q.values)/run]
	if active.narrow() {
		active.energies(q.energies, q.values)
	}
}

func (q *Quantized) row(r int) []uint8 { return q.values[r*len(q.rotated):][:len(q.rotated)] }
