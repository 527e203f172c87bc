package main

import "math"

// Kernels use the vectors below 20 as they like. The exponential keeps the rest.

// rotate is a fast Hadamard transform of each group of 64 values: butterflies
// between the lanes of a vector first, then between vectors.
func rotate() {
	function("rotate", "(dst, x, gain []float32) (peak float32)")
	const group, spare, peak, odd, upper vector = 16, 16, 17, 18, 19
	dst, x, gain := param("dst"), param("x"), param("gain")
	zero(peak)
	constant(odd, 1)
	constant(upper, 1)
	emit("MOVD $0x%x, %v", math.Float32bits(-1), scratch)
	for _, lane := range [][2]vector{{odd, 1}, {odd, 3}, {upper, 2}, {upper, 3}} {
		emit("VMOV %v, V%d.S[%d]", scratch, lane[0], lane[1])
	}
	each("x", 64, func() {
		for v := range group {
			loadNext(v, x)
			loadNext(spare, gain)
			fmul.do(v, v, spare)
			swapNeighbours.do(spare, v)
			fmla.do(spare, v, odd)
			swapHalves.do(v, spare, spare)
			fmla.do(v, spare, upper)
		}
		for distance := vector(1); distance < group; distance *= 2 {
			for v := range group {
				if v&distance == 0 {
					move(spare, v)
					fadd.do(v, v, v+distance)
					fsub.do(v+distance, spare, v+distance)
				}
			}
		}
		for v := range group {
			storeNext(v, dst)
			fabs.do(v, v)
			fmax.do(peak, peak, v)
		}
	})
	result("peak", peak, fmaxp)
}

func round() {
	function("round", "(dst []uint8, x []float32, factor float32)")
	const factor, offset vector = 4, 5
	dst, x := param("dst"), param("x")
	floatParam(factor, "factor")
	bits(offset, 0x80808080)
	each("x", 16, func() {
		for v := range vector(4) {
			loadNext(v, x)
			fmul.do(v, v, factor)
			fcvtns.do(v, v)
		}
		evenHalves.do(0, 0, 1)
		evenHalves.do(2, 2, 3)
		evenBytes.do(0, 0, 2)
		eor.do(0, 0, offset)
		storeNext(0, dst)
	})
}

// reduce keeps four partial results, in vectors 0 to 3, so that no step waits for the one before.
func reduce(name string, combine, fold operation, step func(partial vector)) {
	each("x", 16, func() {
		for partial := range vector(4) {
			step(partial)
		}
	})
	for partial := vector(1); partial < 4; partial++ {
		combine.do(0, 0, partial)
	}
	result(name, 0, fold)
}

func dot() {
	function("dot", "(x, y []float32) (sum float32)")
	x, y := param("x"), param("y")
	zero(0, 1, 2, 3)
	reduce("sum", fadd, faddp, func(partial vector) {
		loadNext(4, x)
		loadNext(5, y)
		fmla.do(partial, 4, 5)
	})
}

func maximum() {
	function("max", "(x []float32) (peak float32)")
	x := param("x")
	for partial := range vector(4) {
		load(partial, x, 0)
	}
	reduce("peak", fmax, fmaxp, func(partial vector) {
		loadNext(4, x)
		fmax.do(partial, partial, 4)
	})
}

func scale() {
	function("scale", "(x []float32, factor float32)")
	const value, factor vector = 0, 1
	x := param("x")
	floatParam(factor, "factor")
	each("x", 4, func() {
		load(value, x, 0)
		fmul.do(value, value, factor)
		storeNext(value, x)
	})
}

// expLimit keeps exponentials clear of overflow and of slow denormals.
const expLimit = 60

// exponential sets up e^x as 2^n * e^r, with |r| <= ln(2)/2 and five terms of
// Taylor's series for e^r. The function it returns raises x to -expLimit.
func exponential() func(e, x vector) {
	const floor, log2e, ln2, n, r, other, firstTerm vector = 20, 21, 22, 23, 24, 25, 26
	constant(floor, -expLimit)
	constant(log2e, math.Log2E)
	constant(ln2, math.Ln2)
	terms := []float32{1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1}
	for i, term := range terms {
		constant(firstTerm+vector(i), term)
	}
	return func(e, x vector) {
		fmax.do(x, x, floor)
		fmul.do(n, x, log2e)
		fcvtns.do(n, n)
		scvtf.do(other, n)
		move(r, x)
		fmls.do(r, other, ln2)
		sofar := firstTerm
		for i := 1; i < len(terms); i++ {
			next := []vector{other, e}[i%2]
			move(next, firstTerm+vector(i))
			fmla.do(next, sofar, r)
			sofar = next
		}
		toExponent.do(n, n)
		add.do(e, sofar, n)
	}
}

func exp() {
	function("exp", "(x []float32, peak float32) (sum float32)")
	const value, e, peak, total vector = 0, 1, 2, 3
	x, raise := param("x"), exponential()
	floatParam(peak, "peak")
	zero(total)
	each("x", 4, func() {
		load(value, x, 0)
		fsub.do(value, value, peak)
		raise(e, value)
		storeNext(e, x)
		fadd.do(total, total, e)
	})
	result("sum", total, faddp)
}

func moments() {
	function("moments", "(x []float32, peak, observed float32) (m0, m1, m2 float32, above int32)")
	const d, e, peak, observed, m0, m1, m2, above vector = 0, 1, 2, 3, 4, 5, 6, 7
	x, raise := param("x"), exponential()
	floatParam(peak, "peak")
	floatParam(observed, "observed")
	zero(m0, m1, m2, above)
	each("x", 4, func() {
		loadNext(d, x)
		fcmgt.do(e, d, observed) // true is -1
		sub.do(above, above, e)
		fsub.do(d, d, peak)
		raise(e, d)
		fadd.do(m0, m0, e)
		fmul.do(e, e, d)
		fadd.do(m1, m1, e)
		fmla.do(m2, e, d)
	})
	result("m0", m0, faddp)
	result("m1", m1, faddp)
	result("m2", m2, faddp)
	result("above", above, addp)
}

func swiglu() {
	function("swiglu", "(gate, up []float32)")
	const g, other, e, one, ceiling vector = 0, 1, 2, 3, 4
	gate, up, raise := param("gate"), param("up"), exponential()
	constant(one, 1)
	constant(ceiling, expLimit)
	each("gate", 4, func() {
		load(g, gate, 0)
		fneg.do(other, g)
		fmin.do(other, other, ceiling)
		raise(e, other)
		fadd.do(e, e, one)
		loadNext(other, up)
		fmul.do(g, g, other)
		fdiv.do(g, g, e)
		storeNext(g, gate)
	})
}

func rope() {
	function("rope", "(x, y, cos, sin []float32)")
	const oldX, oldY, c, s, turned vector = 0, 1, 2, 3, 4
	x, y, cos, sin := param("x"), param("y"), param("cos"), param("sin")
	each("x", 4, func() {
		load(oldX, x, 0)
		load(oldY, y, 0)
		loadNext(c, cos)
		loadNext(s, sin)
		fmul.do(turned, oldX, c)
		fmls.do(turned, oldY, s)
		storeNext(turned, x)
		fmul.do(turned, oldY, c)
		fmla.do(turned, oldX, s)
		storeNext(turned, y)
	})
}
