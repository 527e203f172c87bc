// Package tokenizer is Hugging Face's byte-level BPE, with byte offsets. It
// gives special tokens no meaning: a text that spells one is ordinary text.
package tokenizer

import (
	"maps"

	"github.com/dlclark/regexp2/v2"
	"golang.org/x/text/unicode/norm"
)

// Tokenizer turns texts into tokens. It is safe for concurrent use.
type Tokenizer struct {
	// Prefix is the beginning-of-text token, if the model takes one.
	Prefix []uint32
	// Size is one more than the largest id.
	Size int

	nfc       bool
	splitters []*regexp2.Regexp // each cuts the pieces that the one before left
	bytes     [256]int32        // each byte's token, or absent
	merges    map[pair]merge
	words     map[string]uint32 // words that skip merging, under ignore_merges
}

const absent = -1

// Tokens are a text's token ids, and the offsets of their first bytes.
type Tokens struct {
	IDs, Offsets []uint32
}

// Encode tokenizes text, which must be valid UTF-8.
func (t *Tokenizer) Encode(text string) (Tokens, error) {
	var origins []uint32
	if t.nfc && !norm.NFC.IsNormalString(text) {
		text, origins = compose(text)
	}
	e := encoder{Tokenizer: t}
	err := e.split(text, 0, t.splitters)
	for i := 0; origins != nil && i < len(e.tokens.Offsets); i++ {
		e.tokens.Offsets[i] = origins[e.tokens.Offsets[i]]
	}
	return e.tokens, err
}

// compose returns text in NFC, and for each of its bytes an offset within what it was made from.
func compose(text string) (composed string, origins []uint32) {
	var out []byte
	for start := 0; start < len(text); {
		end, from := start+norm.NFC.NextBoundaryInString(text[start:], true), len(out)
		out = append(out, norm.NFC.String(text[start:end])...)
		for i := range len(out) - from {
			origins = append(origins, uint32(min(start+i, end-1)))
		}
		start = end
	}
	return string(out), origins
}

// Equal reports whether both tokenizers have the same tokens and merges.
func (t *Tokenizer) Equal(other *Tokenizer) bool {
	return t.bytes == other.bytes && maps.Equal(t.merges, other.merges)
}

type encoder struct {
	*Tokenizer
	tokens Tokens

	// Memory for merging, kept from word to word.
	symbols    []symbol
	candidates candidates
}

// split cuts text before and after every match, and encodes the words that the last splitter leaves.
func (e *encoder) split(text string, offset int, splitters []*regexp2.Regexp) error {
	if text == "" {
		return nil
	}
	if len(splitters) == 0 {
		e.encodeWord(text, offset)
		return nil
	}
	matches, err := splitters[0].FindAllStringIndex(text, -1)
	if err != nil {
		return err
	}
	start := 0
	for _, match := range append(matches, []int{len(text)}) {
		for _, cut := range match {
			if err := e.split(text[start:cut], offset+start, splitters[1:]); err != nil {
				return err
			}
			start = cut
		}
	}
	return nil
}

func (e *encoder) emit(id uint32, offset int) {
	e.tokens.IDs, e.tokens.Offsets = append(e.tokens.IDs, id), append(e.tokens.Offsets, uint32(offset))
}
