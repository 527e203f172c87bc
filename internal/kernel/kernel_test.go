package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func withEachSet(t *testing.T, test func(*testing.T, *rand.Rand)) {
	defer func() { active = available[0] }()
	for _, active = range available {
		t.Run(active.name, func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

func normal(random *rand.Rand, rows, cols int, deviation float64) Matrix {
	m := NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32(random.NormFloat64() * deviation)
	}
	return m
}

func near(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s[%d] = %v, want %v", what, i, got[i], want[i])
		}
	}
}

func packed(w Matrix) Weights {
	weights := Weights{Data: make([]byte, WeightsSize(w.Cols, w.Rows)), In: w.Cols, Out: w.Rows}
	weights.Pack(w, slices.Repeat([]float32{1}, w.Cols))
	return weights
}

func TestVectorKernelsMatchPlainGo(t *testing.T) {
	kernels := map[string]func(s set, x, y, u, v []float32) []float32{
		"dot":    func(s set, x, y, _, _ []float32) []float32 { return []float32{s.dot(x, y) / 1e3} },
		"max":    func(s set, x, _, _, _ []float32) []float32 { return []float32{s.max(x)} },
		"scale":  func(s set, x, _, _, _ []float32) []float32 { s.scale(x, -0.3); return x },
		"exp":    func(s set, x, _, _, _ []float32) []float32 { return append(x, s.exp(x, slices.Max(x))) },
		"swiglu": func(s set, x, y, _, _ []float32) []float32 { s.swiglu(x, y); return x },
		"rope":   func(s set, x, y, u, v []float32) []float32 { s.rope(x, y, u, v); return append(x, y...) },
		"rotate": func(s set, x, y, u, _ []float32) []float32 { return append(y, s.rotate(y, x, u)) },
		"moments": func(s set, x, _, _, _ []float32) []float32 {
			m0, m1, m2, above := s.moments(x, slices.Max(x), x[3])
			return []float32{m0, m1, m2, float32(above)}
		},
		"round": func(s set, x, _, _, _ []float32) []float32 {
			dst := make([]uint8, len(x))
			s.round(dst, x, 127/max(slices.Max(x), -slices.Min(x)))
			for i := range x {
				x[i] = float32(dst[i])
			}
			return x
		},
	}
	for _, s := range accelerated() {
		for name, kernel := range kernels {
			for seed := range uint64(40) {
				run := func(s set) []float32 {
					random := rand.New(rand.NewPCG(seed, 0))
					n := Panel * (1 + random.IntN(5))
					wide, narrow := normal(random, 2, n, float64(1+seed)), normal(random, 2, n, 0.3)
					return kernel(s, wide.Row(0), wide.Row(1), narrow.Row(0), narrow.Row(1))
				}
				near(t, s.name+" "+name, run(s), run(plain), 3e-5)
			}
		}
	}
}

func TestQuantizedProduct(t *testing.T) {
	withEachSet(t, func(t *testing.T, random *rand.Rand) {
		for rows := 1; rows <= 2*narrowRows+1; rows++ {
			in, out := Panel*(1+random.IntN(4)), Panel*(1+random.IntN(3))
			x, w, gain := normal(random, rows, in, 1), normal(random, out, in, 0.05), normal(random, 1, in, 1).Data
			weights := packed(w)
			var q Quantized
			q.Set(x, gain)

			guarded := normal(random, rows+1, out+Panel, 1)
			want := slices.Clone(guarded.Data)
			weights.MulAdd(guarded.RowRange(0, rows).ColRange(0, out), &q)
			product := NewMatrix(rows, out)
			weights.Mul(product, &q)

			for r := range rows {
				for j := range out {
					var exact float32
					for i := range in {
						exact += x.Row(r)[i] * gain[i] * w.Row(j)[i]
					}
					near(t, "product", product.Row(r)[j:], []float32{exact}, 0.04)
					near(t, "At", product.Row(r)[j:], []float32{weights.At(&q, r, j)}, 0)
					want[r*guarded.Stride+j] += product.Row(r)[j]
				}
			}
			near(t, "sum and its surroundings", guarded.Data, want, 0)
		}
	})
}

func TestQuantizedProductDoesNotSaturate(t *testing.T) {
	withEachSet(t, func(t *testing.T, _ *rand.Rand) {
		// One value in each group rotates to 64 values of the largest magnitude.
		x := NewMatrix(Panel, 4*Panel)
		for r := range x.Rows {
			for i := r; i < x.Cols; i += Panel {
				x.Row(r)[i] = 1
			}
		}
		var q Quantized
		q.Set(x, slices.Repeat([]float32{-1}, x.Cols))
		product := NewMatrix(Panel, Panel)
		packed(x).Mul(product, &q)
		for r := range x.Rows {
			want := make([]float32, Panel)
			want[r] = -4
			near(t, "product", product.Row(r), want, 0.01)
		}
	})
}

