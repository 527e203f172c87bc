package normalize

import (
	"strings"

	"github.com/dlclark/regexp2/v2"
)

// rule replaces every match of a pattern.
type rule struct {
	pattern *regexp2.Regexp
	with    string
}

// unspaced are the characters of scripts that put no spaces between words.
const unspaced = `[\u3001-\u30ff\u3400-\u9fff]`

var (
	// No rule looks at where lines begin, so wrapping a text cannot change its result.
	markupRules = []rule{
		{compile(`(?:\\r)?\\n|<(?:br ?/?|/?p|newline)>`), " "},
		{compile("``|''|\\\\\""), `"`},
		// Emphasis, code, bullets, headings and horizontal rules.
		{compile("[`•◦▪●‣]+"), ""},
		{compile(`\*(?:(?<![\d)]\*)|(?![\d(]))`), ""},
		{compile(`(?<![\p{L}\p{N}_])_+|(?<!_)_+(?![\p{L}\p{N}_])`), ""},
		{compile(`(?<!\S)(?:#+|-{3,}|={3,})(?!\S)`), ""},
		{compile(`--+`), " - "},
		{compile(`\s{2,}|[^\S ]`), " "},
	}
	spacingRules = []rule{
		{compile(`^ | $`), ""},
		// List markers.
		{compile(`(?<=^|[.:!?。] )- `), ""},
		// Spaces that a word tokenizer or a line break left behind.
		{compile(` (?:(?=[,.;:!?%)\]]|n't\b|'(?:s|m|d|re|ve|ll)\b)|(?<=[(\[] )|(?<=\p{L}- )(?=\p{L}))`), ""},
		{compile(` (?:(?<=` + unspaced + ` )|(?=` + unspaced + `))`), ""},
		// A chat model's opening says how the text was copied, not how it was written.
		{compile(`^(?:(?:(?:Sure|Certainly|Of course|Okay|Absolutely)[,!.] )?[Hh]ere(?:'s| is| are) [^.:!?]{0,150}: )?(?:Title: )?`), ""},
	}
)

func compile(pattern string) *regexp2.Regexp { return regexp2.MustCompile(pattern) }

func matches(pattern *regexp2.Regexp, text string) [][]int {
	found, err := pattern.FindAllStringIndex(text, -1)
	if err != nil {
		panic(err) // only a timeout or deep backtracking fails, and these patterns have neither
	}
	return found
}

// removeLayout leaves one line of plain text.
func (t *Text) removeLayout() {
	t.apply(markupRules)
	t.tightenQuotes()
	t.apply(spacingRules)
}

func (t *Text) apply(rules []rule) {
	for _, r := range rules {
		e := editor{text: t}
		for _, match := range matches(r.pattern, t.Clean) {
			if match[0] < match[1] {
				e.replace(match[0], match[1], r.with)
			}
		}
		e.commit()
	}
}

// tightenQuotes joins a quotation mark that stands alone to the words that it encloses.
func (t *Text) tightenQuotes() {
	e := editor{text: t}
	defer e.commit()
	text, open := t.Clean, false
	for i := range len(text) {
		if text[i] != '"' {
			continue
		}
		before, after := i == 0 || text[i-1] == ' ', i+1 == len(text) || strings.IndexByte(" ,.;:!?", text[i+1]) >= 0
		switch {
		case !before || !after:
			open = before
		case open:
			if open = false; e.done < i {
				e.replace(i-1, i, "")
			}
		default:
			if open = true; strings.HasPrefix(text[i+1:], " ") {
				e.replace(i+1, i+2, "")
			}
		}
	}
}
