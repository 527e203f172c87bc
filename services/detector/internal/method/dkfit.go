package method

import (
	"context"
	"math"
	"slices"

	"github.com/inktrace/inktrace/services/detector/internal/fit"
)

// dkRow is one text that Dk is trained on.
type dkRow struct {
	tally    *dkTally
	features []float32
	llm      bool
	fold     uint32
}

const dkFolds = 5

// Fit chooses alpha and beta, which the paper withholds, and then C, each by
// the log loss of five-fold cross-validation.
func (m *dk) Fit(ctx context.Context, samples []Sample) error {
	m.Alpha, m.Beta, m.C = 1, 10, 1
	var rows []dkRow
	for _, s := range samples {
		if s.Spliced || slices.Contains(s.LLM, !s.LLM[0]) {
			continue // Dk knows only texts by one author
		}
		tally := &dkTally{dk: m}
		for _, p := range s.Answer.Passages {
			tally.Add(p)
		}
		rows = append(rows, dkRow{tally, tally.features().vector(), s.LLM[0], s.Group % dkFolds})
	}
	elsewhere := func(r dkRow) bool { return r.fold != rows[0].fold }
	if !slices.ContainsFunc(rows, func(r dkRow) bool { return r.llm != rows[0].llm }) || !slices.ContainsFunc(rows, elsewhere) {
		return errOneClass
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
			if loss := m.crossValidate(rows); loss < least {
				best, least = *search.parameter, loss
			}
		}
		*search.parameter = best
	}
	m.Regression = m.regress(rows, dkFolds)
	return ctx.Err()
}

func (m *dk) crossValidate(rows []dkRow) (total float64) {
	for fold := range uint32(dkFolds) {
		regression := m.regress(rows, fold)
		for _, row := range rows {
			if row.fold == fold {
				loss, _ := fit.LogLoss(regression.Logit(row.features), row.llm)
				total += loss
			}
		}
	}
	return total
}

// regress brings every row up to date with alpha and beta, and fits those outside one fold.
func (m *dk) regress(rows []dkRow, heldOut uint32) fit.Logistic {
	var features [][]float32
	var llm []bool
	for _, row := range rows {
		row.features[0] = float32(row.tally.textLogScore(m.Alpha, m.Beta))
		if row.fold != heldOut {
			features, llm = append(features, row.features), append(llm, row.llm)
		}
	}
	return fit.FitLogistic(features, llm, m.C)
}
