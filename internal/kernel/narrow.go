package kernel

import "encoding/binary"

// AVX2 is narrow: it multiplies bytes only into 16-bit sums of two products, and widening a
// sum costs as much as making it. Its product is exact all the same, by two means.
//
// Neighbouring weights are packed to add up to at most 128, so no sum of two saturates.
//
// And a run of 16 inputs is widened only once, as two halves of eight products. Each half
// starts from an offset that cancels zeroPoint, and may wrap on its way. Its true value must
// fit in 16 bits, which by Cauchy-Schwarz it does if the inputs' and the weights' sums of
// squares, their energies, multiply to less than 2^30. The few louder runs go pair by pair.
const run = 16

// narrowRows is the most rows that a narrow tile has room for.
const narrowRows = 24

// half says which of a run's two sums an input belongs to.
func half(input int) int { return input / 2 % 2 }

// runsSize is what a narrow panel has after its scales: for each run, two 16-bit offsets
// an output; then for each run, the most energy that its inputs may have.
func runsSize(in int) int { return in/run*4*Panel + RoundUp(in/run*4, 64) }

// packRuns fills that part of a panel from its outputs, which are rows of q from first on.
func packRuns(dst []byte, q *Quantized, first int) {
	runs := len(q.rotated) / run
	for r := range runs {
		energy := uint32(1)
		for column := range Panel {
			var offsets [2]int32
			for i, value := range q.row(first + column)[r*run:][:run] {
				offsets[half(i)] -= zeroPoint * signed(value)
			}
			binary.LittleEndian.PutUint32(dst[4*(r*Panel+column):], uint32(uint16(offsets[0]))|uint32(offsets[1])<<16)
			energy = max(energy, q.energies[(first+column)*runs+r])
		}
		binary.LittleEndian.PutUint32(dst[4*(runs*Panel+r):], (1<<30-1)/energy)
	}
}
