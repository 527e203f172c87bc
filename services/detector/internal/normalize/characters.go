package normalize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// blanks show as a space, though Unicode counts them as letters or symbols.
	blanks       = "\u115f\u1160\u2800\u3164\uffa0"
	singleQuotes = "‘’‚‛‹›´ʼ′"
	// Unicode counts these Chinese brackets as quotation marks and these waves as dashes.
	unchanged = "「」『』〜〰"
	emDashes  = "—―⸺⸻"
)

// simplifyCharacters drops invisible characters, and makes quotes and dashes plain.
func (t *Text) simplifyCharacters() {
	e := editor{text: t}
	defer e.commit()
	var previous rune
	for i, r := range t.Clean {
		end := i + utf8.RuneLen(r)
		switch {
		case r >= ' ' && r <= '~' || unicode.IsSpace(r) || strings.ContainsRune(unchanged, r):
		case strings.ContainsRune(blanks, r):
			e.replace(i, end, "\u00a0")
		case isInvisible(r):
			e.replace(i, end, "")
			if i > 0 && !shapesScript(previous, r) {
				t.Tampering.Invisible++
			}
			continue
		case strings.ContainsRune(singleQuotes, r):
			e.replace(i, end, "'")
		case unicode.Is(unicode.Quotation_Mark, r):
			e.replace(i, end, `"`)
		case strings.ContainsRune(emDashes, r):
			e.replace(i, end, "--")
		case unicode.Is(unicode.Dash, r):
			e.replace(i, end, "-")
		}
		previous = r
	}
}

func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// shapesScript reports whether an invisible r has an honest use after previous:
// in emoji, and in scripts that join their letters or run from right to left.
func shapesScript(previous, r rune) bool {
	return previous > unicode.MaxASCII && !unicode.In(previous, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Han) &&
		unicode.In(r, unicode.Join_Control, unicode.Bidi_Control, unicode.Variation_Selector)
}

// oddSpace is a gap inside a sentence and a line that is not one plain space.
var oddSpace = compile(`(?<=[\p{L},])(?! [^\s])[\t\p{Zs}]+(?=\p{L})`)

func (t *Text) countOddSpaces() { t.Tampering.OddSpaces = len(matches(oddSpace, t.Clean)) }

// foldCompatible applies NFKC, which also turns styled and full-width letters into plain ones.
func (t *Text) foldCompatible() {
	e := editor{text: t}
	defer e.commit()
	for from := norm.NFKC.QuickSpanString(t.Clean); from < len(t.Clean); from += norm.NFKC.QuickSpanString(t.Clean[from:]) {
		to := from + norm.NFKC.NextBoundaryInString(t.Clean[from:], true)
		folded := norm.NFKC.String(t.Clean[from:to])
		// Below this lie ordinals such as ª, which disguise nothing.
		const firstStyled = '\u2100'
		if r, _ := utf8.DecodeRuneInString(t.Clean[from:]); r >= firstStyled && len(folded) == 1 && unicode.IsLetter(rune(folded[0])) {
			t.Tampering.Lookalikes++
		}
		e.replace(from, to, folded)
		from = to
	}
}
