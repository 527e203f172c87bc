package lab

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/inktrace/inktrace/services/detector/internal/method"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
)

// A token's state reflects all the text before it. A network that has seen only
// texts by one author leans on that, and misses an LLM's paragraph in a human
// essay. So training adds splices, whose author may change at every part.
const (
	samplesPerSplice = 10
	partsPerSplice   = 3
)

// splice is a text made of parts of samples.
type splice struct {
	Example
	groups []uint32 // of those samples
}

// makeSplices joins samples that share a source, a language and a fold, so that
// a change of subject is no sign of a change of author.
func makeSplices(samples []scored[method.Sample], folds []int) (splices []splice) {
	type kind struct {
		source, language string
		fold             int
		llm              bool
	}
	kindOf := func(i int, llm bool) kind {
		return kind{samples[i].source(), samples[i].result.Language, folds[i], llm}
	}
	pools := map[kind][]method.Sample{}
	for i, s := range samples {
		if len(s.Spans) == 0 {
			pools[kindOf(i, s.LLM)] = append(pools[kindOf(i, s.LLM)], s.result)
		}
	}

	random := rand.New(rand.NewPCG(1, 2))
	for range len(samples) / samplesPerSplice {
		model := random.IntN(len(samples))
		if len(pools[kindOf(model, true)]) == 0 || len(pools[kindOf(model, false)]) == 0 {
			continue
		}
		var s splice
		for part := range partsPerSplice {
			// The usual case is a long human opening.
			llm, tokens := random.IntN(2) == 0, 60+random.IntN(60)
			if part == 0 {
				llm, tokens = random.IntN(5) == 0, 80+random.IntN(200)
			}
			pool := pools[kindOf(model, llm)]
			s.add(pool[random.IntN(len(pool))], tokens, llm, random)
		}
		if strings.TrimSpace(s.Text) != "" {
			splices = append(splices, s)
		}
	}
	return splices
}

// add appends whole passages of a sample, about the given number of tokens of them.
func (s *splice) add(from method.Sample, tokens int, llm bool, random *rand.Rand) {
	// A borrowed opening has another author, and the last passage may stop in mid-sentence.
	d, passages := from.Document, from.Answer.Passages
	passages = slices.DeleteFunc(slices.Clone(passages[:len(passages)-1]), func(p reading.Passage) bool {
		return from.Borrowed > minBorrowed && d.Passages[p.Index].Start < from.Borrowed
	})
	if len(passages) == 0 {
		return
	}
	chosen := random.IntN(len(passages))
	first, last := chosen, chosen
	for length := passages[chosen].Count; length < tokens && last-first+1 < len(passages); {
		if last+1 < len(passages) {
			last++
		} else {
			first--
		}
		length = passages[last].First + passages[last].Count - passages[first].First
	}

	start := len(s.Text)
	s.Text += strings.TrimSpace(d.Clean[d.Passages[passages[first].Index].Start:d.Passages[passages[last].Index].End]) + " "
	s.Spans, s.groups = append(s.Spans, Span{start, len(s.Text), llm}), append(s.groups, from.Group)
}

// minBorrowed is how many bytes two texts may share at their start by chance.
const minBorrowed = 10
