package calibration

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheRateHoldsAtEveryLength(t *testing.T) {
	for name, score := range map[string]func(random *rand.Rand, tokens int) float64{
		"short texts vary more": func(random *rand.Rand, tokens int) float64 {
			return random.NormFloat64() / math.Log2(float64(tokens/32*2))
		},
		"many ties": func(random *rand.Rand, _ int) float64 { return float64(random.IntN(30)) },
		"all tied":  func(*rand.Rand, int) float64 { return 1 },
	} {
		random := rand.New(rand.NewPCG(1, 2))
		human := func() Text {
			tokens := 32 << random.IntN(4)
			return Text{Language: "en", Tokens: tokens, Score: score(random, tokens)}
		}
		const trials, fresh = 20, 4000
		flagged := map[int]float64{}
		for range trials {
			var texts []Text
			for range 2000 {
				texts = append(texts, human())
			}
			c := New(texts, 0.01, nil)
			for range fresh {
				if text := human(); c.Find("en", text.Tokens).PValue(text.Score) <= 0.01 {
					flagged[text.Tokens] += 4.0 / trials / fresh
				}
			}
		}
		for tokens, rate := range flagged {
			if rate > 0.0125 {
				t.Errorf("%s: %.4f of texts with %d tokens are flagged", name, rate, tokens)
			}
		}
		if len(flagged) == 0 && name == "short texts vary more" {
			t.Errorf("%s: nothing is ever flagged", name)
		}
	}
}

func ramp(language string, count, tokens int, llm bool) (texts []Text) {
	for i := range count {
		texts = append(texts, Text{Language: language, Tokens: tokens, Score: float64(i), LLM: llm})
	}
	return texts
}

func TestPValuesCountTheTextItself(t *testing.T) {
	band := New(ramp("en", TextsFor(0.01), 100, false), 0.01, nil).Find("en", 5000)
	for score, want := range map[float64]float64{-1: 1, 0: 1, 97.5: 0.02, 98: 0.02, 98.5: 0.01} {
		if got := band.PValue(score); got != want {
			t.Errorf("the p-value of %v is %v, want %v", score, got, want)
		}
	}
}

func TestOnlyComparableTextsGetABand(t *testing.T) {
	c := New(append(ramp("en", 400, 300, false), append(ramp("en", 3, 40, false), ramp("fr", 18, 300, false)...)...), 0.01, nil)
	if !c.Valid() || c.Find("en", 256) == nil || c.Find("en", 255) != nil || c.Find("fr", 300) != nil {
		t.Errorf("got %v", c)
	}
}

func TestBandsAreLargeEnoughForTheRate(t *testing.T) {
	texts := append(ramp("en", 600, 40, false), ramp("en", 600, 300, false)...)
	if coarse, fine := New(texts, 0.001, nil)["en"], New(texts, 0.01, nil)["en"]; len(coarse) != 1 || len(fine) != 2 {
		t.Errorf("got %d and %d bands", len(coarse), len(fine))
	}
}

func TestHumanNeedsEvidenceFromLLMTexts(t *testing.T) {
	humans := ramp("en", 100, 100, false)
	if New(humans, 0.01, nil).Find("en", 100).IsHuman(-1000) {
		t.Error("a text was called human with no LLM text ever seen")
	}
	both := New(append(ramp("en", 200, 100, true), humans...), 0.01, nil)
	for _, c := range []Calibration{both, New(ramp("en", 100, 40, false), 0.01, both)} {
		if band := c.Find("en", 100); !band.IsHuman(8.9) || band.IsHuman(9) {
			t.Errorf("texts are human below %v, want 9", *band.HumanBelow)
		}
	}
}

func TestOneHopelessSourceDoesNotDecideWhatIsHuman(t *testing.T) {
	texts := ramp("en", 100, 100, false)
	for source, shift := range map[string]float64{"hopeless": -1000, "typical": 50, "easy": 1000} {
		for _, text := range ramp("en", 200, 100, true) {
			text.Source, text.Score = source, text.Score+shift
			texts = append(texts, text)
		}
	}
	if got := *New(texts, 0.01, nil).Find("en", 100).HumanBelow; got != 59 {
		t.Errorf("texts are human below %v, want 59", got)
	}
}

func TestTheThresholdIsWhereFlaggingBegins(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		band := Band{Human: make([]float64, 1+random.IntN(300))}
		for i := range band.Human {
			band.Human[i] = float64(random.IntN(50))
		}
		slices.Sort(band.Human)
		rate := random.Float64() / 5
		threshold := band.Threshold(rate)
		for score := -0.5; score < 51; score += 0.5 {
			if flagged := threshold != nil && score > *threshold; flagged != (band.PValue(score) <= rate) {
				t.Fatalf("at %v, the score %v has the p-value %v", rate, score, band.PValue(score))
			}
		}
	}
}
