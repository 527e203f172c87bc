package lab

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
)

func TestExperimentsFindWhatWasPlanted(t *testing.T) {
	// Only the first feature tells the labels apart, and in the domain "odd" it does so the other way.
	random, e := rand.New(rand.NewPCG(1, 2)), Evaluation{}
	for i := range 800 {
		llm, domain := i%2 == 0, []string{"usual", "usual", "usual", "odd"}[i/2%4]
		dk := map[string]float64{}
		for _, name := range dkFeatures {
			dk[name] = random.NormFloat64()
		}
		if dk["rank_p75"] = -dk["rank_p50"]; llm == (domain == "usual") {
			dk["text_log_score"] += 8
		}
		// Perplexity says nothing, and only humans lose some to a rewrite.
		l0, drop := 3+random.Float64()/10, map[bool]float64{false: 1}[llm]
		vary := map[string]float64{"log_perplexity": l0, "rewrite_log_perplexities_1": l0, "rewrite_log_perplexities_2": l0 - drop, "msd": drop / 2}
		e.Rows = append(e.Rows, Row{
			Name: fmt.Sprint(i), LLM: llm, Fields: map[string]string{"domain": domain, "language": "en", "generator": map[bool]string{true: domain}[llm]},
			Results: map[string]Result{"dk": {Quantities: dk}, "varybalance": {Quantities: vary}},
		})
	}
	fixture.Check(e.Experiment())

	for _, want := range []struct {
		title, row, column string
		least, most        float64
	}{
		{"ablation", "TextLogScore", "F1", 0.72, 0.78}, {"ablation", "SeqProbScore + TokenRankScore", "AUROC", 0.4, 0.56},
		{"correlation", "rank_p50", "rank_p75", -1, -1}, {"coefficients", "text_log_score", "coefficient", 0.8, 1.3},
		{"across domains", "odd", "odd", 1, 1}, {"across domains", "usual", "odd", 0, 0},
		{"left out", "usual", "recall", 0, 0.05}, {"number of rewrites", "1", "base", 0.44, 0.56},
		{"number of rewrites", "2", "plain", 0.44, 0.56}, {"number of rewrites", "2", "expanded", 1, 1}, {"MSD", "human", "median", 0.5, 0.5},
	} {
		table := e.Experiments[slices.IndexFunc(e.Experiments, func(x Experiment) bool { return strings.Contains(x.Title, want.title) })].Rows
		row := table[slices.IndexFunc(table, func(row []string) bool { return row[0] == want.row })]
		if got := fixture.Must(strconv.ParseFloat(row[slices.Index(table[0], want.column)], 64)); got < want.least || got > want.most {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
