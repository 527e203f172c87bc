package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rotate is a fast Hadamard transform of each group of 64 values: butterflies
// between the lanes of a vector first, then between vectors.
func (s isa) rotate() {
	s.function("rotate", "func(dst, x, gain []float32) (peak float32)")
	dst, x, gain := base("dst"), base("x"), base("gain")
	peak, magnitudeMask := s.zero(), s.bits(0x7fffffff)
	signs := map[int]Op{}
	for distance := 1; distance < s.lanes; distance *= 2 {
		signs[distance] = s.constant(func(i int) uint32 {
			if i&distance != 0 {
				return math.Float32bits(-1)
			}
			return math.Float32bits(1)
		})
	}

	each("x", 64, func(at func(reg.Register) Mem) {
		group := make([]reg.VecVirtual, 64/s.lanes)
		for i := range group {
			v := s.load(at(x).Offset(i * s.bytes()))
			VMULPS(at(gain).Offset(i*s.bytes()), v, v)
			for distance := 1; distance < s.lanes; distance *= 2 {
				VFMADD132PS(signs[distance], s.swap(v, distance), v)
			}
			group[i] = v
		}
		for distance := 1; distance < len(group); distance *= 2 {
			for i := range group {
				if i&distance == 0 {
					low, high, sum := group[i], group[i+distance], s.vector()
					VADDPS(high, low, sum)
					VSUBPS(high, low, high)
					group[i] = sum
				}
			}
		}
		for i, v := range group {
			VMOVUPS(v, at(dst).Offset(i*s.bytes()))
			VANDPS(magnitudeMask, v, v)
			VMAXPS(v, peak, peak)
		}
	})
	s.returnFolded(peak, VMAXPS, 0)
	ret()
}

func (s isa) round() {
	s.function("round", "func(dst []uint8, x []float32, factor float32)")
	dst, x := base("dst"), base("x")
	factor, offset := s.broadcastParam("factor"), s.bits(128)
	each("x", s.lanes, func(at func(reg.Register) Mem) {
		v := s.vector()
		VMULPS(at(x), factor, v)
		VCVTPS2DQ(v, v)
		VPADDD(offset, v, v)
		if s == avx512 {
			VPMOVDB(v, Mem{Base: dst})
		} else {
			packed := s.swap(v, 4).AsX()
			VPACKUSDW(packed, v.AsX(), packed)
			VPACKUSWB(packed, packed, packed)
			VMOVQ(packed, Mem{Base: dst})
		}
		ADDQ(U8(s.lanes), dst)
	})
	ret()
}
