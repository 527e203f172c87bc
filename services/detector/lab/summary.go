package lab

import (
	"maps"
	"slices"
	"strings"

	"github.com/inktrace/inktrace/services/detector/internal/metrics"
	"github.com/inktrace/inktrace/services/detector/internal/verdict"
)

const peerPrefix = "peer:"

// Slice is how one method did on some of the texts. A figure is nil if the texts cannot give it.
type Slice struct {
	// By names the fields that the texts share, and Value their values. Both are empty for all texts.
	By     string `json:"by"`
	Value  string `json:"value"`
	Method string `json:"method"`
	Humans int    `json:"humans"`
	LLMs   int    `json:"llms"`

	// These depend only on the scores. A slice with no human texts, such as one
	// generator's, is ranked against those of the same sources and languages.
	AUROC     *float64 `json:"auroc"`
	AUROCLow  *float64 `json:"auroc_low"`
	AUROCHigh *float64 `json:"auroc_high"`
	CaughtAt1 *float64 `json:"caught_at_1_percent"`
	CaughtAt5 *float64 `json:"caught_at_5_percent"`

	// These count verdicts. LLM and mixed are positive; human and uncertain are not.
	FalsePositiveRate *float64 `json:"false_positive_rate"`
	Accuracy          *float64 `json:"accuracy"`
	Precision         *float64 `json:"precision"`
	Recall            *float64 `json:"recall"`
	F1                *float64 `json:"f1"`
	// CalledHuman is the share of human texts with that verdict.
	CalledHuman *float64 `json:"called_human"`
	Uncertain   *float64 `json:"uncertain"`
	// RightBytes is the share of bytes given the right author, in texts with spans.
	RightBytes *float64 `json:"right_bytes"`
}

// summarize measures each method on all rows, and on each slice of them. A peer
// is measured on the slices that it has scored whole, so that the figures compare.
func summarize(rows []Row, methods, by []string) (summary []Slice) {
	for _, fields := range slices.Concat([]string{""}, by) {
		groups := map[string][]Row{}
		for _, row := range rows {
			groups[row.value(fields)] = append(groups[row.value(fields)], row)
		}
		for _, value := range slices.Sorted(maps.Keys(groups)) {
			group := groups[value]
			compared := slices.Concat(group, comparableHumans(group, rows))
			for _, name := range slices.Concat(methods, commonPeers(compared)) {
				s := Slice{By: fields, Value: value, Method: name}
				s.rank(scoresOf(compared, name))
				s.count(group)
				summary = append(summary, s)
			}
		}
	}
	return summary
}

func (r Row) value(fields string) string {
	var values []string
	for field := range strings.SplitSeq(fields, "+") {
		values = append(values, r.Fields[field])
	}
	return strings.Join(values, " ")
}

// comparableHumans returns human rows for a group that has none.
func comparableHumans(group, all []Row) (humans []Row) {
	const kind = "source+language"
	kinds := map[string]bool{}
	for _, row := range group {
		if !row.LLM {
			return nil
		}
		kinds[row.value(kind)] = true
	}
	for _, row := range all {
		if !row.LLM && kinds[row.value(kind)] {
			humans = append(humans, row)
		}
	}
	return humans
}

func commonPeers(rows []Row) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(rows[0].Results)), func(name string) bool {
		return !strings.HasPrefix(name, peerPrefix) || slices.ContainsFunc(rows, func(row Row) bool {
			_, scored := row.Results[name]
			return !scored
		})
	})
}

func scoresOf(rows []Row, method string) metrics.Scores {
	return scoresBy(rows, func(r Row) float64 { return r.Results[method].Score })
}

func scoresBy(rows []Row, score func(Row) float64) metrics.Scores {
	scores := map[bool][]float64{}
	for _, row := range rows {
		scores[row.LLM] = append(scores[row.LLM], score(row))
	}
	return metrics.NewScores(scores[false], scores[true])
}

func (s *Slice) rank(scores metrics.Scores) {
	if len(scores.Human) > 0 && len(scores.LLM) > 0 {
		auroc, low, high := scores.AUROC()
		s.AUROC, s.AUROCLow, s.AUROCHigh = &auroc, &low, &high
		s.CaughtAt1, s.CaughtAt5 = new(scores.Caught(0.01)), new(scores.Caught(0.05))
	}
}

func (s *Slice) count(rows []Row) {
	humans, llms := map[string]int{}, map[string]int{}
	var bytes, rightBytes int
	for _, row := range rows {
		result := row.Results[s.Method]
		if row.LLM {
			s.LLMs++
			llms[result.Verdict]++
		} else {
			s.Humans++
			humans[result.Verdict]++
		}
		bytes, rightBytes = bytes+result.Bytes, rightBytes+result.RightBytes
	}
	if humans[""]+llms[""] > 0 {
		return
	}
	flagged := func(verdicts map[string]int) int {
		return verdicts[verdict.LLM.String()] + verdicts[verdict.Mixed.String()]
	}
	caught, accused := flagged(llms), flagged(humans)
	s.FalsePositiveRate, s.Recall = share(accused, s.Humans), share(caught, s.LLMs)
	s.CalledHuman = share(humans[verdict.Human.String()], s.Humans)
	s.Uncertain = share(humans[verdict.Uncertain.String()]+llms[verdict.Uncertain.String()], len(rows))
	s.RightBytes = share(rightBytes, bytes)
	if s.Humans > 0 && s.LLMs > 0 {
		s.Accuracy = share(caught+s.Humans-accused, len(rows))
		s.Precision, s.F1 = share(caught, caught+accused), share(2*caught, caught+accused+s.LLMs)
	}
}

func share(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}
