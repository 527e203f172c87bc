package spans

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// sentences returns n of about 25 tokens, whose logits scatter around mean.
func sentences(random *rand.Rand, n int, mean float64) (all []Evidence) {
	for range n {
		tokens := 10 + random.IntN(30)
		all = append(all, Evidence{Tokens: tokens, Sum: float64(tokens) * (mean + random.NormFloat64())})
	}
	return all
}

func TestAParagraphStandsOutOfTenPages(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		all := slices.Concat(sentences(random, 130, -3), sentences(random, 6, 8), sentences(random, 100, -3))
		if w := Strongest(all); w.From < 130 || w.To > 136 || w.Score < 2 {
			t.Fatalf("seed %d: got %+v", seed, w)
		}
		for i, llm := range Attribute(all) {
			if llm != (i >= 130 && i < 136) {
				t.Fatalf("seed %d: sentence %d has the wrong author", seed, i)
			}
		}
	}
}

func TestLongHumanTextsScoreNoHigherThanShortOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	highest := func(n int) float64 {
		var scores []float64
		for range 100 {
			scores = append(scores, Strongest(sentences(random, n, -2)).Score)
		}
		return slices.Max(scores)
	}
	if short, long := highest(8), highest(2000); long > short {
		t.Errorf("long texts reach %v, and short ones %v", long, short)
	}
}

func TestALoneSentenceIsNotAccused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	all := slices.Concat(sentences(random, 10, -3), []Evidence{{Tokens: 25, Sum: 25 * 15}}, sentences(random, 10, -3), sentences(random, 10, 6))
	if llm := Attribute(all); slices.Index(llm, true) != 21 {
		t.Errorf("got %v", llm)
	}
}

func TestAFlaggedTextAlwaysHasAnLLMSpan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := 1; n < 40; n++ {
		if all := sentences(random, n, -5); !slices.Contains(Attribute(all), true) || Strongest(all).Score < score(Total(all), Total(all)) {
			t.Errorf("%d sentences: got %v and %+v", n, Attribute(all), Strongest(all))
		}
	}
}

func TestOnlyASmallStrongPartOfALongTextIsSuspect(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, test := range []struct {
		human, llm int
		want       bool
	}{{100, 5, true}, {100, 0, false}, {8, 3, false}, {0, 100, false}} {
		if _, got := Suspect(slices.Concat(sentences(random, test.human, -2), sentences(random, test.llm, 4))); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}
