package tokenizer

import (
	"errors"
	"fmt"
	"slices"
)

// step is a normalizer, a pre-tokenizer or a post-processor of tokenizer.json.
type step struct {
	Type string `json:"type"`

	// Sequence.
	Normalizers   []*step `json:"normalizers"`
	PreTokenizers []*step `json:"pretokenizers"`
	Processors    []*step `json:"processors"`
	// Digits.
	IndividualDigits bool `json:"individual_digits"`
	// ByteLevel.
	AddPrefixSpace bool  `json:"add_prefix_space"`
	UseRegex       *bool `json:"use_regex"`
	// Split.
	Pattern  struct{ Regex string } `json:"pattern"`
	Behavior string                 `json:"behavior"`
	Invert   bool                   `json:"invert"`
	// TemplateProcessing.
	Single        []struct{ SpecialToken struct{ ID string } } `json:"single"`
	SpecialTokens map[string]struct{ IDs []uint32 }            `json:"special_tokens"`
}

// flatten lists the steps of nested sequences.
func (s *step) flatten() []*step {
	if s == nil {
		return nil
	}
	if s.Type != "Sequence" {
		return []*step{s}
	}
	var steps []*step
	for _, inner := range slices.Concat(s.Normalizers, s.PreTokenizers, s.Processors) {
		steps = append(steps, inner.flatten()...)
	}
	return steps
}

// gpt2Words is the pattern that ByteLevel splits by.
const gpt2Words = `'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`

// patterns expresses a pre-tokenizer as regular expressions whose matches stand apart.
func (s *step) patterns() ([]string, error) {
	steps := s.flatten()
	if len(steps) == 0 || steps[len(steps)-1].Type != "ByteLevel" {
		return nil, fmt.Errorf("a pre-tokenizer that does not end in ByteLevel is %w", errors.ErrUnsupported)
	}
	var patterns []string
	for _, s := range steps {
		switch {
		case s.Type == "Digits" && s.IndividualDigits:
			patterns = append(patterns, `\p{N}`)
		case s.Type == "Digits":
			patterns = append(patterns, `\p{N}+`)
		case s.Type == "Split" && s.Behavior == "Isolated" && s.Pattern.Regex != "" && !s.Invert:
			patterns = append(patterns, s.Pattern.Regex)
		case s.Type == "ByteLevel" && !s.AddPrefixSpace:
			if s.UseRegex == nil || *s.UseRegex {
				patterns = append(patterns, gpt2Words)
			}
		default:
			return nil, fmt.Errorf("this use of the pre-tokenizer %q is %w", s.Type, errors.ErrUnsupported)
		}
	}
	return patterns, nil
}

// prefix returns the token that a post-processor puts before a text, if any.
func (s *step) prefix() []uint32 {
	for _, s := range s.flatten() {
		if s.Type == "TemplateProcessing" && len(s.Single) > 0 {
			if ids := s.SpecialTokens[s.Single[0].SpecialToken.ID].IDs; len(ids) > 0 {
				return ids[:1]
			}
		}
	}
	return nil
}
