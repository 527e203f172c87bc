package method

import (
	"context"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
)

// formula is a method with nothing to train.
type formula struct {
	summary
	apply func(material) Result
}

func formulaOf(apply func(material) Result) func(Kind, *scorerv1.Model) Method {
	return func(kind Kind, model *scorerv1.Model) Method { return &formula{summary{kind, model}, apply} }
}

func (*formula) Fit(context.Context, []Sample) error { return nil }
func (*formula) Whole() bool                         { return true }
func (f *formula) Start(subject Subject) Tally       { return f.start(subject, f.apply) }
