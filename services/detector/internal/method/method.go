// Package method turns what the scorer said about a text into a score.
package method

import (
	"context"
	"slices"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/services/detector/internal/document"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
	"github.com/inktrace/inktrace/services/detector/internal/rewrites"
	"github.com/inktrace/inktrace/services/detector/internal/spans"
)

// Method is a way to score texts with one model. Its JSON form is its trained weights.
type Method interface {
	// Needs says what to ask the scorer for.
	Needs(Subject) reading.Needs
	// Fit trains the method on samples that were read with its needs.
	Fit(ctx context.Context, samples []Sample) error
	// Whole reports whether the weights are complete and fit the model. A formula has none to lack.
	Whole() bool
	// Start begins to score a subject.
	Start(Subject) Tally
}

// Subject is a document to score.
type Subject struct {
	*document.Document
	// Rewrites is nil unless a method needs them.
	Rewrites *rewrites.Set
}

// Prepare makes a subject of a text, with rewrites to come if one of kinds needs them.
func Prepare(text string, kinds []Kind, source rewrites.Source) (s Subject, err error) {
	if s.Document, err = document.New(text); err == nil && RewritesFor(kinds) > 0 {
		s.Rewrites, err = rewrites.Plan(s.Document, source)
	}
	return s, err
}

// Tally takes in a document's passages in order. It gives its result once the rewrites have come too.
type Tally interface {
	Add(reading.Passage)
	Result() Result
}

// Result is what a method found.
type Result struct {
	// Score is higher for texts that are more like an LLM's.
	Score float64
	// Read is the number of tokens that the method read. 0 means all.
	Read int
	// Evidence has an entry for each of the document's passages, or is nil if the method gives no spans.
	Evidence []spans.Evidence

	// These are the papers' own quantities, each from its methods.
	Dk          *detectorv1.DkFeatures
	VaryBalance *detectorv1.VaryBalance
	Statistics  map[string]float64
}

// Sample is a subject to train on.
type Sample struct {
	Subject
	Answer *reading.Stored
	// LLM says, for each of the document's passages, whether an LLM wrote it.
	LLM []bool
	// Borrowed is how many bytes at the start of Document.Clean are copied from a human text.
	Borrowed int
	// Spliced is set for a text that was made from parts of others.
	Spliced bool
	// Group is equal for samples that must stay on one side of any split.
	Group uint32
}

// ByOneAuthor reports whether all of the sample has the same label.
func (s Sample) ByOneAuthor() bool { return !slices.Contains(s.LLM, !s.LLM[0]) }
