package lab

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/inktrace/inktrace/services/detector/internal/metrics"
)

//go:embed report.html
var reportHTML string

// plots are one method's, as the points of SVG lines in a square of side 100.
type plots struct {
	Method          string
	ROC, Human, LLM string
	Least, Most     float64
}

// WriteReport writes a web page with the figures, ROC curves and score histograms.
func (e *Evaluation) WriteReport(w io.Writer) error {
	var all []plots
	for _, name := range slices.Sorted(maps.Keys(e.Calibrations)) {
		scores := scoresOf(e.Rows, name)
		if both := slices.Concat(scores.Human, scores.LLM); len(both) > 0 {
			least, most := math.Floor(slices.Min(both)), math.Floor(slices.Max(both))+1
			human, llm := histogram(scores.Human, least, most), histogram(scores.LLM, least, most)
			peak := max(slices.Max(human), slices.Max(llm))
			all = append(all, plots{name, rocLine(scores), stepLine(human, peak), stepLine(llm, peak), least, most})
		}
	}
	page, err := template.New("report").Parse(reportHTML)
	if err != nil {
		return err
	}
	return page.Execute(w, map[string]any{"Evaluation": e, "Table": Table(e.Slices), "Plots": all, "Experiments": e.Experiments})
}

// rocLine spreads false-positive rates from 0.1% to 100% on a logarithmic axis, since the low ones matter.
func rocLine(scores metrics.Scores) string {
	var line strings.Builder
	for x := 0.0; x <= 100 && len(scores.Human) > 0 && len(scores.LLM) > 0; x += 0.5 {
		fmt.Fprintf(&line, "%g,%.1f ", x, 100-100*scores.Caught(math.Pow(1000, x/100-1)))
	}
	return line.String()
}

func histogram(scores []float64, least, most float64) []float64 {
	shares := make([]float64, 40)
	for _, score := range scores {
		shares[min(int((score-least)/(most-least)*float64(len(shares))), len(shares)-1)] += 1 / float64(len(scores))
	}
	return shares
}

func stepLine(shares []float64, peak float64) string {
	var line strings.Builder
	width := 100 / float64(len(shares))
	for i, share := range shares {
		fmt.Fprintf(&line, "%g,%.1f %g,%.1[2]f ", float64(i)*width, 100-95*share/peak, float64(i+1)*width)
	}
	return line.String()
}
