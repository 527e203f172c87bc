package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/inktrace/inktrace/internal/bfloat16"
	"github.com/inktrace/inktrace/internal/kernel"
)

// Bag is rows of features that share one label.
type Bag struct {
	X        kernel.Matrix
	Positive bool
	Weight   float64
}

// Recipe says how a network is trained.
type Recipe struct {
	// Units is a multiple of kernel.Panel.
	Units, Steps, BagsPerStep int
	// Rate is AdamW's at its peak. It warms up, then falls to 0 along a line.
	Rate, Decay float64
	// Dropout is the share of features that are hidden from each bag.
	Dropout float64
}

// FitNetwork trains a network whose mean logit over a bag predicts the bag's
// label. It calls next for every bag, which it does not keep.
func FitNetwork(recipe Recipe, random *rand.Rand, next func() (Bag, error)) (Network, error) {
	scaler, err := sampleScaler(next)
	if err != nil {
		return Network{}, err
	}
	d := newDescent(scaler, recipe, random)
	for step := range recipe.Steps {
		d.inputs.Rows, d.errors.Rows = 0, 0
		for range recipe.BagsPerStep {
			bag, err := next()
			if err != nil {
				return Network{}, err
			}
			d.backpropagate(bag)
		}
		d.sumHiddenGradient()
		d.update(step)
	}
	bfloat16.Decode(d.Hidden, bfloat16.Append(nil, d.Hidden)) // as it will be once stored
	return d.Network, nil
}

func sampleScaler(next func() (Bag, error)) (Scaler, error) {
	const bags = 128
	var sample kernel.Matrix
	for range bags {
		bag, err := next()
		if err != nil {
			return Scaler{}, err
		}
		copy(addRows(&sample, bag.X.Rows, bag.X.Cols).Data, bag.X.Data)
	}
	return NewScaler(sample), nil
}

// addRows lengthens m, and returns the new rows.
func addRows(m *kernel.Matrix, rows, cols int) kernel.Matrix {
	used, size := m.Rows*cols, (m.Rows+rows)*cols
	if size > cap(m.Data) {
		m.Data = slices.Grow(m.Data[:used], size) // append's own growth would copy it many times over
	}
	m.Data = m.Data[:size]
	m.Rows, m.Cols, m.Stride = m.Rows+rows, cols, cols
	return m.RowRange(m.Rows-rows, m.Rows)
}

// descent is a network in training.
type descent struct {
	Network
	recipe Recipe
	random *rand.Rand

	hidden, hiddenBias, output, outputBias parameter
	// For every row of this step, its features and the loss's slope at each unit.
	inputs, errors kernel.Matrix
	dropped        Scaler
}

// parameter is values with their gradient and Adam's two moments.
type parameter struct{ values, gradient, mean, square []float32 }

func newParameter(n int, deviation float64, random *rand.Rand) parameter {
	p := parameter{make([]float32, n), make([]float32, n), make([]float32, n), make([]float32, n)}
	for i := range p.values {
		p.values[i] = float32(random.NormFloat64() * deviation)
	}
	return p
}

func newDescent(scaler Scaler, recipe Recipe, random *rand.Rand) *descent {
	features := len(scaler.Mean)
	d := &descent{
		recipe: recipe, random: random,
		hidden:     newParameter(features*recipe.Units, 0.5/math.Sqrt(float64(features)), random),
		hiddenBias: newParameter(recipe.Units, 0, random),
		output:     newParameter(recipe.Units, 1/math.Sqrt(float64(recipe.Units)), random),
		outputBias: newParameter(1, 0, random),
		dropped:    Scaler{Mean: scaler.Mean, Scale: make([]float32, features)},
	}
	d.Network = Network{Scaler: scaler, Hidden: d.hidden.values, HiddenBias: d.hiddenBias.values, Output: d.output.values}
	return d
}

func (d *descent) backpropagate(bag Bag) {
	for i, scale := range d.Scale {
		d.dropped.Scale[i] = scale / float32(1-d.recipe.Dropout)
		if d.random.Float64() < d.recipe.Dropout {
			d.dropped.Scale[i] = 0
		}
	}
	inputs, units := addRows(&d.inputs, bag.X.Rows, bag.X.Cols), addRows(&d.errors, bag.X.Rows, d.recipe.Units)
	d.dropped.applyTo(inputs, bag.X)
	_, slope := LogLoss(d.forward(units, inputs), bag.Positive)
	d.outputBias.gradient[0] += float32(bag.Weight * slope)

	rowSlope := float32(bag.Weight * slope / float64(bag.X.Rows))
	for r := range units.Rows {
		row := units.Row(r)
		for i, activation := range row {
			// 1 if the unit is active, and 0 if not. A branch would be mispredicted half the time.
			active := float32(min(int32(math.Float32bits(activation)), 1))
			d.output.gradient[i] += rowSlope * activation
			row[i] = rowSlope * d.Output[i] * active
			d.hiddenBias.gradient[i] += row[i]
		}
	}
}

// sumHiddenGradient does for the whole step, in one product, what would be slow for each bag.
func (d *descent) sumHiddenGradient() {
	units := d.recipe.Units
	kernel.MulTransposed(kernel.Matrix{Data: d.hidden.gradient, Rows: d.inputs.Cols, Cols: units, Stride: units}, d.inputs, d.errors)
}

func (d *descent) update(step int) {
	const warmUp = 0.05
	progress := (float64(step) + 0.5) / float64(d.recipe.Steps)
	rate := d.recipe.Rate * min(progress/warmUp, (1-progress)/(1-warmUp))
	d.hidden.adam(step, rate, d.recipe.Decay)
	for _, p := range []parameter{d.hiddenBias, d.output, d.outputBias} {
		p.adam(step, rate, 0)
	}
	d.OutputBias = d.outputBias.values[0]
}

// adam takes one step of AdamW (Loshchilov and Hutter, 2019), and clears the gradient.
func (p parameter) adam(step int, rate, decay float64) {
	const beta1, beta2, epsilon = 0.9, 0.99, 1e-8
	t := float64(step + 1)
	size, keep := float32(rate*math.Sqrt(1-math.Pow(beta2, t))/(1-math.Pow(beta1, t))), float32(1-rate*decay)
	for i, g := range p.gradient {
		p.mean[i] = beta1*p.mean[i] + (1-beta1)*g
		p.square[i] = beta2*p.square[i] + (1-beta2)*g*g
		p.values[i] = keep*p.values[i] - size*p.mean[i]/(float32(math.Sqrt(float64(p.square[i])))+epsilon)
	}
	clear(p.gradient)
}
