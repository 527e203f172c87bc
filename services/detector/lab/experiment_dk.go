package lab

import (
	"cmp"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/inktrace/inktrace/services/detector/internal/fit"
	"github.com/inktrace/inktrace/services/detector/internal/method"
	"github.com/inktrace/inktrace/services/detector/internal/metrics"
)

var dkGroups = []struct {
	name     string
	features []string
}{
	{"TextLogScore", []string{"text_log_score"}},
	{"SeqProbScore", []string{"seq_prob_score"}},
	{"TokenRankScore", []string{"rank_p25", "rank_p50", "rank_p75", "rank_skewness", "rank_volatility"}},
}

var dkFeatures = slices.Concat(dkGroups[0].features, dkGroups[1].features, dkGroups[2].features)

// classifier is a logistic regression on some of a method's quantities. The experiments fit it anew.
type classifier struct {
	method   string
	features []string
}

var wholeDk = classifier{"dk", dkFeatures}

func (c classifier) row(r Row) (row []float32) {
	for _, name := range c.features {
		row = append(row, float32(r.Results[c.method].Quantities[name]))
	}
	return row
}

func (c classifier) fit(rows []Row) fit.Logistic {
	features, llm := make([][]float32, len(rows)), make([]bool, len(rows))
	for i, r := range rows {
		features[i], llm[i] = c.row(r), r.LLM
	}
	return fit.FitLogistic(features, llm, 1)
}

// crossValidate returns each row of test's logit from a fit on those of train outside its fold.
func (c classifier) crossValidate(train, test []Row) metrics.Scores {
	foldOf := func(r Row) uint32 { return crc32.ChecksumIEEE([]byte(cmp.Or(r.Fields["group"], r.Name))) % foldCount }
	var fits [foldCount]fit.Logistic
	for fold := range uint32(foldCount) {
		if seen := where(train, func(r Row) bool { return foldOf(r) != fold }); len(seen) > 0 {
			fits[fold] = c.fit(seen)
		}
	}
	return scoresBy(test, func(r Row) float64 {
		if regression := fits[foldOf(r)]; regression.Takes(len(c.features)) {
			return regression.Logit(c.row(r))
		}
		return 0
	})
}

var dkColumns = []string{"human", "LLM", "accuracy", "precision", "recall", "F1", "AUROC"}

// measure gives the paper's figures, for which a probability above 0.5 means LLM.
func (c classifier) measure(name string, train, test []Row) []string {
	scores := c.crossValidate(train, test)
	flagged := func(logits []float64) float64 {
		return float64(len(slices.DeleteFunc(slices.Clone(logits), func(logit float64) bool { return logit <= 0 })))
	}
	caught, accused, humans, llms := flagged(scores.LLM), flagged(scores.Human), float64(len(scores.Human)), float64(len(scores.LLM))
	auroc, _, _ := scores.AUROC()
	return countedLine(name, test, (caught+humans-accused)/(humans+llms), caught/max(caught+accused, 1), caught/llms, 2*caught/(caught+accused+llms), auroc)
}

// dkExperiments takes one language at a time, since it shifts every feature. All but the last table use the commonest.
func dkExperiments(all []Row) []Experiment {
	languages := partsBy(all, "language")
	if len(languages) == 0 {
		return nil
	}
	rows, byLanguage := languages[0].rows, [][]string{slices.Concat([]string{"language"}, dkColumns)}
	for _, p := range languages {
		byLanguage = append(byLanguage, wholeDk.measure(p.value, p.rows, p.rows))
	}
	return []Experiment{
		{"Dk against the baselines", dkAgainstBaselines(rows)},
		{"Dk: ablation", dkAblation(rows)},
		{"Dk: correlation of the features", dkCorrelation(rows)},
		{"Dk: standardised coefficients", dkCoefficients(rows)},
		{"Dk: AUROC across domains", dkAcrossDomains(rows)},
		{"Dk: one generator left out", dkWithoutGenerator(rows)},
		{"Dk by language", byLanguage},
	}
}

func dkAgainstBaselines(rows []Row) [][]string {
	table := [][]string{slices.Concat([]string{"method"}, dkColumns), wholeDk.measure("dk", rows, rows)}
	for _, kind := range method.Kinds {
		if result := rows[0].Results[kind.Name]; len(result.Quantities) > 0 && kind.Name != "dk" && !strings.HasPrefix(kind.Name, "varybalance") {
			table = append(table, classifier{kind.Name, slices.Sorted(maps.Keys(result.Quantities))}.measure(kind.Name, rows, rows))
		}
	}
	return table
}

func dkAblation(rows []Row) [][]string {
	table := [][]string{slices.Concat([]string{"features"}, dkColumns)}
	for _, combination := range [][]int{{0}, {1}, {2}, {0, 1}, {0, 2}, {1, 2}, {0, 1, 2}} {
		var names, features []string
		for _, group := range combination {
			names, features = append(names, dkGroups[group].name), append(features, dkGroups[group].features...)
		}
		table = append(table, classifier{"dk", features}.measure(strings.Join(names, " + "), rows, rows))
	}
	return table
}

func dkCorrelation(rows []Row) [][]string {
	columns := make([][]float64, len(dkFeatures))
	for _, r := range rows {
		for i, value := range wholeDk.row(r) {
			columns[i] = append(columns[i], float64(value))
		}
	}
	table := [][]string{slices.Concat([]string{"Pearson's r"}, dkFeatures)}
	for i, name := range dkFeatures {
		figures := make([]float64, len(columns))
		for j := range columns {
			if r := stat.Correlation(columns[i], columns[j], nil); !math.IsNaN(r) { // a constant has none
				figures[j] = r
			}
		}
		table = append(table, line(name, figures...))
	}
	return table
}

func dkCoefficients(rows []Row) [][]string {
	table := [][]string{{"feature", "coefficient"}}
	for i, weight := range wholeDk.fit(rows).Weights {
		table = append(table, line(dkFeatures[i], weight))
	}
	return table
}

func dkAcrossDomains(rows []Row) [][]string {
	const mostDomains = 6
	domains := partsBy(rows, "domain")
	domains = domains[:min(len(domains), mostDomains)]
	table := [][]string{{"trained on, and tested on:"}}
	for _, trained := range domains {
		var figures []float64
		for _, tested := range domains {
			auroc, _, _ := wholeDk.crossValidate(trained.rows, tested.rows).AUROC()
			figures = append(figures, auroc)
		}
		table[0] = append(table[0], trained.value)
		table = append(table, line(trained.value, figures...))
	}
	return table
}

func dkWithoutGenerator(rows []Row) [][]string {
	table := [][]string{slices.Concat([]string{"generator"}, dkColumns)}
	for _, p := range partsBy(rows, "generator") {
		others := where(rows, func(r Row) bool { return !r.LLM || r.Fields["generator"] != p.value })
		if _, llms := countLabels(others); llms > 0 {
			table = append(table, wholeDk.measure(p.value, others, p.rows))
		}
	}
	return table
}
