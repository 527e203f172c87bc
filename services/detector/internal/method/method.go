// Package method turns what the scorer said about a text into a score.
package method

import (
	"context"
	"slices"
	"strings"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/internal/document"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
	"github.com/inktrace/inktrace/services/detector/internal/spans"
)

// Method is a way to score texts with one model. Its JSON form is its trained weights.
type Method interface {
	// Needs says what to ask the scorer for.
	Needs() reading.Needs
	// Fit trains the method on samples that were read with its needs.
	Fit(ctx context.Context, samples []Sample) error
	// Whole reports whether the weights are complete and fit the model.
	Whole() bool
	// Start begins to score a document.
	Start(*document.Document) Tally
}

// Tally takes in a document's passages in order, and then gives its result.
type Tally interface {
	Add(reading.Passage)
	Result() Result
}

// Result is what a method found.
type Result struct {
	// Score is higher for texts that are more like an LLM's.
	Score float64
	// Evidence has an entry for each of the document's passages, or is nil if the method gives no spans.
	Evidence []spans.Evidence
	// Dk is set by that method.
	Dk *DkFeatures
}

// Sample is a document to train on.
type Sample struct {
	Document *document.Document
	Answer   *reading.Stored
	// LLM says, for each of the document's passages, whether an LLM wrote it.
	LLM []bool
	// Borrowed is how many bytes at the start of Document.Clean are copied from a human text.
	Borrowed int
	// Spliced is set for a text that was made from parts of others.
	Spliced bool
	// Group is equal for samples that must stay on one side of any split.
	Group uint32
}

// Names lists the methods, the most accurate first.
var Names = []string{"fusion", "fast", "dk"}

var constructors = map[string]func(*scorerv1.Model) Method{"fusion": newFusion, "fast": newFast, "dk": newDk}

// CheckName returns an error unless there is a method of that name.
func CheckName(name string) error {
	if !slices.Contains(Names, name) {
		return wire.Errorf(wire.UnknownMethod, "there is no method %.40q; choose from %s", name, strings.Join(Names, ", "))
	}
	return nil
}

// New returns an untrained method. Its name must have been checked.
func New(name string, model *scorerv1.Model) Method { return constructors[name](model) }
