package main

import (
	"fmt"
	"math"
	"strings"
)

// vector is a register of four 32-bit lanes.
type vector int

// operation is a vector instruction. Go's assembler lacks most of them, so they are encoded here.
type operation struct {
	name string
	code uint32
}

var (
	fadd, fsub, fmul, fdiv = operation{"fadd", 0x4e20d400}, operation{"fsub", 0x4ea0d400}, operation{"fmul", 0x6e20dc00}, operation{"fdiv", 0x6e20fc00}
	fmla, fmls             = operation{"fmla", 0x4e20cc00}, operation{"fmls", 0x4ea0cc00}
	fmax, fmin, fcmgt      = operation{"fmax", 0x4e20f400}, operation{"fmin", 0x4ea0f400}, operation{"fcmgt", 0x6ea0e400}
	faddp, fmaxp, addp     = operation{"faddp", 0x6e20d400}, operation{"fmaxp", 0x6e20f400}, operation{"addp", 0x4ea0bc00}
	add, sub, eor, orr     = operation{"add", 0x4ea08400}, operation{"sub", 0x6ea08400}, operation{"eor", 0x6e201c00}, operation{"orr", 0x4ea01c00}
	// These keep the even 16-bit or 8-bit parts of two vectors.
	evenHalves, evenBytes = operation{"uzp1.8h", 0x4e401800}, operation{"uzp1.16b", 0x4e001800}
	swapHalves            = operation{"ext.8", 0x6e004000}

	// These have one source.
	fabs, fneg, scvtf, fcvtns  = operation{"fabs", 0x4ea0f800}, operation{"fneg", 0x6ea0f800}, operation{"scvtf", 0x4e21d800}, operation{"fcvtns", 0x4e21a800}
	swapNeighbours, toExponent = operation{"rev64", 0x4ea00800}, operation{"shl.23", 0x4f375400}

	// These take one lane of their second source.
	sdotLane, fmlaLane = operation{"sdot", 0x4f80e000}, operation{"fmla", 0x4f801000}
)

func (o operation) do(dst vector, sources ...vector) {
	code, names := o.code|uint32(dst), []string{fmt.Sprint("v", dst)}
	for i, source := range sources {
		code, names = code|uint32(source)<<(5+11*i), append(names, fmt.Sprint("v", source))
	}
	emit("WORD $0x%08x // %s %s", code, o.name, strings.Join(names, ", "))
}

func (o operation) lane(i int) operation {
	return operation{fmt.Sprintf("%s[%d]", o.name, i), o.code | uint32(i&1)<<21 | uint32(i>>1)<<11}
}

func move(dst, source vector) { orr.do(dst, source, source) }

func zero(vectors ...vector) {
	for _, v := range vectors {
		eor.do(v, v, v)
	}
}

func load(v vector, from register, offset int) { emit("FMOVQ %d(%v), F%d", offset, from, v) }
func store(v vector, to register, offset int)  { emit("FMOVQ F%d, %d(%v)", v, offset, to) }

// loadNext and storeNext move the address on.
func loadNext(v vector, from register) { emit("FMOVQ.P 16(%v), F%d", from, v) }
func storeNext(v vector, to register)  { emit("FMOVQ.P F%d, 16(%v)", v, to) }

func bits(v vector, value uint32) {
	emit("MOVD $0x%x, %v", value, scratch)
	emit("VDUP %v, V%d.S4", scratch, v)
}

func constant(v vector, value float32) { bits(v, math.Float32bits(value)) }
