package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s isa) intTile() {
	s.function("intTile", "func(c []float32, cStride int, a []uint8, scales []float32, rows int, panel []byte, k, fetchFrom, fetchStep int, add bool)")
	parts, multiply := s.parts(6, 4), s.multiplyBytes
	if s == avx2 {
		parts, multiply = s.parts(6, 1), s.multiplyWords
	}
	for _, p := range parts {
		// trailer points past the panel's weights, at its column offsets and scales.
		sums, trailer := multiply(p)
		scales := base("scales")
		s.store(p, sums, func(r int) {
			rowScale := s.broadcast(Mem{Base: scales, Disp: 4 * (p.row + r)})
			for v, sum := range sums[r] {
				VCVTDQ2PS(sum, sum)
				VMULPS(rowScale, sum, sum)
				VMULPS(Mem{Base: trailer, Disp: 4*tileColumns + (p.vector+v)*s.bytes()}, sum, sum)
			}
		})
	}
	ret()
}

// overInputs runs step for every four inputs, unroll steps a turn, and
// prefetches the next panel. It leaves weights at the panel's trailer.
func (p part) overInputs(k, weights reg.Register, unroll int, step func(i reg.Register, ahead int)) {
	fetch, fetchStep, i := integer("fetchFrom"), integer("fetchStep"), GP64()
	if unroll > 1 { // parts take turns, so that together they leave no gaps
		IMUL3Q(U8(p.vector%unroll), fetchStep, i)
		ADDQ(i, fetch)
		IMUL3Q(U8(unroll), fetchStep, fetchStep)
	}
	ADDQ(weights, fetch)
	XORQ(i, i)
	Label(p.label("loop"))
	PREFETCHT1(Mem{Base: fetch})
	for ahead := range unroll {
		step(i, ahead)
	}
	ADDQ(fetchStep, fetch)
	ADDQ(U32(4*tileColumns*unroll), weights)
	ADDQ(U8(4*unroll), i)
	CMPQ(i, k)
	JL(LabelRef(p.label("loop")))
}

// multiplyBytes is the VNNI product. VPDPBUSD reads the inputs with their +128,
// so the sums start from the column offsets that cancel it.
func (s isa) multiplyBytes(p part) ([][]reg.VecVirtual, reg.Register) {
	k, weights := integer("k"), base("panel")
	rows := p.rowPointers(k)
	offsets := GP64()
	IMUL3Q(U8(tileColumns), k, offsets)
	ADDQ(weights, offsets)
	sums := p.sums(func(v int) reg.VecVirtual { return s.load(Mem{Base: offsets, Disp: v * s.bytes()}) })

	p.overInputs(k, weights, 1, func(i reg.Register, _ int) {
		var w []reg.VecVirtual
		for v := range p.vectors {
			w = append(w, s.load(Mem{Base: weights, Disp: (p.vector + v) * s.bytes()}))
		}
		for r, row := range sums {
			a := s.broadcast(Mem{Base: rows[r], Index: i, Scale: 1})
			for v, sum := range row {
				VPDPBUSD(w[v], a, sum)
			}
		}
	})
	return sums, weights
}

// multiplyWords is the AVX2 product, on inputs stored as 16-bit words. AVX2's
// byte multiplication saturates, and working around that costs more than
// widening the weights. Each column has two sums, which are added at the end.
func (s isa) multiplyWords(p part) ([][]reg.VecVirtual, reg.Register) {
	k, weights, stride := integer("k"), base("panel"), integer("k")
	ADDQ(stride, stride)
	rows := p.rowPointers(stride)
	var halves [][]reg.VecVirtual
	for range rows {
		halves = append(halves, []reg.VecVirtual{s.zero(), s.zero()})
	}

	p.overInputs(k, weights, 4, func(i reg.Register, ahead int) {
		low, high := s.vector(), s.vector()
		at := Mem{Base: weights, Disp: ahead*4*tileColumns + p.vector*s.bytes()}
		VPMOVSXBW(at, low)
		VPMOVSXBW(at.Offset(s.bytes()/2), high)
		for r, sums := range halves {
			a, product := s.vector(), s.vector()
			VPBROADCASTQ(Mem{Base: rows[r], Index: i, Scale: 2, Disp: 8 * ahead}, a)
			VPMADDWD(low, a, product)
			VPADDD(product, sums[0], sums[0])
			VPMADDWD(high, a, a)
			VPADDD(a, sums[1], sums[1])
		}
	})

	for r, sums := range halves {
		VPHADDD(sums[1], sums[0], sums[0])
		VPERMQ(U8(0b11_01_10_00), sums[0], sums[0])
		halves[r] = sums[:1]
	}
	return halves, weights
}
