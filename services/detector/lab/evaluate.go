package lab

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/services/detector/internal/profile"
	"github.com/inktrace/inktrace/services/detector/internal/verdict"
)

// evaluationVersion is that of Evaluation's JSON form.
const evaluationVersion = 1

// Evaluation is how methods did on labelled texts.
type Evaluation struct {
	Version int     `json:"version"`
	Model   string  `json:"model"`
	Rate    float64 `json:"fpr"`
	// Calibrations identifies each method's weights.
	Calibrations map[string]string `json:"calibrations"`
	Slices       []Slice           `json:"slices"`
	// Experiments are there once Experiment has been called.
	Experiments []Experiment `json:"experiments,omitempty"`
	Failures    []Failure    `json:"failures"`
	Rows        []Row        `json:"rows"`
}

// Row is the results for one text. It does not hold the text.
type Row struct {
	Name   string            `json:"name"`
	LLM    bool              `json:"llm"`
	Fields map[string]string `json:"fields"`
	// Results are by method. Other detectors' scores are under "peer:" and their name.
	Results map[string]Result `json:"results"`
}

// Result is what one method made of one text.
type Result struct {
	Score float64 `json:"score"`
	// Verdict is empty where there is only a score.
	Verdict string `json:"verdict,omitempty"`
	// Quantities are the method's own, by their names in the response. A list's entries are numbered from 1.
	Quantities map[string]float64 `json:"quantities,omitempty"`
	// Bytes is how many have a known author, and RightBytes how many of those the
	// spans got right. Both are 0 unless the example and the method have spans.
	Bytes      int `json:"bytes,omitempty"`
	RightBytes int `json:"right_bytes,omitempty"`
}

// Evaluate measures methods on examples: on all of them, and sliced by each of
// the given fields. Fields joined by "+" slice together. Weights are as for Calibrate.
func Evaluate(ctx context.Context, c Config, examples []Example, weights string, by []string) (*Evaluation, error) {
	if err := errors.Join(c.check(), checkFields(examples, by)); err != nil {
		return nil, err
	}
	j, err := judgeAll(ctx, c, examples, weights, (*profile.Library).Bind)
	if err != nil {
		return nil, err
	}
	e := &Evaluation{
		Version: evaluationVersion, Model: j.profiles[0].Reader.Model.GetName(), Rate: c.Rate,
		Calibrations: map[string]string{}, Failures: j.failures,
	}
	var names []string
	for _, p := range j.profiles {
		names, e.Calibrations[p.Name] = append(names, p.Name), p.ID
	}
	for _, t := range j.texts {
		e.Rows = append(e.Rows, newRow(t))
	}
	e.Slices = summarize(e.Rows, names, by)
	return e, os.RemoveAll(j.work)
}

// derivedFields are those that every row has, unless its example has its own.
func derivedFields(text, language string) map[string]string {
	length := "long (300+ words)"
	if words := len(strings.Fields(text)); words < 80 {
		length = "short (under 80 words)"
	} else if words < 300 {
		length = "medium (80-299 words)"
	}
	return map[string]string{"length": length, "language": language}
}

func checkFields(examples []Example, by []string) error {
	known := derivedFields("", "")
	for _, e := range examples {
		maps.Copy(known, e.Fields)
	}
	for _, fields := range by {
		for field := range strings.SplitSeq(fields, "+") {
			if _, ok := known[field]; !ok {
				return fmt.Errorf("no text has a field %q to slice by; there are %q", field, slices.Sorted(maps.Keys(known)))
			}
		}
	}
	return nil
}

func newRow(t scored[verdicts]) Row {
	row := Row{Name: t.Name, LLM: t.LLM, Fields: derivedFields(t.Text, t.result[0].GetLanguage()), Results: map[string]Result{}}
	maps.Copy(row.Fields, t.Fields)
	for _, r := range t.result {
		result := Result{Score: r.GetScore(), Verdict: r.GetVerdict().String(), Quantities: quantities(r)}
		result.Bytes, result.RightBytes = compareSpans(t.Spans, r.GetSpans())
		row.Results[r.GetMethod()] = result
	}
	for name, score := range t.PeerScores {
		row.Results[peerPrefix+name] = Result{Score: score}
	}
	return row
}

func quantities(r *detectorv1.DetectResponse) map[string]float64 {
	all := maps.Collect(maps.All(r.GetStatistics()))
	for _, message := range []protoreflect.Message{r.GetDk().ProtoReflect(), r.GetVarybalance().ProtoReflect()} {
		fields := message.Descriptor().Fields()
		for i := 0; i < fields.Len() && message.IsValid(); i++ {
			field := fields.Get(i)
			if value := message.Get(field); field.IsList() {
				for j := range value.List().Len() {
					all[fmt.Sprint(field.Name(), "_", j+1)] = value.List().Get(j).Float()
				}
			} else if !field.HasPresence() || message.Has(field) {
				all[string(field.Name())] = value.Float()
			}
		}
	}
	return all
}

// compareSpans counts any span that is not attributed to an LLM as human.
func compareSpans(truth []Span, found []*detectorv1.Span) (bytes, right int) {
	for _, t := range truth {
		for _, f := range found {
			overlap := max(min(t.End, int(f.GetEnd()))-max(t.Start, int(f.GetStart())), 0)
			bytes += overlap
			if t.LLM == (f.GetVerdict() == verdict.LLM) {
				right += overlap
			}
		}
	}
	return bytes, right
}
