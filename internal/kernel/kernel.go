// Package kernel is the vectorised arithmetic under the scorer's forward pass
// and the detector's trained networks.
//
// The plain Go twins in plain.go define the kernels' results, and serve
// processors without generated assembly. A row's result never depends on the
// rows computed beside it.
package kernel

import (
	"slices"
)

const (
	// Lanes divides the length of every vector, unless a function says otherwise.
	Lanes = 16
	// Panel divides the output width of every matrix product, and the input
	// width of a quantised one.
	Panel = 64
	// TileRows is the number of rows that a product computes at once. Row
	// counts that it divides waste nothing.
	TileRows = 6
)

// set is one implementation of all the kernels.
type set struct {
	name      string
	intTile   func(c []float32, cStride int, a []uint8, scales []float32, energies []uint32, rows int, panel []byte, k, fetchFrom, fetchStep int, add bool)
	floatTile func(c []float32, cStride int, a []float32, aStride, aStep, rows int, b []float32, bStride, k int, add bool)
	rotate    func(dst, x, gain []float32) (peak float32)
	round     func(dst []uint8, x []float32, factor float32)
	dot       func(x, y []float32) float32
	scale     func(x []float32, factor float32)
	max       func(x []float32) float32
	exp       func(x []float32, peak float32) (sum float32)
	moments   func(x []float32, peak, observed float32) (m0, m1, m2 float32, above int32)
	swiglu    func(gate, up []float32)
	rope      func(x, y, cos, sin []float32)

	// energies gives each run of x the greater of its halves' energies. Only a narrow set has it: see narrow.go.
	energies func(dst []uint32, x []uint8)
}

func (s *set) narrow() bool { return s.energies != nil }

var (
	// available lists the sets that this processor runs, fastest first.
	available = slices.Concat(accelerated(), []set{plain})
	active    = available[0]
)

// Name is the instruction set in use. GODEBUG=cpu.avx512f=off forces AVX2, and
// GODEBUG=cpu.all=off plain Go.
func Name() string { return active.name }

// RoundUp returns the smallest multiple of unit that is at least n.
func RoundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
