package method

import (
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"github.com/clipperhouse/uax29/v2/words"
)

var raidarNames = []string{"overlap_1", "overlap_2", "overlap_3", "overlap_4", "edit_similarity"}

// raidarCharacters is how much of each text is compared, since edit distance is quadratic.
const raidarCharacters = 3000

// raidar is from Mao et al., 2024: an LLM changes less of an LLM's text. Each feature is a mean over the rewrites.
func raidar(m material) []float64 {
	features := make([]float64, len(raidarNames))
	text := firstCharacters(m.Text)
	own := wordsOf(string(text))
	for _, r := range m.rewrites {
		rewrite := firstCharacters(r.Text)
		other := wordsOf(string(rewrite))
		for n := 1; n <= 4; n++ {
			features[n-1] += overlap(own, other, n) / float64(len(m.rewrites))
		}
		distance := levenshtein.ComputeDistance(string(text), string(rewrite))
		features[4] += (1 - float64(distance)/float64(max(len(text), len(rewrite)))) / float64(len(m.rewrites))
	}
	return features
}

func firstCharacters(text string) []rune {
	characters := []rune(text[:min(len(text), 4*raidarCharacters)])
	return characters[:min(len(characters), raidarCharacters)]
}

// wordsOf follows Unicode's rules, by which each Chinese character is a word.
func wordsOf(text string) (all []string) {
	for found := words.FromString(strings.ToLower(text)); found.Next(); {
		if strings.ContainsFunc(found.Value(), func(r rune) bool { return unicode.In(r, unicode.L, unicode.N) }) {
			all = append(all, found.Value())
		}
	}
	return all
}

// overlap is the share of own's runs of n words that other has too.
func overlap(own, other []string, n int) (share float64) {
	known := map[string]bool{}
	for i := 0; i+n <= len(other); i++ {
		known[strings.Join(other[i:i+n], " ")] = true
	}
	for i := 0; i+n <= len(own); i++ {
		if known[strings.Join(own[i:i+n], " ")] {
			share += 1 / float64(len(own)-n+1)
		}
	}
	return share
}
