package fit

import (
	"slices"

	"gonum.org/v1/gonum/optimize"

	"github.com/inktrace/inktrace/internal/kernel"
)

// Logistic is a logistic regression on standardised features.
type Logistic struct {
	Scaler
	Weights []float64 `json:"weights"`
	Bias    float64   `json:"bias"`
}

// Row returns features as the classifiers take them.
func Row(features ...float64) []float32 {
	row := make([]float32, len(features))
	for i, value := range features {
		row[i] = float32(value)
	}
	return row
}

// Takes reports whether l is whole, and made for that many features.
func (l *Logistic) Takes(features int) bool { return l.takes(features) && len(l.Weights) == features }

// Logit returns the log odds of the positive class.
func (l *Logistic) Logit(features []float32) float64 {
	x := slices.Clone(features)
	l.Apply(kernel.Matrix{Data: x, Rows: 1, Cols: len(x)})
	return l.logit(x)
}

func (l *Logistic) logit(standardised []float32) float64 {
	sum := l.Bias
	for i, weight := range l.Weights {
		sum += weight * float64(standardised[i])
	}
	return sum
}

// FitLogistic minimises the log loss plus weight²/2c for each feature, as
// scikit-learn does, by at most 100 iterations of L-BFGS. It needs at least one row.
func FitLogistic(rows [][]float32, positive []bool, c float64) Logistic {
	n := len(rows[0])
	x := kernel.Matrix{Data: slices.Concat(rows...), Rows: len(rows), Cols: n, Stride: n}
	l := Logistic{Scaler: NewScaler(x)}
	l.Apply(x)

	// The parameters are the weights, then the bias.
	evaluate := func(gradient, parameters []float64) (total float64) {
		l.Weights, l.Bias, gradient[n] = parameters[:n], parameters[n], 0
		for i, weight := range l.Weights {
			total, gradient[i] = total+weight*weight/(2*c), weight/c
		}
		for r := range x.Rows {
			loss, slope := LogLoss(l.logit(x.Row(r)), positive[r])
			total, gradient[n] = total+loss, gradient[n]+slope
			for i, value := range x.Row(r) {
				gradient[i] += slope * float64(value)
			}
		}
		return total
	}
	problem := optimize.Problem{
		Func: func(parameters []float64) float64 { return evaluate(make([]float64, n+1), parameters) },
		Grad: func(gradient, parameters []float64) { evaluate(gradient, parameters) },
	}
	// The problem is convex, so the line search fails only at the limit of
	// precision, and the result is then the best point so far.
	settings := optimize.Settings{MajorIterations: 100, GradientThreshold: 1e-6 * float64(x.Rows)}
	result, _ := optimize.Minimize(problem, make([]float64, n+1), &settings, &optimize.LBFGS{})
	l.Weights, l.Bias = result.X[:n], result.X[n]
	return l
}
