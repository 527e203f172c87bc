package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tile is the block of a matrix product that one kernel call computes. With
// AVX-512 its sums fill 24 of the 32 registers. AVX2 has room for 12, and so
// covers the tile in parts.
const tileRows, tileColumns = 6, 64

// part is the columns of a tile whose sums stay in registers together.
type part struct {
	vector, vectors int
}

func (s isa) parts() []part {
	vectors := 4
	if s == avx2 {
		vectors = 2
	}
	var parts []part
	for vector := 0; vector < tileColumns/s.lanes; vector += vectors {
		parts = append(parts, part{vector, vectors})
	}
	return parts
}

// loadPart loads the part's columns from a row of the right-hand matrix.
func (s isa) loadPart(p part, row Mem) []reg.VecVirtual {
	var vectors []reg.VecVirtual
	for v := range p.vectors {
		vectors = append(vectors, s.load(row.Offset((p.vector+v)*s.bytes())))
	}
	return vectors
}

func (p part) label(name string) string { return fmt.Sprintf("%s_%d", name, p.vector) }

// sums makes the part's accumulators, by row and vector.
func (p part) sums(start func(vector int) reg.VecVirtual) [][]reg.VecVirtual {
	sums := make([][]reg.VecVirtual, tileRows)
	for r := range sums {
		for v := range p.vectors {
			sums[r] = append(sums[r], start(p.vector+v))
		}
	}
	return sums
}

// rowPointers addresses the tile's rows of a. Rows past the last real one
// repeat it, so a short tile never reads out of bounds.
func rowPointers(stride reg.Register) []reg.Register {
	last := integer("rows")
	DECQ(last)
	a := base("a")
	var pointers []reg.Register
	for r := range tileRows {
		pointer := GP64()
		MOVQ(U32(r), pointer)
		CMPQ(pointer, last)
		CMOVQGT(last, pointer)
		IMULQ(stride, pointer)
		ADDQ(a, pointer)
		pointers = append(pointers, pointer)
	}
	return pointers
}

func floatStride(name string) reg.Register {
	stride := integer(name)
	SHLQ(U8(2), stride)
	return stride
}

// store writes the real rows of sums to c, or adds them to it.
func (s isa) store(p part, sums [][]reg.VecVirtual, finish func(r int)) {
	c, stride, rows := base("c"), floatStride("cStride"), integer("rows")
	add := Load(Param("add"), GP8())
	for r, row := range sums {
		CMPQ(rows, U8(r))
		JLE(LabelRef(p.label("done")))
		finish(r)
		s.put(row, Mem{Base: c, Disp: p.vector * s.bytes()}, add, p.label(fmt.Sprint("write", r)))
		ADDQ(stride, c)
	}
	Label(p.label("done"))
}

// put writes vectors side by side, or adds them to what is there.
func (s isa) put(vectors []reg.VecVirtual, at Mem, add reg.Register, label string) {
	TESTB(add, add)
	JZ(LabelRef(label))
	for i, v := range vectors {
		VADDPS(at.Offset(i*s.bytes()), v, v)
	}
	Label(label)
	for i, v := range vectors {
		VMOVUPS(v, at.Offset(i*s.bytes()))
	}
}

func (s isa) floatTile() {
	s.function("floatTile", "func(c []float32, cStride int, a []float32, aStride, aStep, rows int, b []float32, bStride, k int, add bool)")
	rows := rowPointers(floatStride("aStride"))
	for _, p := range s.parts() {
		sums := p.sums(func(int) reg.VecVirtual { return s.zero() })
		b, bStride, aStep, k, i := base("b"), floatStride("bStride"), integer("aStep"), integer("k"), GP64()
		XORQ(i, i)

		Label(p.label("loop"))
		w := s.loadPart(p, Mem{Base: b})
		for r, row := range sums {
			a := s.broadcast(Mem{Base: rows[r], Index: i, Scale: 4})
			for v, sum := range row {
				VFMADD231PS(w[v], a, sum)
			}
		}
		ADDQ(bStride, b)
		ADDQ(aStep, i)
		DECQ(k)
		JNZ(LabelRef(p.label("loop")))

		s.store(p, sums, func(int) {})
	}
	ret()
}
