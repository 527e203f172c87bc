package lab

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Table lays out slices as text, under a header. It leaves out columns that have no figures.
func Table(summary []Slice) [][]string {
	percent := func(value *float64) string {
		if value == nil {
			return ""
		}
		return fmt.Sprintf("%.1f%%", 100**value)
	}
	table := [][]string{{
		"texts", "method", "human", "LLM", "AUROC (95% CI)", "caught@1%", "caught@5%",
		"FPR", "accuracy", "precision", "recall", "F1", "called human", "uncertain", "right bytes",
	}}
	for _, s := range summary {
		name, auroc := "all", ""
		if s.By != "" {
			name = s.By + ": " + cmp.Or(strings.TrimSpace(s.Value), "(none)")
		}
		if s.AUROC != nil {
			auroc = fmt.Sprintf("%.3f (%.3f-%.3f)", *s.AUROC, *s.AUROCLow, *s.AUROCHigh)
		}
		table = append(table, []string{
			name, s.Method, strconv.Itoa(s.Humans), strconv.Itoa(s.LLMs), auroc, percent(s.CaughtAt1), percent(s.CaughtAt5),
			percent(s.FalsePositiveRate), percent(s.Accuracy), percent(s.Precision), percent(s.Recall), percent(s.F1),
			percent(s.CalledHuman), percent(s.Uncertain), percent(s.RightBytes),
		})
	}
	for column := range slices.Backward(table[0]) {
		if !slices.ContainsFunc(table[1:], func(row []string) bool { return row[column] != "" }) {
			for i, row := range table {
				table[i] = slices.Delete(row, column, column+1)
			}
		}
	}
	return table
}
