package method

import (
	"context"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/services/detector/internal/fit"
)

// regression is a baseline that puts its features through a logistic regression.
type regression struct {
	Regression fit.Logistic `json:"regression"`

	summary
	names    []string
	features func(material) []float64
}

func regressionOn(names []string, features func(material) []float64) func(Kind, *scorerv1.Model) Method {
	return func(kind Kind, model *scorerv1.Model) Method {
		return &regression{summary: summary{kind, model}, names: names, features: features}
	}
}

func (r *regression) Whole() bool { return r.Regression.Takes(len(r.names)) }

func (r *regression) Fit(ctx context.Context, samples []Sample) error {
	examples, err := r.examples(samples)
	if err != nil {
		return err
	}
	rows, llm := make([][]float32, len(examples)), make([]bool, len(examples))
	for i, e := range examples {
		rows[i], llm[i] = fit.Row(r.features(e.material)...), e.llm
	}
	r.Regression = fit.FitLogistic(rows, llm, 1)
	return ctx.Err()
}

func (r *regression) Start(subject Subject) Tally {
	return r.start(subject, func(m material) Result {
		features := r.features(m)
		result := Result{Score: r.Regression.Logit(fit.Row(features...)), Statistics: map[string]float64{}}
		for i, name := range r.names {
			result.Statistics[name] = features[i]
		}
		return result
	})
}
