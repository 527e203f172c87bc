package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s isa) dot() {
	s.function("dot", "func(x, y []float32) float32")
	x, y, sum := base("x"), base("y"), s.zero()
	each("x", s.lanes, func(at func(reg.Register) Mem) {
		VFMADD231PS(at(y), s.load(at(x)), sum)
	})
	s.returnFolded(sum, VADDPS, 0)
	ret()
}

func (s isa) scale() {
	s.function("scale", "func(x []float32, factor float32)")
	x, factor := base("x"), s.broadcastParam("factor")
	each("x", s.lanes, func(at func(reg.Register) Mem) {
		v := s.vector()
		VMULPS(at(x), factor, v)
		VMOVUPS(v, at(x))
	})
	ret()
}

func (s isa) max() {
	s.function("max", "func(x []float32) float32")
	x := base("x")
	peak := s.load(Mem{Base: x})
	each("x", s.lanes, func(at func(reg.Register) Mem) {
		VMAXPS(at(x), peak, peak)
	})
	s.returnFolded(peak, VMAXPS, 0)
	ret()
}

// expLimit keeps exponentials clear of overflow and of slow denormals.
const expLimit = 60

// exponential sets up e^x as 2^n * e^r, with |r| <= ln(2)/2 and five terms of
// Taylor's series for e^r. The function it returns raises x to -expLimit.
func (s isa) exponential() func(x reg.VecVirtual) reg.VecVirtual {
	floor, log2e, ln2 := s.float(-expLimit), s.float(math.Log2E), s.float(math.Ln2)
	// Adding this rounds a float and leaves the integer in its low bits.
	rounder := s.float(3 << 22)
	var terms []Op
	for _, term := range []float32{1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1} {
		terms = append(terms, s.float(term))
	}
	return func(x reg.VecVirtual) reg.VecVirtual {
		VMAXPS(floor, x, x)
		n, r := s.load(rounder), s.vector()
		VFMADD231PS(log2e, x, n)
		VSUBPS(rounder, n, r)
		VFNMADD132PS(ln2, x, r)
		e := s.load(terms[0])
		for _, term := range terms[1:] {
			VFMADD213PS(term, r, e)
		}
		VPSLLD(U8(23), n, n)
		VPADDD(n, e, e)
		return e
	}
}

func (s isa) exp() {
	s.function("exp", "func(x []float32, peak float32) (sum float32)")
	x, peak, sum, exp := base("x"), s.broadcastParam("peak"), s.zero(), s.exponential()
	each("x", s.lanes, func(at func(reg.Register) Mem) {
		v := s.load(at(x))
		VSUBPS(peak, v, v)
		e := exp(v)
		VMOVUPS(e, at(x))
		VADDPS(e, sum, sum)
	})
	s.returnFolded(sum, VADDPS, 0)
	ret()
}

func (s isa) moments() {
	s.function("moments", "func(x []float32, peak, observed float32) (m0, m1, m2 float32, above int32)")
	x, peak, observed := base("x"), s.broadcastParam("peak"), s.broadcastParam("observed")
	m0, m1, m2, above, exp := s.zero(), s.zero(), s.zero(), s.zero(), s.exponential()
	each("x", s.lanes, func(at func(reg.Register) Mem) {
		d, sign := s.load(at(x)), s.vector()
		VSUBPS(d, observed, sign)
		VPSRLD(U8(31), sign, sign)
		VPADDD(sign, above, above)

		VSUBPS(peak, d, d)
		e := exp(d)
		VADDPS(e, m0, m0)
		VMULPS(d, e, e)
		VADDPS(e, m1, m1)
		VFMADD231PS(d, e, m2)
	})
	for i, m := range []reg.VecVirtual{m0, m1, m2} {
		s.returnFolded(m, VADDPS, i)
	}
	s.returnFolded(above, VPADDD, 3)
	ret()
}

func (s isa) swiglu() {
	s.function("swiglu", "func(gate, up []float32)")
	gate, up := base("gate"), base("up")
	zero, one, ceiling, exp := s.zero(), s.float(1), s.float(expLimit), s.exponential()
	each("gate", s.lanes, func(at func(reg.Register) Mem) {
		g, negated := s.load(at(gate)), s.vector()
		VSUBPS(g, zero, negated)
		VMINPS(ceiling, negated, negated)
		e := exp(negated)
		VADDPS(one, e, e)
		VMULPS(at(up), g, g)
		VDIVPS(e, g, g)
		VMOVUPS(g, at(gate))
	})
	ret()
}

func (s isa) rope() {
	s.function("rope", "func(x, y, cos, sin []float32)")
	x, y, cos, sin := base("x"), base("y"), base("cos"), base("sin")
	each("x", s.lanes, func(at func(reg.Register) Mem) {
		oldX, oldY, newX, newY := s.load(at(x)), s.load(at(y)), s.vector(), s.vector()
		VMULPS(at(cos), oldX, newX)
		VFNMADD231PS(at(sin), oldY, newX)
		VMULPS(at(cos), oldY, newY)
		VFMADD231PS(at(sin), oldX, newY)
		VMOVUPS(newX, at(x))
		VMOVUPS(newY, at(y))
	})
	ret()
}
