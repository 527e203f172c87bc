package formats

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// line is one of a printed page.
type line struct {
	text string
	// y is the height of its baseline, in points.
	y float64
	// hyphen is set if it ends in one, which is not part of text.
	hyphen bool
}

// layOut turns pages back into the text that was printed on them.
func layOut(pages [][]line) (string, error) {
	const leastLetters = 20 // a scanner may stamp a few words on each page
	lines, letters, empty := slices.Concat(withoutFurniture(pages)...), 0, 0
	for _, l := range lines {
		letters += len(strings.Join(strings.FieldsFunc(l.text, func(r rune) bool { return !unicode.IsLetter(r) }), ""))
	}
	for _, page := range pages {
		if len(page) == 0 {
			empty++
		}
	}
	if letters == 0 || letters < leastLetters*(len(pages)-1) || 2*empty > len(pages) {
		return "", errors.New("most of its pages have no text, as in a scan; run OCR on it")
	}

	var text strings.Builder
	spacing, words := usualSpacing(lines), newSpelling(lines)
	for i, l := range lines {
		text.WriteString(strings.TrimSpace(l.text))
		switch {
		case i+1 == len(lines):
		case l.hyphen && words.isCompound(l, lines[i+1]):
			text.WriteString("-")
		case l.hyphen:
		case l.y-lines[i+1].y > 1.25*spacing:
			text.WriteString("\n\n")
		default:
			text.WriteString(" ")
		}
	}
	return text.String(), nil
}

func usualSpacing(lines []line) float64 {
	gaps := []float64{math.Inf(1)}
	for i := 1; i < len(lines); i++ {
		if gap := lines[i-1].y - lines[i].y; gap > 1 {
			gaps = append(gaps, gap)
		}
	}
	slices.Sort(gaps)
	return gaps[(len(gaps)-1)/3]
}

var (
	pageNumber = regexp.MustCompile(`(?i)^[\s\pP]*(?:page|p\.|seite|página)?\s*(?:\d{1,4}|[ivx]{1,6})(?:\s*(?:of|/)\s*\d+)?[\s\p{Pd}\])]*$`)
	digits     = regexp.MustCompile(`\d+`)
)

// withoutFurniture drops the lines at a page's top and bottom that are page
// numbers, or that stand at the same height on many pages, but for their numbers.
func withoutFurniture(pages [][]line) (kept [][]line) {
	const edgeLines = 3
	likeness := func(l line) string {
		return fmt.Sprint(math.Round(l.y), digits.ReplaceAllString(strings.TrimSpace(l.text), "#"))
	}
	edges, seen := make([][]line, len(pages)), map[string]int{}
	for i, page := range pages {
		if edges[i] = slices.SortedFunc(slices.Values(page), func(a, b line) int { return cmp.Compare(a.y, b.y) }); len(page) > 2*edgeLines {
			edges[i] = slices.Delete(edges[i], edgeLines, len(page)-edgeLines)
		}
		for _, l := range edges[i] {
			seen[likeness(l)]++
		}
	}
	// A book's headers differ between left and right, and from chapter to chapter.
	least := min(max(len(pages)/2, 2), 3)
	for i, page := range pages {
		kept = append(kept, slices.DeleteFunc(slices.Clone(page), func(l line) bool {
			at := slices.Index(edges[i], l)
			outermost := at == 0 || at == len(edges[i])-1
			return at >= 0 && (seen[likeness(l)] >= least || outermost && pageNumber.MatchString(l.text))
		}))
		// PDFium does not see that the last line of a page ends in a hyphen.
		if last := len(kept[i]) - 1; last >= 0 {
			if text, cut := strings.CutSuffix(strings.TrimSpace(kept[i][last].text), "-"); cut && !strings.HasSuffix(text, " ") {
				kept[i][last].text, kept[i][last].hyphen = text, true
			}
		}
	}
	return kept
}

// spelling tells a hyphen that belongs to its word from one that only broke it.
type spelling struct {
	words map[string]bool
	// hyphenates is set if the document is one that breaks words.
	hyphenates bool
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' })
}

func newSpelling(lines []line) spelling {
	s := spelling{words: map[string]bool{}}
	for i, l := range lines {
		words := wordsOf(l.text)
		for j, word := range words {
			if (j > 0 || i == 0 || !lines[i-1].hyphen) && (j < len(words)-1 || !l.hyphen) {
				s.words[word] = true
			}
		}
	}
	// Compounds alone end about one line in a hundred.
	hyphens, balance := 0, 0
	for i := 1; i < len(lines); i++ {
		if before, after := halves(lines[i-1], lines[i]); lines[i-1].hyphen {
			hyphens++
			if s.words[before+after] {
				balance++
			}
			if s.words[before+"-"+after] {
				balance--
			}
		}
	}
	s.hyphenates = balance > 0 || hyphens > 2 && 20*hyphens > len(lines)
	return s
}

func halves(first, second line) (before, after string) {
	if words := wordsOf(first.text); len(words) > 0 {
		before = words[len(words)-1]
	}
	return before, append(wordsOf(second.text), "")[0]
}

func (s spelling) isCompound(first, second line) bool {
	before, after := halves(first, second)
	if s.words[before+"-"+after] || s.words[before+after] {
		return s.words[before+"-"+after]
	}
	return !s.hyphenates || s.words[before] && s.words[after] && min(len(before), len(after)) > 3
}
