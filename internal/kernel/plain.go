package kernel

import (
	"math"
	"slices"
)

var plain = set{
	name:    "go",
	intTile: intTilePlain, floatTile: floatTilePlain, rotate: rotatePlain, round: roundPlain,
	dot: dotPlain, scale: scalePlain, max: slices.Max[[]float32], exp: expPlain,
	moments: momentsPlain, swiglu: swigluPlain, rope: ropePlain,
}

// intTilePlain multiplies rows of k quantised inputs by one panel of weights.
// Only the assembly needs the unnamed arguments: the inputs' energies, and what to prefetch.
func intTilePlain(c []float32, cStride int, a []uint8, scales []float32, _ []uint32, rows int, panel []byte, k, _, _ int, add bool) {
	for r := range rows {
		var sums [Panel]int32
		for i := 0; i < k; i += 4 {
			inputs, weights := (*[4]uint8)(a[r*k+i:]), (*[4 * Panel]byte)(panel[i*Panel:])
			a0, a1, a2, a3 := signed(inputs[0]), signed(inputs[1]), signed(inputs[2]), signed(inputs[3])
			for j := range sums {
				sums[j] += a0*int32(int8(weights[4*j])) + a1*int32(int8(weights[4*j+1])) +
					a2*int32(int8(weights[4*j+2])) + a3*int32(int8(weights[4*j+3]))
			}
		}
		for j, sum := range sums {
			put(&c[r*cStride+j], dequantize(sum, scales[r], columnScale(panel, k, j)), add)
		}
	}
}

func signed(input uint8) int32 { return int32(input) - zeroPoint }

// dequantize converts each product so that no compiler fuses it with what
// follows: ranks rely on the same bits coming from every implementation.
func dequantize(sum int32, rowScale, columnScale float32) float32 {
	return float32(float32(float32(sum)*rowScale) * columnScale)
}

func put(dst *float32, value float32, add bool) {
	if add {
		value += *dst
	}
	*dst = value
}

func floatTilePlain(c []float32, cStride int, a []float32, aStride, aStep, rows int, b []float32, bStride, k int, add bool) {
	for r := range rows {
		var sums [Panel]float32
		for i := range k {
			input := a[r*aStride+i*aStep]
			for j, weight := range (*[Panel]float32)(b[i*bStride:]) {
				sums[j] += input * weight
			}
		}
		for j, sum := range sums {
			put(&c[r*cStride+j], sum, add)
		}
	}
}

// rotatePlain multiplies each group of 64 values of x*gain by a Hadamard
// matrix of ±1, and returns the largest magnitude of the result.
func rotatePlain(dst, x, gain []float32) (peak float32) {
	for i := range x {
		dst[i] = x[i] * gain[i]
	}
	for distance := 1; distance < Panel; distance *= 2 {
		for i := range x {
			if i&distance == 0 {
				dst[i], dst[i+distance] = dst[i]+dst[i+distance], dst[i]-dst[i+distance]
			}
		}
	}
	for _, v := range dst[:len(x)] {
		peak = max(peak, v, -v)
	}
	return peak
}

func roundPlain(dst []uint8, x []float32, factor float32) {
	for i, v := range x {
		dst[i] = uint8(int32(math.RoundToEven(float64(v*factor))) + zeroPoint)
	}
}

func dotPlain(x, y []float32) (sum float32) {
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

func scalePlain(x []float32, factor float32) {
	for i := range x {
		x[i] *= factor
	}
}

// expLimit keeps exponentials clear of overflow and of slow denormals.
const expLimit = 60

func clampedExp(x float32) float32 {
	return float32(math.Exp(float64(min(max(x, -expLimit), expLimit))))
}

func expPlain(x []float32, peak float32) (sum float32) {
	for i, v := range x {
		x[i] = clampedExp(v - peak)
		sum += x[i]
	}
	return sum
}

// momentsPlain sums e^d, d*e^d and d*d*e^d for d = x - peak, and counts the
// values above observed.
func momentsPlain(x []float32, peak, observed float32) (m0, m1, m2 float32, above int32) {
	for _, v := range x {
		if v > observed {
			above++
		}
		d := max(v-peak, -expLimit)
		e := clampedExp(d)
		m0, m1, m2 = m0+e, m1+d*e, m2+d*d*e
	}
	return m0, m1, m2, above
}

func swigluPlain(gate, up []float32) {
	for i, g := range gate {
		gate[i] = g * up[i] / (1 + clampedExp(-g))
	}
}

func ropePlain(x, y, cos, sin []float32) {
	for i := range x {
		x[i], y[i] = x[i]*cos[i]-y[i]*sin[i], y[i]*cos[i]+x[i]*sin[i]
	}
}
