//go:build amd64

package kernel

import "golang.org/x/sys/cpu"

func accelerated() []set {
	var sets []set
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512VNNI {
		sets = append(sets, set{
			name:    "avx512-vnni",
			intTile: intTileAVX512, floatTile: floatTileAVX512, rotate: rotateAVX512, round: roundAVX512,
			dot: dotAVX512, scale: scaleAVX512, max: maxAVX512, exp: expAVX512,
			moments: momentsAVX512, swiglu: swigluAVX512, rope: ropeAVX512,
		})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, set{
			name: "avx2", energies: energiesAVX2,
			intTile: intTileAVX2, floatTile: floatTileAVX2, rotate: rotateAVX2, round: roundAVX2,
			dot: dotAVX2, scale: scaleAVX2, max: maxAVX2, exp: expAVX2,
			moments: momentsAVX2, swiglu: swigluAVX2, rope: ropeAVX2,
		})
	}
	return sets
}
