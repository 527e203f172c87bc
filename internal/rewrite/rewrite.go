// Package rewrite says what counts as a rewrite of a text, whether it comes from
// the rewriter or from a caller.
package rewrite

import (
	"fmt"
	"strings"
	"unicode"

	rewriterv1 "github.com/inktrace/inktrace/gen/go/inktrace/rewriter/v1"
	"github.com/inktrace/inktrace/internal/wire"
)

// The numbers of rewrites of one text.
const (
	DefaultCount = 3
	MaxCount     = 16
)

// CheckCount returns an error if count is too many rewrites.
func CheckCount(count int) error {
	if count < 0 || count > MaxCount {
		return wire.Errorf(wire.InvalidField, "the number of rewrites must be from 1 to %d", MaxCount)
	}
	return nil
}

// Extract returns the rewrite in a chat model's reply, or else why there is none.
func Extract(original, reply string) (string, *rewriterv1.Failure) {
	text := removeChatter(original, removeThoughts(original, reply))
	was, is := count(original), count(text)
	// The slack is for short texts, which a few words can double.
	const slack, mostRatio = 40, 2.5
	switch {
	case is.letters == 0 || wire.CheckText(text) != nil:
		return "", failure(rewriterv1.FailureKind_FAILURE_KIND_EMPTY, "the reply holds no rewrite")
	case refusal.MatchString(text) && !apology.MatchString(original):
		return "", failure(rewriterv1.FailureKind_FAILURE_KIND_REFUSED, "the model refused the text")
	case is.script != was.script:
		return "", failure(rewriterv1.FailureKind_FAILURE_KIND_UNFAITHFUL, "the reply is in another script")
	case float64(max(is.characters, was.characters)) > mostRatio*float64(min(is.characters, was.characters))+slack:
		return "", failure(rewriterv1.FailureKind_FAILURE_KIND_UNFAITHFUL, "the reply has %d characters, and the text %d", is.characters, was.characters)
	}
	return text, nil
}

func failure(kind rewriterv1.FailureKind, format string, args ...any) *rewriterv1.Failure {
	return &rewriterv1.Failure{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Summary says in one phrase what went wrong.
func Summary(failures []*rewriterv1.Failure) string {
	var messages []string
	seen := map[rewriterv1.FailureKind]bool{}
	for _, f := range failures {
		if !seen[f.GetKind()] {
			messages, seen[f.GetKind()] = append(messages, f.GetMessage()), true
		}
	}
	return strings.Join(messages, "; ")
}

// scripts are those that are told apart. Japanese mixes the last three.
var scripts = [][]*unicode.RangeTable{
	{unicode.Latin}, {unicode.Cyrillic}, {unicode.Greek}, {unicode.Arabic}, {unicode.Hebrew}, {unicode.Devanagari},
	{unicode.Thai}, {unicode.Hangul}, {unicode.Han, unicode.Hiragana, unicode.Katakana},
}

type counts struct {
	characters, letters int
	script              int // the index of the one with the most bytes
}

func count(text string) (c counts) {
	bytes := make([]int, len(scripts)+1)
	for _, r := range text {
		if !unicode.IsSpace(r) {
			c.characters++
		}
		if !unicode.IsLetter(r) {
			continue
		}
		script := 0
		for script < len(scripts) && !unicode.In(r, scripts[script]...) {
			script++
		}
		c.letters++
		if bytes[script] += len(string(r)); bytes[script] > bytes[c.script] {
			c.script = script
		}
	}
	return c
}
