package method

import (
	"context"
	"math"
	"slices"

	"github.com/inktrace/inktrace/services/detector/internal/fit"
)

const dkFolds = 5

// Fit chooses alpha and beta, which the paper withholds, and then C, each by
// the log loss of five-fold cross-validation.
func (m *dk) Fit(ctx context.Context, samples []Sample) error {
	m.Alpha, m.Beta, m.C = 1, 10, 1
	examples, err := m.examples(samples)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(examples, func(e example) bool { return e.group%dkFolds != examples[0].group%dkFolds }) {
		return errOneClass
	}
	rows := make([][]float32, len(examples))
	for i, e := range examples {
		rows[i] = dkRow(m.features(e.material))
	}
	update := func() {
		for i, e := range examples {
			rows[i][0] = float32(m.textLogScore(e.material))
		}
	}

	for _, search := range []struct {
		parameter *float64
		values    []float64
	}{
		{&m.Alpha, []float64{1, 0, 0.25, 0.5, 2, 4}},
		{&m.Beta, []float64{10, 2, 100, 1000}},
		{&m.C, []float64{0.01, 0.1, 1, 10, 100}},
	} {
		best, least := *search.parameter, math.Inf(1)
		for _, *search.parameter = range search.values {
			update()
			if loss := m.crossValidate(examples, rows); loss < least {
				best, least = *search.parameter, loss
			}
		}
		*search.parameter = best
	}
	update()
	m.Regression = m.regress(examples, rows, dkFolds)
	return ctx.Err()
}

func (m *dk) crossValidate(examples []example, rows [][]float32) (total float64) {
	for fold := range uint32(dkFolds) {
		regression := m.regress(examples, rows, fold)
		for i, e := range examples {
			if e.group%dkFolds == fold {
				loss, _ := fit.LogLoss(regression.Logit(rows[i]), e.llm)
				total += loss
			}
		}
	}
	return total
}

// regress fits the examples outside one fold.
func (m *dk) regress(examples []example, rows [][]float32, heldOut uint32) fit.Logistic {
	var features [][]float32
	var llm []bool
	for i, e := range examples {
		if e.group%dkFolds != heldOut {
			features, llm = append(features, rows[i]), append(llm, e.llm)
		}
	}
	return fit.FitLogistic(features, llm, m.C)
}
