// Package calibration says what a score means, by comparing it with the scores
// of texts of known origin, in the same language and of similar length.
package calibration

import (
	"maps"
	"math"
	"slices"
	"sort"
)

// MinTokens is the fewest tokens that are ever judged.
const MinTokens = 32

const (
	// LeastTexts supports a rate of 5%. A language with fewer is not calibrated.
	LeastTexts = 19
	// bandTexts is how many human texts it takes to make a band of their own.
	bandTexts = 300
	// missRate is the share of a typical source's LLM texts that may be called human.
	missRate = 0.05
)

// Calibration holds each language's bands, shortest first.
type Calibration map[string][]Band

// Band serves texts from its MinTokens up to the next band's.
type Band struct {
	MinTokens int `json:"min_tokens"`
	// Human holds the scores of human texts, in rising order.
	Human []float64 `json:"human"`
	// HumanBelow is a score that few LLM texts fall under. It is nil if too few were seen.
	HumanBelow *float64 `json:"human_below"`
}

// Find returns the band for a text, or nil if it is too short or its language has none.
func (c Calibration) Find(language string, tokens int) *Band {
	for i, band := range slices.Backward(c[language]) {
		if tokens >= band.MinTokens {
			return &c[language][i]
		}
	}
	return nil
}

// PValue is the share of human texts that score at least as high, counting the text itself among them.
func (b *Band) PValue(score float64) float64 {
	lower, _ := slices.BinarySearch(b.Human, score)
	return float64(1+len(b.Human)-lower) / float64(1+len(b.Human))
}

// LowestRate is the lowest false-positive rate that the band can promise.
func (b *Band) LowestRate() float64 { return b.PValue(math.Inf(1)) }

// Threshold returns the score above which a text is flagged at rate, or nil if none is.
func (b *Band) Threshold(rate float64) *float64 {
	if rate < b.LowestRate() {
		return nil
	}
	at := sort.Search(len(b.Human), func(i int) bool { return b.PValue(math.Nextafter(b.Human[i], math.Inf(1))) <= rate })
	return &b.Human[at]
}

// Percentiles returns the human scores at 0, 1, ... 100 percent.
func (b *Band) Percentiles() []float64 {
	scores := make([]float64, 101)
	for i := range scores {
		scores[i] = b.Human[(i*(len(b.Human)-1)+50)/100]
	}
	return scores
}

// IsHuman reports whether score is low enough to call a text human.
func (b *Band) IsHuman(score float64) bool { return b.HumanBelow != nil && score < *b.HumanBelow }

// Valid reports whether c can be used.
func (c Calibration) Valid() bool {
	for _, bands := range c {
		least := MinTokens
		for _, band := range bands {
			if band.MinTokens < least || len(band.Human) == 0 || !slices.IsSorted(band.Human) {
				return false
			}
			least = band.MinTokens + 1
		}
	}
	return len(c) > 0
}

// Text is a scored text of known origin, which the weights were not fitted on.
type Text struct {
	Language string
	Tokens   int
	Score    float64
	LLM      bool
	// Source is the data set that it comes from, if that is known.
	Source string
}

// New calibrates each language that has enough human texts, with bands that
// support rate wherever the whole language does. Where there are too few LLM
// texts to say what is human, that comes from earlier, which may be nil.
func New(texts []Text, rate float64, earlier Calibration) Calibration {
	humans, llms := map[string][]Text{}, map[*Band][]Text{}
	for _, t := range texts {
		if !t.LLM && t.Tokens >= MinTokens {
			humans[t.Language] = append(humans[t.Language], t)
		}
	}
	maps.DeleteFunc(humans, func(_ string, texts []Text) bool { return len(texts) < LeastTexts })
	c := Calibration{}
	for language, texts := range humans {
		c[language] = divide(texts, max(bandTexts, TextsFor(rate)))
	}

	for _, t := range texts {
		if band := c.Find(t.Language, t.Tokens); band != nil && t.LLM {
			llms[band] = append(llms[band], t)
		}
	}
	for language, bands := range c {
		for i := range bands {
			bands[i].HumanBelow = humanBelow(llms[&bands[i]])
			if old := earlier[language]; bands[i].HumanBelow == nil && len(old) > 0 {
				bands[i].HumanBelow = earlier.Find(language, max(bands[i].MinTokens, old[0].MinTokens)).HumanBelow
			}
		}
	}
	return c
}

// humanBelow returns the score that missRate of LLM texts fall under in the
// median source, or nil if there are too few. Pooling them would let one source
// that cannot be detected at all stop half of all humans from being cleared.
func humanBelow(llms []Text) *float64 {
	var pooled, limits []float64
	bySource := map[string][]float64{}
	for _, t := range llms {
		pooled, bySource[t.Source] = append(pooled, t.Score), append(bySource[t.Source], t.Score)
	}
	addLimit := func(scores []float64) {
		if k := int(missRate * float64(len(scores)+1)); k > 0 {
			limits = append(limits, slices.Sorted(slices.Values(scores))[k-1])
		}
	}
	for _, scores := range bySource {
		addLimit(scores)
	}
	if len(limits) == 0 {
		addLimit(pooled)
	}
	if len(limits) == 0 {
		return nil
	}
	slices.Sort(limits)
	return new((limits[(len(limits)-1)/2] + limits[len(limits)/2]) / 2)
}

// TextsFor returns how many human texts it takes to promise a false-positive rate.
func TextsFor(rate float64) int { return int(math.Ceil(1/rate-1e-9)) - 1 }

// divide puts human texts into bands of at least size texts, that start at powers of two.
func divide(texts []Text, size int) []Band {
	slices.SortFunc(texts, func(a, b Text) int { return a.Tokens - b.Tokens })
	edge := func(i int) int { return 1 << int(math.Log2(float64(texts[i].Tokens))) }
	// A few short texts among long ones say little about texts as short as they.
	bands := []Band{{MinTokens: edge(len(texts) / 20)}}
	for i, t := range texts {
		if last := bands[len(bands)-1]; len(last.Human) >= size && len(texts)-i >= size && edge(i) > max(edge(i-1), last.MinTokens) {
			bands = append(bands, Band{MinTokens: edge(i)})
		}
		last := &bands[len(bands)-1]
		last.Human = append(last.Human, t.Score)
	}
	for _, band := range bands {
		slices.Sort(band.Human)
	}
	return bands
}
