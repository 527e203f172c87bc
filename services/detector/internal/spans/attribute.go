package spans

import "slices"

const (
	// boundary is the mean logit at which a sentence counts for neither author.
	boundary = 0.25
	// mostPerToken limits how loudly one sentence can speak.
	mostPerToken = 4.0
	// switchCost is how much summed evidence it takes to change author.
	switchCost = 80.0
)

// Attribute says for each sentence of a flagged text whether an LLM wrote it.
// It finds the labels that agree best with the evidence, when every change of
// author has a cost (the Viterbi algorithm). At least one sentence is an LLM's.
func Attribute(sentences []Evidence) []bool {
	// lead is how far the best labels that end in an LLM are ahead of the best that end in a human.
	leads := make([]float64, len(sentences))
	var lead float64
	for i, s := range sentences {
		lead = clamp(lead, switchCost) + clamp(s.Mean()-boundary, mostPerToken)*float64(s.Tokens)
		leads[i] = lead
	}
	llm, next := make([]bool, len(sentences)), lead > 0
	for i, lead := range slices.Backward(leads) {
		next = lead > switchCost || next && lead >= -switchCost
		llm[i] = next
	}

	if !slices.Contains(llm, true) {
		strongest := Strongest(sentences)
		for i := strongest.From; i < strongest.To; i++ {
			llm[i] = true
		}
	}
	return llm
}

func clamp(value, limit float64) float64 { return min(max(value, -limit), limit) }
