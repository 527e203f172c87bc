package lab

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// Experiment is one table of a paper, made again from an evaluation's rows.
type Experiment struct {
	Title string `json:"title"`
	// Rows begin with the header.
	Rows [][]string `json:"rows"`
}

// Experiment repeats the experiments of Dk and of VaryBalance, for whichever of the two was measured.
func (e *Evaluation) Experiment() error {
	if rows := e.having("dk"); len(rows) > 0 {
		e.Experiments = append(e.Experiments, dkExperiments(rows)...)
	}
	for _, name := range []string{"varybalance", "varybalance-expanded"} {
		if rows := e.having(name); len(rows) > 0 {
			e.Experiments = append(e.Experiments, varyBalanceExperiments(rows, name)...)
			break
		}
	}
	// Data without domains, say, give no table of them.
	e.Experiments = slices.DeleteFunc(e.Experiments, func(x Experiment) bool { return len(x.Rows) < 2 })
	if len(e.Experiments) == 0 {
		return errors.New("the experiments need --method dk or varybalance, and texts of both labels")
	}
	return nil
}

// having returns the rows with a method's quantities, or none unless both labels are among them.
func (e *Evaluation) having(method string) []Row {
	rows := where(e.Rows, func(r Row) bool { return len(r.Results[method].Quantities) > 0 })
	if humans, llms := countLabels(rows); humans == 0 || llms == 0 {
		return nil
	}
	return rows
}

func where(rows []Row, keep func(Row) bool) []Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return !keep(r) })
}

func countLabels(rows []Row) (humans, llms int) {
	llms = len(where(rows, func(r Row) bool { return r.LLM }))
	return len(rows) - llms, llms
}

// leastEach is the fewest texts of each label that get a line in an experiment.
const leastEach = 20

// part is the rows with one value of a field. If none is human, it has comparable ones that are.
type part struct {
	value string
	rows  []Row
}

// partsBy returns the parts that are large enough, largest first.
func partsBy(rows []Row, field string) (parts []part) {
	groups := map[string][]Row{}
	for _, row := range rows {
		groups[row.Fields[field]] = append(groups[row.Fields[field]], row)
	}
	delete(groups, "")
	for _, value := range slices.SortedFunc(maps.Keys(groups), func(a, b string) int { return cmp.Or(len(groups[b])-len(groups[a]), cmp.Compare(a, b)) }) {
		p := part{value, slices.Concat(groups[value], comparableHumans(groups[value], rows))}
		if humans, llms := countLabels(p.rows); min(humans, llms) >= leastEach {
			parts = append(parts, p)
		}
	}
	return parts
}

// line is a row of an experiment's table.
func line(name string, figures ...float64) []string {
	cells := []string{name}
	for _, figure := range figures {
		cells = append(cells, fmt.Sprintf("%.3f", figure))
	}
	return cells
}

// countedLine also says how many human and LLM texts the figures are from.
func countedLine(name string, rows []Row, figures ...float64) []string {
	humans, llms := countLabels(rows)
	return slices.Insert(line(name, figures...), 1, strconv.Itoa(humans), strconv.Itoa(llms))
}

func aurocOf(rows []Row, score func(Row) float64) float64 {
	auroc, _, _ := scoresBy(rows, score).AUROC()
	return auroc
}
