package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// This is AVX2's integer product. internal/kernel/narrow.go explains its runs, offsets and energies.
const (
	run, narrowRows = 16, 24
	// stretch is how many inputs all rows go through before the next ones. Its weights stay in the first-level cache.
	stretch = 64
	// A step is four inputs. This is the size of its weights, and also of a run's offsets and of a row's sums.
	stepBytes = 4 * tileColumns
)

func (s isa) energies() {
	s.function("energies", "func(dst []uint32, x []uint8)")
	dst, x := base("dst"), base("x")
	each("dst", 1, func(at func(reg.Register) Mem) {
		v := s.vector()
		VPMOVZXBW(Mem{Base: x}, v)
		VPSUBW(s.bits(0x00800080), v, v)
		VPMADDWD(v, v, v)
		VPADDD(s.swap(v, 2), v, v)
		VPADDD(s.swap(v, 4), v, v)
		VPMAXSD(s.swap(v, 1), v, v)
		VMOVSS(v.AsX(), at(dst))
		ADDQ(U8(run), x)
	})
	ret()
}

// narrowTile takes one row at a time across the whole panel, with the weights as memory operands.
// That needs fewer instructions than a tile in registers, and their number is what limits it.
func (s isa) narrowTile() {
	TEXT("intTile"+s.name, 0, intTileSignature)
	Pragma("noescape")
	kept := GP64() // each row's sums
	LEAQ(AllocLocal(narrowRows*stepBytes+64).Offset(63), kept)
	ANDQ(I8(-64), kept)
	eachRow("clear", kept, func(sums Mem) {
		zero := s.zero()
		for at := 0; at < stepBytes; at += s.bytes() {
			VMOVUPS(zero, sums.Offset(at))
		}
	})

	k, i := integer("k"), GP64()
	p := narrowPanel{weights: base("panel"), offsets: GP64(), limits: GP64()}
	IMUL3Q(U8(tileColumns), k, p.offsets)
	LEAQ(Mem{Base: p.weights, Index: p.offsets, Scale: 1, Disp: 2 * stepBytes}, p.offsets)
	IMUL3Q(U8(stepBytes/run), k, p.limits)
	ADDQ(p.offsets, p.limits)
	XORQ(i, i)
	Label("stretch")
	s.addStretch(p, kept, k, i)
	ADDQ(U32(stretch*tileColumns), p.weights)
	ADDQ(U32(stretch/run*stepBytes), p.offsets)
	ADDQ(U8(4*stretch/run), p.limits)
	ADDQ(U8(stretch), i)
	CMPQ(i, k)
	JL(LabelRef("stretch"))

	c, stride, scale := base("c"), floatStride("cStride"), base("scales")
	eachRow("store", kept, func(sums Mem) {
		row, rowScale := s.loadRow(sums), s.broadcast(Mem{Base: scale})
		for v, sum := range row {
			dequantize(sum, rowScale, Mem{Base: p.weights, Disp: v * s.bytes()})
		}
		s.put(row, Mem{Base: c}, Load(Param("add"), GP8()), "write")
		ADDQ(stride, c)
		ADDQ(U8(4), scale)
	})
	ret()
}

// narrowPanel points at the current stretch, in each part of a panel.
type narrowPanel struct{ weights, offsets, limits reg.Register }

// eachRow runs body with the address of each row's sums.
func eachRow(label string, first reg.Register, body func(sums Mem)) {
	left, sums := integer("rows"), GP64()
	MOVQ(first, sums)
	Label(label)
	body(Mem{Base: sums})
	ADDQ(U32(stepBytes), sums)
	DECQ(left)
	JNZ(LabelRef(label))
}

func (s isa) loadRow(sums Mem) []reg.VecVirtual {
	return s.loadPart(part{vectors: tileColumns / s.lanes}, sums)
}

// addStretch adds the products of the inputs from i on to every row's sums.
func (s isa) addStretch(p narrowPanel, kept, k, i reg.Register) {
	// A run's energy takes a quarter of the bytes that its inputs do.
	quarter := func(bytes reg.Register) reg.Register {
		r := GP64()
		MOVQ(bytes, r)
		SHRQ(U8(2), r)
		return r
	}
	row, energies, energyStride, ahead := base("a"), base("energies"), quarter(k), GP64()
	ADDQ(i, row)
	ADDQ(quarter(i), energies)
	XORQ(ahead, ahead)
	ones := s.load(s.bits(0x00010001))

	eachRow("row", kept, func(sums Mem) {
		p.prefetch(ahead)
		totals := s.loadRow(sums)
		for r := range stretch / run {
			var inputs []reg.VecVirtual
			for step := range run / 4 {
				inputs = append(inputs, s.broadcast(Mem{Base: row, Disp: r*run + 4*step}))
			}
			weights, energy := Mem{Base: p.weights, Disp: r * run * tileColumns}, GP32()
			quiet, added := fmt.Sprint("quiet", r), fmt.Sprint("added", r)
			MOVL(Mem{Base: energies, Disp: 4 * r}, energy)
			CMPL(energy, Mem{Base: p.limits, Disp: 4 * r})
			JLS(LabelRef(quiet))
			s.addLoudRun(totals, inputs, weights, ones)
			JMP(LabelRef(added))
			Label(quiet)
			s.addQuietRun(totals, inputs, weights, Mem{Base: p.offsets, Disp: r * stepBytes}, ones)
			Label(added)
		}
		for v, total := range totals {
			VMOVUPS(total, sums.Offset(v*s.bytes()))
		}
		ADDQ(k, row)
		ADDQ(energyStride, energies)
	})
}

// prefetch fetches one row's share of the next stretch, which has four lines of weights for each of offsets.
func (p narrowPanel) prefetch(ahead reg.Register) {
	const offsetBytes = stretch / run * stepBytes
	for line := range 4 {
		PREFETCHT0(Mem{Base: p.weights, Index: ahead, Scale: 4, Disp: stretch*tileColumns + 64*line})
	}
	PREFETCHT0(Mem{Base: p.offsets, Index: ahead, Scale: 1, Disp: offsetBytes})
	ADDQ(U8(offsetBytes/narrowRows+2), ahead)
}

// addQuietRun sums a whole run in 16 bits, starting from its offsets.
func (s isa) addQuietRun(totals, inputs []reg.VecVirtual, weights, offsets Mem, ones reg.VecVirtual) {
	for v, total := range totals {
		var sum Op = offsets.Offset(v * s.bytes())
		for step, input := range inputs {
			pairs := s.vector()
			VPMADDUBSW(weights.Offset(step*stepBytes+v*s.bytes()), input, pairs)
			VPADDW(sum, pairs, pairs)
			sum = pairs
		}
		VPMADDWD(ones, sum, sum)
		VPADDD(sum, total, total)
	}
}

// addLoudRun widens each pair of products at once, having taken out what the inputs' +128 gave.
func (s isa) addLoudRun(totals, inputs []reg.VecVirtual, weights Mem, ones reg.VecVirtual) {
	zeroPoint := s.load(s.bits(0x80808080))
	for v, total := range totals {
		for step, input := range inputs {
			pairs, excess, w := s.vector(), s.vector(), weights.Offset(step*stepBytes+v*s.bytes())
			VPMADDUBSW(w, input, pairs)
			VPMADDUBSW(w, zeroPoint, excess)
			VPSUBW(excess, pairs, pairs)
			VPMADDWD(ones, pairs, pairs)
			VPADDD(pairs, total, total)
		}
	}
}
