package document

import (
	"hash/crc32"
	"strings"
	"unicode"
)

// IsProse reports whether at least half of the document is prose.
func (d *Document) IsProse() bool {
	prose := 0
	for _, p := range d.Passages {
		if p.Prose {
			prose += p.End - p.Start
		}
	}
	return 2*prose >= len(d.Clean)
}

func (d *Document) markProse() {
	seen := newShingles(d.Clean)
	for i, p := range d.Passages {
		d.Passages[i].Prose = !seen.repeats(p.Start, p.End) && isWords(d.text(p))
	}
}

// isWords reports whether text is mostly letters, with few of the marks of code and tables.
func isWords(text string) bool {
	const leastLetters, mostSymbols = 0.55, 0.035
	var all, letters, symbols float64
	var previous rune
	for _, r := range text {
		switch {
		case r == ' ':
			all--
		case unicode.IsLetter(r) || unicode.IsMark(r):
			letters++
		case strings.ContainsRune(`{}[]<>=|\_^+`, r), r == '(' && previous >= 'a' && previous <= 'z':
			symbols++
		}
		all++
		previous = r
	}
	return letters >= leastLetters*all && symbols <= mostSymbols*all
}

// shingles is a Bloom filter of the runs of bytes that a text has had so far.
type shingles struct {
	text []byte
	bits []uint16
}

const shingleBytes = 24

func newShingles(text string) shingles { return shingles{[]byte(text), make([]uint16, len(text))} }

// repeats adds the shingles that end in [start, end), and reports whether most were already there.
func (s shingles) repeats(start, end int) bool {
	known := 0
	for i := max(start+1, shingleBytes); i <= end; i++ {
		hash := crc32.Checksum(s.text[i-shingleBytes:i], castagnoli)
		word, bit := &s.bits[int(hash>>4)%len(s.bits)], uint16(1)<<(hash&15)
		if *word&bit != 0 {
			known++
		}
		*word |= bit
	}
	return 4*known > 3*(end-start)
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)
