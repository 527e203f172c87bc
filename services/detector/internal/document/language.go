package document

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/RadhiFadlillah/whatlanggo"
)

// findLanguage names the language, and sets aside passages in another script,
// for which its calibration does not hold.
func (d *Document) findLanguage() {
	const sampleBytes = 4000
	var spread strings.Builder
	for i := 0; i < len(d.Passages); i += 1 + len(d.Clean)/sampleBytes {
		spread.WriteString(d.text(d.Passages[i]))
	}
	sample := spread.String()
	latin := isLatin(sample)
	if !latin {
		// A few English terms have more letters than the Chinese sentence around them.
		sample = strings.Join(strings.FieldsFunc(sample, func(r rune) bool { return unicode.Is(unicode.Latin, r) }), "")
	}
	d.Language = cmp.Or(whatlanggo.DetectLang(sample).Iso6391(), "und")

	for i, p := range d.Passages {
		d.Passages[i].Prose = p.Prose && isLatin(d.text(p)) == latin
	}
}

// isLatin reports whether Latin letters make up most of the bytes of text's letters.
func isLatin(text string) bool {
	balance := 0
	for _, r := range text {
		if unicode.Is(unicode.Latin, r) {
			balance += utf8.RuneLen(r)
		} else if unicode.IsLetter(r) {
			balance -= utf8.RuneLen(r)
		}
	}
	return balance >= 0
}
