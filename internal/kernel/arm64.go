//go:build arm64

package kernel

import "golang.org/x/sys/cpu"

func accelerated() []set {
	if !cpu.ARM64.HasASIMDDP {
		return nil
	}
	return []set{{
		name:    "neon-dotprod",
		intTile: intTileNEON, floatTile: floatTileNEON, rotate: rotateNEON, round: roundNEON,
		dot: dotNEON, scale: scaleNEON, max: maxNEON, exp: expNEON,
		moments: momentsNEON, swiglu: swigluNEON, rope: ropeNEON,
	}}
}
