package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa is an instruction set, and the few operations that differ between sets.
type isa struct {
	name  string
	lanes int // 32-bit values in a vector
}

var (
	avx512 = isa{name: "AVX512", lanes: 16}
	avx2   = isa{name: "AVX2", lanes: 8}
)

func (s isa) bytes() int { return 4 * s.lanes }

func (s isa) function(name, signature string) {
	TEXT(name+s.name, NOSPLIT, signature)
	Pragma("noescape")
}

func ret() {
	VZEROUPPER()
	RET()
}

func (s isa) vector() reg.VecVirtual {
	if s == avx512 {
		return ZMM()
	}
	return YMM()
}

func (s isa) zero() reg.VecVirtual {
	// A load, unlike x^x, tells the register allocator that the old value is dead.
	return s.load(s.table(func(int) uint32 { return 0 }))
}

func (s isa) load(from Op) reg.VecVirtual {
	v := s.vector()
	VMOVUPS(from, v)
	return v
}

func (s isa) broadcast(from Mem) reg.VecVirtual {
	v := s.vector()
	VBROADCASTSS(from, v)
	return v
}

func (s isa) broadcastParam(name string) reg.VecVirtual {
	param, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return s.broadcast(param.Addr)
}

func base(slice string) reg.Register   { return Load(Param(slice).Base(), GP64()) }
func integer(name string) reg.Register { return Load(Param(name), GP64()) }

// tables holds the vectors already in the data section, by content.
var tables = map[string]Mem{}

func (s isa) table(lane func(i int) uint32) Mem {
	values := make([]uint32, s.lanes)
	for i := range values {
		values[i] = lane(i)
	}
	key := fmt.Sprint(values)
	if _, ok := tables[key]; !ok {
		tables[key] = GLOBL(fmt.Sprint("table", len(tables)), RODATA|NOPTR)
		for i, value := range values {
			DATA(4*i, U32(value))
		}
	}
	return tables[key]
}

// constant returns an operand for use inside a loop. AVX2 has too few
// registers to hold constants, so it reads them from memory.
func (s isa) constant(lane func(i int) uint32) Op {
	if s == avx512 {
		return s.load(s.table(lane))
	}
	return s.table(lane)
}

func (s isa) bits(value uint32) Op   { return s.constant(func(int) uint32 { return value }) }
func (s isa) float(value float32) Op { return s.bits(math.Float32bits(value)) }

// swap returns v with lane i moved to lane i^distance.
func (s isa) swap(v reg.VecVirtual, distance int) reg.VecVirtual {
	const neighbours, pairs = U8(0b10_11_00_01), U8(0b01_00_11_10)
	out := s.vector()
	switch {
	case distance == 1:
		VPERMILPS(neighbours, v, out)
	case distance == 2:
		VPERMILPS(pairs, v, out)
	case s == avx2:
		VPERM2F128(U8(1), v, v, out)
	case distance == 4:
		VSHUFF32X4(neighbours, v, v, out)
	default:
		VSHUFF32X4(pairs, v, v, out)
	}
	return out
}

// returnFolded combines the lanes of v into the function's result at index.
func (s isa) returnFolded(v reg.VecVirtual, combine func(...Op), index int) {
	for distance := s.lanes / 2; distance > 0; distance /= 2 {
		combine(s.swap(v, distance), v, v)
	}
	result, err := ReturnIndex(index).Resolve()
	if err != nil {
		panic(err)
	}
	VMOVSS(v.AsX(), result.Addr)
}

// each runs body over a non-empty slice parameter, step elements at a time.
// at addresses the current element of any float32 slice.
func each(slice string, step int, body func(at func(base reg.Register) Mem)) {
	n, i := Load(Param(slice).Len(), GP64()), GP64()
	XORQ(i, i)
	Label("loop")
	body(func(base reg.Register) Mem { return Mem{Base: base, Index: i, Scale: 4} })
	ADDQ(U8(step), i)
	CMPQ(i, n)
	JL(LabelRef("loop"))
}
