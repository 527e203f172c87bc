package normalize

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
)

// unmaskLetters puts back the Latin letters that others were swapped in for.
//
// Real Russian and real Greek symbols must stay. So nothing is touched unless
// the text is mainly in Latin letters and some word mixes alphabets, and then
// only words that could be Latin from end to end.
func (t *Text) unmaskLetters() {
	twins := twins{}
	var latin, foreign int
	var previous rune
	mixed := false
	for _, r := range t.Clean {
		switch {
		case twins.of(r) != 0:
			mixed = mixed || isLowerASCII(previous)
		case unicode.Is(unicode.Latin, r):
			latin++
			mixed = mixed || isLowerASCII(r) && twins.of(previous) != 0
		case unicode.IsLetter(r):
			foreign++
		}
		previous = r
	}
	if !mixed || foreign > latin {
		return
	}

	e := editor{text: t}
	defer e.commit()
	for start, word := range words(t.Clean) {
		if !twins.couldBeLatin(word) {
			continue
		}
		for i, r := range word {
			if twin := twins.of(r); twin != 0 {
				e.replace(start+i, start+i+utf8.RuneLen(r), string(twin))
				t.Tampering.Lookalikes++
			}
		}
	}
}

func isLowerASCII(r rune) bool { return r >= 'a' && r <= 'z' }

// words yields each run of letters, with its offset.
func words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for i, r := range text + " " {
			if unicode.IsLetter(r) {
				continue
			}
			if i > start && !yield(start, text[start:i]) {
				return
			}
			start = i + utf8.RuneLen(r)
		}
	}
}

// twins remembers which ASCII letter each letter imitates, by Unicode's confusables data.
type twins map[rune]rune

// of returns the letter that r imitates, or 0.
func (known twins) of(r rune) rune {
	// Up to here, letters belong to real Latin alphabets, such as Turkish ı.
	const lastHonest = '\u024f'
	if r <= lastHonest {
		return 0
	}
	twin, ok := known[r]
	if !ok {
		twin = findTwin(r)
		known[r] = twin
	}
	return twin
}

func findTwin(r rune) rune {
	// Scripts without case, such as Arabic and Han, have no letter that would pass in a word.
	if !unicode.IsUpper(r) && !unicode.IsLower(r) {
		return 0
	}
	// The data folds I into l, and m into rn.
	switch skeleton := confusables.Skeleton(string(r)); {
	case skeleton == "l" && unicode.IsUpper(r):
		return 'I'
	case skeleton == "rn":
		return 'm'
	case len(skeleton) == 1 && unicode.IsLetter(rune(skeleton[0])):
		return rune(skeleton[0])
	}
	return 0
}

func (known twins) couldBeLatin(word string) bool {
	for _, r := range word {
		if known.of(r) == 0 && !unicode.Is(unicode.Latin, r) {
			return false
		}
	}
	return true
}
