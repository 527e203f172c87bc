package input

import (
	"fmt"
	"strings"

	"github.com/inktrace/inktrace/internal/formats"
	"github.com/inktrace/inktrace/services/detector/lab"
)

// labels are those that mean one thing to everyone. 0 and 1 are not among them:
// data sets disagree on which is the human.
var labels = map[string]bool{"human": false, "llm": true, "ai": true, "machine": true}

func parseLabel(label string) (llm bool, err error) {
	llm, known := labels[strings.ToLower(strings.TrimSpace(label))]
	if !known {
		return false, fmt.Errorf(`unknown label %.20q: give each text a "label" of "human" or "llm"`, label)
	}
	return llm, nil
}

// Example reads a record's label, and whatever else it says about its text.
// missing is the label of a record that has none.
func Example(r formats.Record, missing string) (lab.Example, error) {
	e := lab.Example{Name: r.ID, Text: r.Text, Rewrites: r.Rewrites, Fields: map[string]string{}}
	label := r.Field("label")
	if _, given := r.Fields["label"]; !given {
		label = missing
	}
	var err error
	if e.LLM, err = parseLabel(label); err != nil {
		return e, err
	}
	for name := range r.Fields {
		// In CSV the rewrites are a cell like any other, and results must hold no text.
		if value := strings.TrimSpace(r.Field(name)); value != "" && name != "rewrites" {
			e.Fields[name] = value
		}
	}

	var spans []struct {
		Start, End int
		Label      string
	}
	if err := r.Decode("spans", &spans); err != nil {
		return e, err
	}
	end := 0
	for _, s := range spans {
		llm, err := parseLabel(s.Label)
		if err != nil {
			return e, err
		}
		if s.Start < end || s.End < s.Start || s.End > len(r.Text) {
			return e, fmt.Errorf("its spans must be in order and within the text's %d bytes", len(r.Text))
		}
		e.Spans, end = append(e.Spans, lab.Span{Start: s.Start, End: s.End, LLM: llm}), s.End
	}

	var peers map[string]*float64
	if err := r.Decode("peer_scores", &peers); err != nil {
		return e, err
	}
	e.PeerScores = map[string]float64{}
	for name, score := range peers {
		if score != nil {
			e.PeerScores[name] = *score
		}
	}
	return e, nil
}
