package bfloat16

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRoundTripKeepsEightBits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 40 {
		values, got := make([]float32, n), make([]float32, n)
		for i := range values {
			values[i] = float32(random.NormFloat64() * math.Exp(random.NormFloat64()*9))
		}
		Decode(got, Append(nil, values))
		for i, want := range values {
			if math.Abs(float64(got[i]/want-1)) > 1.0/256 {
				t.Fatalf("%v came back as %v", want, got[i])
			}
		}
	}
}

func TestTiesRoundToEven(t *testing.T) {
	if got := Append(nil, []float32{1 + 1.0/256, 1 + 3.0/256}); !slices.Equal(got, []byte{0x80, 0x3f, 0x82, 0x3f}) {
		t.Errorf("got % x", got)
	}
}
