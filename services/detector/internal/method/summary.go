package method

import (
	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
	"github.com/inktrace/inktrace/services/detector/internal/rewrites"
)

// openingTokens is how much of a text Dk reads. The baselines read as much, so
// that they compare with it, and no text is longer than their calibration's.
const openingTokens = 512

// material is what the published methods are functions of.
type material struct {
	// Scored is the text's opening, or the part of it that was rewritten. It has at least one token.
	rewrites.Scored
	rewrites []rewrites.Scored
}

// summary is the part of a method that gathers its material.
type summary struct {
	kind  Kind
	model *scorerv1.Model
}

func (s summary) Needs(subject Subject) reading.Needs {
	if s.kind.Rewrites > 0 {
		return reading.Needs{MaxBytes: uint32(len(subject.Rewrites.Original))}
	}
	return reading.Needs{MaxTokens: openingTokens, CrossEntropies: s.kind.Sibling}
}

func (s summary) start(subject Subject, finish func(material) Result) *summaryTally {
	t := &summaryTally{summary: s, subject: subject, finish: finish}
	if !s.model.GetAddsBos() {
		t.unscored = 1
	}
	return t
}

type summaryTally struct {
	summary
	subject  Subject
	finish   func(material) Result
	unscored int
	tokens   reading.Tokens
}

// Add keeps only what the method reads, since a shared pass may go further.
func (t *summaryTally) Add(p reading.Passage) {
	if t.kind.Rewrites == 0 {
		t.tokens.Append(p.Tokens, min(p.Count, openingTokens-t.unscored-t.tokens.Count))
	} else if t.subject.Passages[p.Index].End <= len(t.subject.Rewrites.Original) {
		t.tokens.Append(p.Tokens, p.Count)
	}
}

func (t *summaryTally) material() (m material, enough bool) {
	m.Tokens = t.tokens
	if t.kind.Rewrites > 0 {
		m.Text, m.rewrites = t.subject.Rewrites.Original, t.subject.Rewrites.Scored
	}
	return m, m.Count > 0 && len(m.rewrites) >= t.kind.Rewrites
}

func (t *summaryTally) Result() Result {
	m, enough := t.material()
	if !enough {
		return Result{} // the text is too short for a verdict
	}
	result := t.finish(m)
	result.Read = m.Count + t.unscored
	return result
}

// example is the material of a text by one author.
type example struct {
	material
	llm   bool
	group uint32
}

// examples returns those of the samples that a method without spans can learn from.
func (s summary) examples(samples []Sample) (all []example, err error) {
	classes := map[bool]bool{}
	for _, sample := range samples {
		if sample.Spliced || !sample.ByOneAuthor() {
			continue
		}
		tally := s.start(sample.Subject, nil)
		for _, p := range sample.Answer.Passages {
			tally.Add(p)
		}
		if m, enough := tally.material(); enough {
			all, classes[sample.LLM[0]] = append(all, example{m, sample.LLM[0], sample.Group}), true
		}
	}
	if len(classes) < 2 {
		return nil, errOneClass
	}
	return all, nil
}
