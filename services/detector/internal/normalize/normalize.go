// Package normalize removes from a text what says nothing about its author:
// layout, markup, typography, and the disguises that are used to evade detectors.
// The shipped weights depend on its exact output.
package normalize

import (
	"strings"
)

// Text is a normalised text.
type Text struct {
	Clean     string
	Tampering Tampering
	origins   []int32 // for each byte of Clean, where its character began in the original
}

// Tampering counts what was undone.
type Tampering struct {
	Lookalikes, Invisible, OddSpaces int
}

// New normalises raw, which must be valid UTF-8.
func New(raw string) Text {
	t := Text{Clean: raw, origins: make([]int32, len(raw))}
	for i := range t.origins {
		t.origins[i] = int32(i)
	}
	t.simplifyCharacters()
	t.countOddSpaces()
	t.foldCompatible()
	t.unmaskLetters()
	t.removeLayout()
	return t
}

// Origin returns the offset in the original of the character that starts at offset in Clean.
func (t *Text) Origin(offset int) int { return int(t.origins[offset]) }

// editor rewrites a text from left to right, and keeps track of origins.
type editor struct {
	text    *Text
	out     strings.Builder
	origins []int32
	done    int // how much of text has gone to out
}

// replace puts with in the place of bytes [from, to).
func (e *editor) replace(from, to int, with string) {
	if e.origins == nil {
		e.out.Grow(len(e.text.Clean))
		e.origins = make([]int32, 0, len(e.text.Clean))
	}
	e.out.WriteString(e.text.Clean[e.done:from])
	e.origins = append(e.origins, e.text.origins[e.done:from]...)
	e.out.WriteString(with)
	for range len(with) {
		e.origins = append(e.origins, e.text.origins[from])
	}
	e.done = to
}

// commit applies the replacements, and does nothing if there were none.
func (e *editor) commit() {
	if e.origins != nil {
		e.replace(len(e.text.Clean), len(e.text.Clean), "")
		e.text.Clean, e.text.origins = e.out.String(), e.origins
	}
}
