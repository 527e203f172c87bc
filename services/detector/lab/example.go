package lab

import (
	"cmp"
	"crypto/sha256"
	"slices"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
)

// Example is a labelled text.
type Example struct {
	// Name says where it came from, for messages.
	Name string
	Text string
	// LLM is set if an LLM wrote any of it.
	LLM bool
	// Spans, if there are any, say who wrote which part.
	Spans []Span
	// Fields are its other columns. "source" and "group" guide sampling and validation.
	Fields map[string]string
	// Rewrites are recorded ones, which take the place of the rewriter's.
	Rewrites []*detectorv1.Rewrite
	// PeerScores are other detectors' scores for it. Higher means LLM.
	PeerScores map[string]float64
}

// Span is a part of an example, in UTF-8 bytes.
type Span struct {
	Start, End int
	LLM        bool
}

func (e *Example) source() string { return e.Fields["source"] }

// group is shared by the examples that derive from one document.
func (e *Example) group() string { return cmp.Or(e.Fields["group"], e.Text) }

// Distinct leaves out each example whose "dup_of" field names another, which gets its rewrites if it has none.
func Distinct(examples []Example) []Example {
	examples, named := slices.Clone(examples), map[string]*Example{}
	for i, e := range examples {
		named[e.Name] = &examples[i]
	}
	for _, e := range examples {
		if original := named[e.Fields["dup_of"]]; original != nil && len(original.Rewrites) == 0 {
			original.Rewrites = e.Rewrites
		}
	}
	return slices.DeleteFunc(examples, func(e Example) bool { return named[e.Fields["dup_of"]] != nil })
}

// Sample returns at most n examples of each source and label, or all if n is 0.
// It keeps groups together, and a larger n only adds to the sample.
func Sample(examples []Example, n int) []Example {
	type stratum struct {
		source string
		llm    bool
	}
	type ranked struct {
		Example
		hash [sha256.Size]byte
		rank int
	}
	all := make([]ranked, len(examples))
	for i, e := range examples {
		all[i] = ranked{Example: e, hash: sha256.Sum256([]byte(e.group()))}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return slices.Compare(a.hash[:], b.hash[:]) })
	taken := map[stratum]int{}
	for i, e := range all {
		all[i].rank = taken[stratum{e.source(), e.LLM}]
		taken[stratum{e.source(), e.LLM}]++
	}
	// Sources take turns, so that an interrupted run has cached a smaller sample.
	slices.SortStableFunc(all, func(a, b ranked) int { return a.rank - b.rank })

	var sample []Example
	for _, e := range all {
		if n == 0 || e.rank < n {
			sample = append(sample, e.Example)
		}
	}
	return sample
}

func (e *Example) isLLMAt(offset int) bool {
	for _, span := range e.Spans {
		if offset >= span.Start && offset < span.End {
			return span.LLM
		}
	}
	return e.LLM && len(e.Spans) == 0
}
