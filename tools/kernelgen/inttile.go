package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s isa) intTile() {
	s.function("intTile", "func(c []float32, cStride int, a []uint8, scales []float32, rows int, panel []byte, k, fetchFrom, fetchStep int, add bool)")
	for _, p := range s.parts() {
		k, weights := integer("k"), base("panel")
		rows := p.rowPointers(k)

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
		w := s.loadPart(p, weights)
		for r, row := range sums {
			a := s.broadcast(Mem{Base: rows[r], Index: i, Scale: 1})
			for v, sum := range row {
				s.multiplyFour(w[v], a, sum)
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
				VCVTDQ2PS(sum, sum)
				VMULPS(rowScale, sum, sum)
				VMULPS(Mem{Base: weights, Disp: 4*tileColumns + (p.vector+v)*s.bytes()}, sum, sum)
			}
		})
	}
	ret()
}

// multiplyFour adds to each lane of sum the products of four unsigned inputs
// and four signed weights. AVX2 goes by way of 16-bit sums of two products, so
// its weights are packed small enough for those not to saturate.
func (s isa) multiplyFour(weights, inputs, sum reg.VecVirtual) {
	if s == avx512 {
		VPDPBUSD(weights, inputs, sum)
		return
	}
	products := s.vector()
	VPMADDUBSW(weights, inputs, products)
	VPMADDWD(s.bits(0x00010001), products, products)
	VPADDD(products, sum, sum)
}
