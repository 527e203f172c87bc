// Kernelgen writes the amd64 assembly of package kernel. Each kernel but the
// integer product is described once and emitted for both instruction sets. What a
// kernel must compute is defined by its twin in internal/kernel/plain.go.
package main

import . "github.com/mmcloughlin/avo/build"

func main() {
	ConstraintExpr("amd64")
	avx512.intTile()
	avx2.narrowTile()
	avx2.energies()
	for _, set := range []isa{avx512, avx2} {
		set.floatTile()
		set.rotate()
		set.round()
		set.dot()
		set.scale()
		set.max()
		set.exp()
		set.moments()
		set.swiglu()
		set.rope()
	}
	Generate()
}
