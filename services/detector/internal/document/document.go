// Package document prepares a text for scoring: normalised, cut into passages,
// and with its language known.
package document

import (
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"

	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/internal/normalize"
)

// Document is a prepared text.
type Document struct {
	// Raw is the caller's text.
	Raw string
	// Clean is the text that is scored.
	Clean     string
	Tampering normalize.Tampering
	// Language is an ISO 639-1 code, or "und".
	Language string
	// Passages cover Clean.
	Passages []Passage
}

// Passage is a sentence, or a part of a very long one.
type Passage struct {
	// Start and End are offsets into Clean. The space before a passage is part
	// of it, as it is part of its first token.
	Start, End int
	// RawStart and RawEnd are offsets into Raw.
	RawStart, RawEnd int
	// Continues is set if the passage does not begin a sentence.
	Continues bool
	// Prose is false for numbers, code, repetition and another script than the document's.
	Prose bool
}

// maxPassage bounds, in bytes, how much must be held before it can be judged.
const maxPassage = 600

// New prepares raw.
func New(raw string) (*Document, error) {
	if err := wire.CheckText(raw); err != nil {
		return nil, err
	}
	text := normalize.New(raw)
	if text.Clean == "" {
		return nil, wire.Errorf(wire.EmptyText, "the text is empty, but for markup and invisible characters")
	}
	d := &Document{Raw: raw, Clean: text.Clean, Tampering: text.Tampering}
	for all := sentences.FromString(d.Clean); all.Next(); {
		for start := all.Start(); start < all.End(); start += passageLength(d.Clean[start:all.End()]) {
			d.addPassage(start, text.Origin(start), start > all.Start())
		}
	}
	d.markProse()
	d.findLanguage()
	return d, nil
}

// passageLength returns how much of the rest of a sentence makes its next passage.
func passageLength(rest string) int {
	if len(rest) <= maxPassage {
		return len(rest)
	}
	end := maxPassage / 2
	if space := strings.LastIndexByte(rest[:end], ' '); space > 0 {
		return space + 1
	}
	for !utf8.RuneStart(rest[end]) {
		end--
	}
	return end
}

// addPassage ends the last passage, and begins one that runs to the end of the text.
func (d *Document) addPassage(start, rawStart int, continues bool) {
	next := Passage{End: len(d.Clean), RawEnd: len(d.Raw), Continues: continues}
	if len(d.Passages) > 0 {
		last := &d.Passages[len(d.Passages)-1]
		if rawStart == last.RawStart {
			return // one character became several, and cannot be divided
		}
		next.Start, next.RawStart = len(strings.TrimSuffix(d.Clean[:start], " ")), rawStart
		last.End, last.RawEnd = next.Start, next.RawStart
	}
	d.Passages = append(d.Passages, next)
}

func (d *Document) text(p Passage) string { return d.Clean[p.Start:p.End] }

// Excerpt returns passages [from, to) as a document to be scored by itself. It has no Raw.
func (d *Document) Excerpt(from, to int) *Document {
	end := d.Passages[to-1].End
	excerpt := &Document{Clean: strings.TrimPrefix(d.Clean[d.Passages[from].Start:end], " "), Language: d.Language}
	shift := end - len(excerpt.Clean)
	for _, p := range d.Passages[from:to] {
		p.Start, p.End = max(p.Start-shift, 0), p.End-shift
		excerpt.Passages = append(excerpt.Passages, p)
	}
	return excerpt
}
