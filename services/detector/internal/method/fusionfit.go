package method

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/inktrace/inktrace/internal/kernel"
	"github.com/inktrace/inktrace/services/detector/internal/fit"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
)

// The network sees each run once an epoch, as a crop of between these numbers of tokens.
const epochs, shortestCrop, longestCrop = 5, 24, 96

func recipe(runs int) fit.Recipe {
	const bagsPerStep, leastSteps = 32, 50
	return fit.Recipe{
		Units: 128, BagsPerStep: bagsPerStep, Steps: max(epochs*runs/bagsPerStep, leastSteps),
		Rate: 0.002, Decay: 0.1, Dropout: 0.2,
	}
}

var errOneClass = errors.New("it needs both human and LLM prose, from several groups, to learn from")

func (m *fusion) Fit(ctx context.Context, samples []Sample) (err error) {
	var runs []run
	for _, s := range samples {
		own := runsOf(s)
		runs = append(runs, own...)
		if len(own) > 1 || s.Spliced && len(own) > 0 {
			runs = append(runs, own[min(1, len(own)-1):]...) // what follows another author is rare and hard
		}
	}
	count := map[bool]float64{}
	for _, r := range runs {
		count[r.llm]++
	}
	if len(count) < 2 {
		return errOneClass
	}

	random := rand.New(rand.NewPCG(1, 2))
	var order []int
	var x kernel.Matrix
	var states []byte
	m.Network, err = fit.FitNetwork(recipe(len(runs)), random, func() (fit.Bag, error) {
		if len(order) == 0 {
			order = random.Perm(len(runs))
		}
		r := runs[order[0]]
		order = order[1:]
		tokens, err := r.crop(random, &states)
		if err != nil {
			return fit.Bag{}, err
		}
		m.features(&x, tokens)
		// The weights give the two labels equal totals.
		return fit.Bag{X: x, Positive: r.llm, Weight: float64(len(runs)) / 2 / count[r.llm]}, ctx.Err()
	})
	return err
}

// run is scored tokens [from, to) of a sample, all by one author.
type run struct {
	answer   *reading.Stored
	from, to int
	llm      bool
}

func runsOf(s Sample) (runs []run) {
	for _, p := range s.Answer.Passages {
		if s.Document.Passages[p.Index].End <= s.Borrowed {
			continue
		}
		if llm := s.LLM[p.Index]; len(runs) == 0 || runs[len(runs)-1].llm != llm {
			runs = append(runs, run{answer: s.Answer, from: p.First, llm: llm})
		}
		runs[len(runs)-1].to = p.First + p.Count
	}
	return slices.DeleteFunc(runs, func(r run) bool { return r.to-r.from < shortestCrop })
}

func (r run) crop(random *rand.Rand, states *[]byte) (reading.Tokens, error) {
	length := min(int(shortestCrop*math.Pow(float64(longestCrop)/shortestCrop, random.Float64())), r.to-r.from)
	from := r.from + random.IntN(r.to-r.from-length+1)
	return r.answer.Crop(from, from+length, states)
}
