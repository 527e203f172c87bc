package fit

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/kernel"
)

func TestLogisticMatchesScikitLearn(t *testing.T) {
	golden := fixture.Golden[struct {
		X    [][]float32
		Y    []bool
		Fits []struct {
			C               float64
			Weights, Logits []float64
		}
	}]("logistic.json")
	for _, want := range golden.Fits {
		got := FitLogistic(golden.X, golden.Y, want.C)
		for i, weight := range want.Weights {
			if !(math.Abs(got.Weights[i]-weight) < 1e-3) {
				t.Errorf("C %v: weight %d is %v, want %v", want.C, i, got.Weights[i], weight)
			}
		}
		for i, logit := range want.Logits {
			if !(math.Abs(got.Logit(golden.X[i])-logit) < 5e-3) {
				t.Errorf("C %v: logit %d is %v, want %v", want.C, i, got.Logit(golden.X[i]), logit)
			}
		}
	}
}

// xorBag has rows whose two features agree in sign if it is positive. No linear model can tell.
func xorBag(random *rand.Rand) Bag {
	bag := Bag{X: kernel.NewMatrix(1+random.IntN(9), 3), Positive: random.IntN(2) == 0, Weight: 1}
	for r := range bag.X.Rows {
		a, b := random.NormFloat64(), random.NormFloat64()
		if a*b > 0 != bag.Positive {
			b = -b
		}
		copy(bag.X.Row(r), []float32{float32(50 + 10*a), float32(b / 100), 7})
	}
	return bag
}

func TestNetworkLearnsWhatNoLineCanAndSurvivesStorage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	trained := fixture.Must(FitNetwork(Recipe{Units: 64, Steps: 200, BagsPerStep: 16, Rate: 0.02}, random,
		func() (Bag, error) { return xorBag(random), nil }))
	var stored Network
	fixture.Check(json.Unmarshal(fixture.Must(json.Marshal(trained)), &stored))
	if !stored.Takes(3) || stored.Takes(4) || !slices.Equal(stored.Hidden, trained.Hidden) {
		t.Fatal("the network changed in storage")
	}
	wrong := 0
	for range 500 {
		if bag := xorBag(random); stored.MeanLogit(bag.X) > 0 != bag.Positive {
			wrong++
		}
	}
	if wrong > 10 {
		t.Errorf("%d of 500 bags are wrong", wrong)
	}
}

func TestBackpropagationMatchesFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	d := newDescent(Scaler{Mean: make([]float32, 3), Scale: []float32{1, 1, 1}}, Recipe{Units: 64}, random)
	bag := Bag{X: kernel.Matrix{Data: []float32{1, -2, 0.5, 0.3, 1, -1}, Rows: 2, Cols: 3, Stride: 3}, Positive: true, Weight: 1}
	d.backpropagate(bag)
	d.sumHiddenGradient()
	for name, p := range map[string]parameter{"hidden": d.hidden, "hidden bias": d.hiddenBias, "output": d.output} {
		for i, value := range p.values {
			const step = 1e-3
			lossAt := func(v float32) float64 {
				p.values[i] = v
				loss, _ := LogLoss(d.MeanLogit(bag.X), true)
				p.values[i] = value
				return loss
			}
			if want := (lossAt(value+step) - lossAt(value-step)) / (2 * step); math.Abs(want-float64(p.gradient[i])) > 2e-4 {
				t.Errorf("%s %d: got %v, want %v", name, i, p.gradient[i], want)
			}
		}
	}
}

// BenchmarkNetworkStep has fusion's shapes with the default model. bench/training.py gives scikit-learn the same.
func BenchmarkNetworkStep(b *testing.B) {
	const bagsPerStep, rows, features = 32, 52, 1744
	random := rand.New(rand.NewPCG(1, 2))
	x := kernel.NewMatrix(20*bagsPerStep*rows, features)
	for i := range x.Data {
		x.Data[i] = float32(random.NormFloat64())
	}
	b.ResetTimer()
	fixture.Must(FitNetwork(Recipe{Units: 128, Steps: b.N, BagsPerStep: bagsPerStep, Rate: 0.002, Dropout: 0.2}, random, func() (Bag, error) {
		from := rows * random.IntN(x.Rows/rows)
		return Bag{X: x.RowRange(from, from+rows), Positive: x.Row(from)[0] > 0, Weight: 1}, nil
	}))
}
