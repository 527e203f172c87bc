// Package bfloat16 converts between float32 values and their little-endian
// 16-bit form, in which models are stored and hidden states are sent.
package bfloat16

import (
	"encoding/binary"
	"math"
	"slices"
)

// Size is the number of bytes in a value.
const Size = 2

// Append adds values to dst, rounded to the nearest.
func Append(dst []byte, values []float32) []byte {
	dst = slices.Grow(dst, Size*len(values))
	for _, value := range values {
		bits := math.Float32bits(value)
		dst = binary.LittleEndian.AppendUint16(dst, uint16((bits+0x7fff+bits>>16&1)>>16))
	}
	return dst
}

// Decode fills dst from the start of src.
func Decode(dst []float32, src []byte) {
	// Four at a time is about three times as fast, and training does little else with its data.
	for len(dst) >= 4 {
		four := binary.LittleEndian.Uint64(src)
		dst[0] = math.Float32frombits(uint32(four) << 16)
		dst[1] = math.Float32frombits(uint32(four) &^ 0xffff)
		dst[2] = math.Float32frombits(uint32(four>>32) << 16)
		dst[3] = math.Float32frombits(uint32(four>>32) &^ 0xffff)
		dst, src = dst[4:], src[4*Size:]
	}
	for i := range dst {
		dst[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(src[Size*i:])) << 16)
	}
}