func energiesPlain(dst []uint32, x []uint8) {
	for r := range dst {
		var sums [2]int32
		for i, value := range x[r*run:][:run] {
			sums[half(i)] += signed(value) * signed(value)
		}
		dst[r] = uint32(max(sums[0], sums[1]))
	}
}

// Rows that resemble each other give sums as large as their energies allow, on both sides of what fits in 16 bits.
func TestQuantizedProductIsExactAtEveryLoudness(t *testing.T) {
	withEachSet(t, func(t *testing.T, random *rand.Rand) {
		for trial := range 40 {
			x, shared := normal(random, Panel, 4*Panel, 0.01*float64(trial%5)), normal(random, 1, 4*Panel, 1).Data
			for i := range x.Data {
				if column := i % x.Cols; column%(1+trial) == 0 {
					x.Data[i] += shared[column] * float32(1-2*(i/x.Cols%2))
				}
			}
			var q Quantized
			q.Set(x, slices.Repeat([]float32{1}, x.Cols))
			weights, product := packed(x), NewMatrix(Panel, Panel)
			weights.Mul(product, &q)
			for i := range product.Data {
				near(t, "product", product.Data[i:], []float32{weights.At(&q, i/Panel, i%Panel)}, 0)
			}
			if want := make([]uint32, len(q.energies)); active.narrow() {
				if energiesPlain(want, q.values); !slices.Equal(q.energies, want) {
					t.Fatalf("energies are %v, want %v", q.energies, want)
				}
			}
		}
	})
}

func TestFloatProducts(t *testing.T) {
	withEachSet(t, func(t *testing.T, random *rand.Rand) {
		for rows := 1; rows <= 2*TileRows+1; rows++ {
			depth, cols := 1+random.IntN(3*depthStep), Panel*(1+random.IntN(2))
			a, b := normal(random, rows, depth, 1), normal(random, depth, cols, 1)
			transposed, want := NewMatrix(depth, rows), NewMatrix(rows, cols)
			for r := range rows {
				for k, value := range a.Row(r) {
					transposed.Row(k)[r] = value
					for j := range cols {
						want.Row(r)[j] += value * b.Row(k)[j]
					}
				}
			}
			got := normal(random, rows, cols, 1)
			Mul(got, a, b)
			near(t, "Mul", got.Data, want.Data, 1e-4)
			got = normal(random, rows, cols, 1)
			MulTransposed(got, transposed, b)
			near(t, "MulTransposed", got.Data, want.Data, 1e-4)
		}
	})
}

func TestLogitsMatchTheirDefinitions(t *testing.T) {
	withEachSet(t, func(t *testing.T, random *rand.Rand) {
		for trial := range 200 {
			logits := normal(random, 1, 2+random.IntN(900), float64(trial%20)).Data
			observed := logits[random.IntN(len(logits))]
			logits[0] = observed // a tie must not raise the rank

			var sum, entropy, squares float64
			rank := 1
			for _, logit := range logits {
				sum += math.Exp(float64(logit))
				if logit > observed {
					rank++
				}
			}
			for _, logit := range logits {
				logp := float64(logit) - math.Log(sum)
				entropy -= math.Exp(logp) * logp
				squares += math.Exp(logp) * logp * logp
			}

			reduction := NewLogits(observed)
			for chunk := range slices.Chunk(logits, 1+random.IntN(300)) {
				reduction.Add(slices.Concat(chunk, make([]float32, Lanes)), len(chunk))
			}
			logprob, gotRank, gotEntropy, variance := reduction.Statistics()
			near(t, "logprob, rank, entropy, variance", []float32{logprob, float32(gotRank), gotEntropy, variance},
				[]float32{observed - float32(math.Log(sum)), float32(rank), float32(entropy), float32(squares - entropy*entropy)}, 1e-4)
		}
	})
}

func BenchmarkQuantizedProduct(b *testing.B) {
	const rows, in, out = 96, 576, 1536
	random := rand.New(rand.NewPCG(1, 2))
	defer func() { active = available[0] }()
	for _, active = range available {
		b.Run(active.name, func(b *testing.B) {
			weights, product := packed(normal(random, out, in, 1)), NewMatrix(rows, out)
			var q Quantized
			q.Set(normal(random, rows, in, 1), normal(random, 1, in, 1).Data)
			for b.Loop() {
				weights.Mul(product, &q)
			}
			b.ReportMetric(2*rows*in*out*float64(b.N)/float64(b.Elapsed()), "Gop/s")
		})
	}
}
