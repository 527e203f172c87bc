package lab

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/services/detector/internal/method"
)

// varyBalanceStudy reads its quantities from the results of the method that it names.
type varyBalanceStudy string

func varyBalanceExperiments(rows []Row, name string) []Experiment {
	s := varyBalanceStudy(name)
	count := len(s.rewrites(rows[0]))
	header := func(first string) [][]string { return [][]string{{first, "human", "LLM", "plain", "base", "expanded"}} }

	byCount := header("rewrites")
	for k := 1; k <= count; k++ {
		byCount = append(byCount, s.measure(strconv.Itoa(k), rows, k))
	}
	all := []Experiment{{"VaryBalance: AUROC by the number of rewrites", byCount}}
	for _, field := range []string{"source", "generator", "domain"} {
		table := header(field)
		for _, p := range partsBy(rows, field) {
			table = append(table, s.measure(p.value, p.rows, count))
		}
		all = append(all, Experiment{"VaryBalance: AUROC by " + field, table})
	}
	return append(all, Experiment{"VaryBalance: MSD", s.distribution(rows)})
}

func (s varyBalanceStudy) rewrites(r Row) (logPerplexities []float64) {
	for {
		l, more := r.Results[string(s)].Quantities[fmt.Sprint("rewrite_log_perplexities_", len(logPerplexities)+1)]
		if !more {
			return logPerplexities
		}
		logPerplexities = append(logPerplexities, l)
	}
}

// measure gives the AUROC of each score, from the first k rewrites.
func (s varyBalanceStudy) measure(name string, rows []Row, k int) []string {
	auroc := func(score func(*detectorv1.VaryBalance) float64) float64 {
		return aurocOf(rows, func(r Row) float64 {
			return -score(method.VaryBalance(r.Results[string(s)].Quantities["log_perplexity"], s.rewrites(r)[:k]))
		})
	}
	cells := countedLine(name, rows, auroc((*detectorv1.VaryBalance).GetLogPerplexity),
		auroc((*detectorv1.VaryBalance).GetLogBaseScore), auroc((*detectorv1.VaryBalance).GetLogExpandedScore))
	if k < 2 {
		cells[len(cells)-1] = ""
	}
	return cells
}

func (s varyBalanceStudy) distribution(rows []Row) [][]string {
	scores := scoresBy(rows, func(r Row) float64 { return r.Results[string(s)].Quantities["msd"] })
	table := [][]string{{"label", "mean", "10%", "25%", "median", "75%", "90%"}}
	for i, sorted := range [][]float64{scores.Human, scores.LLM} {
		var figures []float64
		for _, share := range []float64{0.1, 0.25, 0.5, 0.75, 0.9} {
			figures = append(figures, stat.Quantile(share, stat.Empirical, sorted, nil))
		}
		table = append(table, line([]string{"human", "LLM"}[i], slices.Insert(figures, 0, stat.Mean(sorted, nil))...))
	}
	return table
}
