// Package spans finds, from the evidence of each sentence, which parts of a text an LLM wrote.
package spans

import (
	"iter"
	"math"
)

// Evidence is the sum of the logits of some tokens. Above 0 points to an LLM.
type Evidence struct {
	Tokens int
	Sum    float64
}

// Total adds up evidence.
func Total(all []Evidence) (total Evidence) {
	for _, e := range all {
		total = total.plus(e)
	}
	return total
}

func (e Evidence) plus(o Evidence) Evidence  { return Evidence{e.Tokens + o.Tokens, e.Sum + o.Sum} }
func (e Evidence) minus(o Evidence) Evidence { return Evidence{e.Tokens - o.Tokens, e.Sum - o.Sum} }

// Mean is the mean logit, or 0 if there are no tokens.
func (e Evidence) Mean() float64 { return e.Sum / float64(max(e.Tokens, 1)) }

// Window is the entries [From, To) of some evidence.
type Window struct {
	From, To int
	Score    float64
}

const (
	// shortestWindow is the fewest tokens that can flag a longer text by themselves.
	shortestWindow = 48
	// searchPenalty is what a window pays for each factor of e by which the
	// text is longer, since the best of more windows is higher by chance.
	searchPenalty = 0.55
	// contrast is how much a window gains from the rest of its text reading as
	// more human than most, and loses from the opposite. A polished writer scores
	// high throughout, and an inserted paragraph stands out.
	contrast = 0.4
	// typical is the mean logit of human text.
	typical = -1.5
)

// shrunk is the mean logit once some tokens of typical text are added. It makes
// short runs, whose means vary most, earn their scores.
func (e Evidence) shrunk(tokens int) float64 {
	return e.plus(Evidence{tokens, typical * float64(tokens)}).Mean()
}

// strength is how much a window of a text looks like an LLM's.
func strength(window, total Evidence) float64 {
	const windowShrink, restShrink = 30, 100
	return window.shrunk(windowShrink) - contrast*(total.minus(window).shrunk(restShrink)-typical)
}

func score(window, total Evidence) float64 {
	return strength(window, total) - searchPenalty*math.Log(float64(total.Tokens)/float64(window.Tokens))
}

// windows yields runs of two entries or more: from each entry, the shortest that
// reach each of several lengths.
func windows(all []Evidence) iter.Seq2[Window, Evidence] {
	return func(yield func(Window, Evidence) bool) {
		for size, total := shortestWindow, Total(all).Tokens; size < total; size *= 2 {
			var inside Evidence
			for from, to := 0, 0; from < len(all); from++ {
				for ; to < len(all) && (inside.Tokens < size || to < from+2); to++ {
					inside = inside.plus(all[to])
				}
				if inside.Tokens >= size && to >= from+2 && !yield(Window{From: from, To: to}, inside) {
					return
				}
				inside = inside.minus(all[from])
			}
		}
	}
}

// Strongest returns the window that looks most like an LLM's, or else the whole
// text. Its score is the text's. One number thus covers a text and any part of
// it, and one threshold bounds both kinds of false alarm.
func Strongest(all []Evidence) Window {
	total := Total(all)
	if total.Tokens == 0 {
		return Window{0, len(all), typical}
	}
	best := Window{0, len(all), score(total, total)}
	for w, inside := range windows(all) {
		if w.Score = score(inside, total); w.Score > best.Score {
			best = w
		}
	}
	return best
}

// Suspect returns the strongest window of a long text, and whether it is both
// small and strong enough to be worth reading again.
func Suspect(all []Evidence) (Window, bool) {
	// Few human texts of 500 tokens have a window of this strength.
	const longText, leastStrength = 512, 1.5
	total := Total(all)
	if total.Tokens <= longText {
		return Window{}, false
	}
	best := Strongest(all)
	inside := Total(all[best.From:best.To])
	return best, 4*inside.Tokens <= total.Tokens && strength(inside, total) > leastStrength
}
