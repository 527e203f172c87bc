// Package fit holds the classifiers that methods are built from, and trains them.
// Training is deterministic and uses one core.
package fit

import (
	"math"

	"github.com/inktrace/inktrace/internal/kernel"
)

// Scaler standardises features.
type Scaler struct {
	Mean []float32 `json:"mean"`
	// Scale is 1 over the population deviation, or 1 for a constant feature.
	Scale []float32 `json:"scale"`
}

// NewScaler measures the columns of x.
func NewScaler(x kernel.Matrix) Scaler {
	sums, squares := make([]float64, x.Cols), make([]float64, x.Cols)
	for r := range x.Rows {
		for i, value := range x.Row(r) {
			d := float64(value) - float64(x.Data[i]) // measured from the first row, for precision
			sums[i], squares[i] = sums[i]+d, squares[i]+d*d
		}
	}
	s := Scaler{Mean: make([]float32, x.Cols), Scale: make([]float32, x.Cols)}
	for i := range sums {
		mean := sums[i] / float64(x.Rows)
		s.Mean[i], s.Scale[i] = x.Data[i]+float32(mean), 1
		if variance := squares[i]/float64(x.Rows) - mean*mean; variance > 1e-20 {
			s.Scale[i] = float32(1 / math.Sqrt(variance))
		}
	}
	return s
}

// Apply standardises the rows of x in place.
func (s Scaler) Apply(x kernel.Matrix) { s.applyTo(x, x) }

func (s Scaler) applyTo(dst, x kernel.Matrix) {
	mean, scale := s.Mean[:x.Cols], s.Scale[:x.Cols]
	for r := range x.Rows {
		in, out := x.Row(r)[:len(mean)], dst.Row(r)[:len(mean)]
		for i, value := range in {
			out[i] = (value - mean[i]) * scale[i]
		}
	}
}

func (s Scaler) takes(features int) bool { return len(s.Mean) == features && len(s.Scale) == features }

// LogLoss returns the cross-entropy of a logit, and its derivative.
func LogLoss(logit float64, positive bool) (loss, slope float64) {
	sign := 1.0
	if positive {
		sign = -1
	}
	margin := sign * logit
	return max(margin, 0) + math.Log1p(math.Exp(-math.Abs(margin))), sign / (1 + math.Exp(-margin))
}
