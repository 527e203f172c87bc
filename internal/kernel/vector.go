package kernel

import "math"

// whole panics unless x is a positive number of whole vectors, since the
// assembly would run past its end.
func whole(x []float32) []float32 {
	if len(x) == 0 || len(x)%Lanes != 0 {
		panic("kernel: length is not a positive multiple of Lanes")
	}
	return x
}

// Dot returns the inner product of x and y, which may have any length.
func Dot(x, y []float32) (sum float32) {
	n := len(x) &^ (Lanes - 1)
	if n > 0 {
		sum = active.dot(x[:n], y[:n])
	}
	return sum + dotPlain(x[n:], y[n:])
}

// Scale multiplies x, which may have any length, by factor in place.
func Scale(x []float32, factor float32) {
	n := len(x) &^ (Lanes - 1)
	if n > 0 {
		active.scale(x[:n], factor)
	}
	scalePlain(x[n:], factor)
}

// SwiGLU replaces gate with silu(gate) * up.
func SwiGLU(gate, up []float32) { active.swiglu(whole(gate), up[:len(gate)]) }

// Rope turns each point (x[i], y[i]) by the angle of cos[i] and sin[i].
func Rope(x, y, cos, sin []float32) {
	active.rope(whole(x), y[:len(x)], cos[:len(x)], sin[:len(x)])
}

// Softmax replaces x[:n] with unnormalised probabilities and x[n:] with zeros,
// and returns the sum that normalises them.
func Softmax(x []float32, n int) float32 {
	used := padded(x, n)
	sum := active.exp(used, active.max(used))
	clear(x[n:])
	return sum
}

// padded extends x[:n] to whole vectors with values that have no probability.
func padded(x []float32, n int) []float32 {
	x = x[:RoundUp(n, Lanes)]
	for i := n; i < len(x); i++ {
		x[i] = -math.MaxFloat32
	}
	return whole(x)
}
