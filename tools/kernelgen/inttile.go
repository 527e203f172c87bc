package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const intTileSignature = "func(c []float32, cStride int, a []uint8, scales []float32, energies []uint32, rows int, panel []byte, k, fetchFrom, fetchStep int, add bool)"

// intTile needs VNNI, which adds to each lane the products of four unsigned inputs and four signed weights.
func (s isa) intTile() {
	s.function("intTile", intTileSignature)
	for _, p := range s.parts() {
		k, weights := integer("k"), base("panel")
		rows := rowPointers(k)

		// The panel's trailer follows its weights: column offsets, then scales.
		// The offsets cancel the +128 that makes the inputs unsigned.
		trailer := GP64()
		IMUL3Q(U8(tileColumns), k, trailer)
		ADDQ(weights, trailer)
		sums := p.sums(func(v int) reg.VecVirtual { return s.load(Mem{Base: trailer, Disp: v * s.bytes()}) })

		fetch, fetchStep, i := integer("fetchFrom"), integer("fetchStep"), GP64()
		ADDQ(weights, fetch)
		XORQ(i, i)
		Label(p.label("loop"))
		PREFETCHT1(Mem{Base: fetch})
		w := s.loadPart(p, Mem{Base: weights})
		for r, row := range sums {
			a := s.broadcast(Mem{Base: rows[r], Index: i, Scale: 1})
			for v, sum := range row {
				VPDPBUSD(w[v], a, sum)
			}
		}
		ADDQ(fetchStep, fetch)
		ADDQ(U32(4*tileColumns), weights)
		ADDQ(U8(4), i)
		CMPQ(i, k)
		JL(LabelRef(p.label("loop")))

		scales := base("scales")
		s.store(p, sums, func(r int) {
			rowScale := s.broadcast(Mem{Base: scales, Disp: 4 * r})
			for v, sum := range sums[r] {
				dequantize(sum, rowScale, Mem{Base: weights, Disp: (p.vector + v) * s.bytes()})
			}
		})
	}
	ret()
}

// dequantize multiplies integer sums by their row's scale and their columns', which follow their offsets in the trailer.
func dequantize(sums, rowScale reg.VecVirtual, trailer Mem) {
	VCVTDQ2PS(sums, sums)
	VMULPS(rowScale, sums, sums)
	VMULPS(trailer.Offset(4*tileColumns), sums, sums)
}
