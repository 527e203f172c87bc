package lab

import (
	"fmt"
	"slices"
	"testing"

	detectorv1 "github.com/inktrace/inktrace/gen/go/inktrace/detector/v1"
	"github.com/inktrace/inktrace/services/detector/internal/document"
	"github.com/inktrace/inktrace/services/detector/internal/method"
	"github.com/inktrace/inktrace/services/detector/internal/verdict"
)

func pairs(sources, each int) (examples []Example) {
	for i := range sources * each {
		for _, llm := range []bool{false, true} {
			examples = append(examples, Example{Text: fmt.Sprint(i, llm), LLM: llm, Fields: map[string]string{"source": fmt.Sprint(i % sources), "group": fmt.Sprint(i)}})
		}
	}
	return examples
}

func TestSamplesKeepGroupsAndOnlyGrow(t *testing.T) {
	small, large := Sample(pairs(3, 50), 10), Sample(pairs(3, 50), 20)
	groups := map[string]int{}
	for i, e := range small {
		if groups[e.group()]++; e.Text != large[i].Text {
			t.Fatalf("text %d differs in the larger sample", i)
		}
	}
	if len(small) != 60 || len(groups) != 30 || len(Sample(pairs(3, 50), 0)) != 300 {
		t.Errorf("got %d texts in %d groups", len(small), len(groups))
	}
}

func TestFoldsHoldWholeSourcesWhereThereAreEnough(t *testing.T) {
	for sources, want := range map[int]int{7: 1, 1: foldCount} {
		var samples []scored[method.Sample]
		for i, e := range pairs(sources, 40) {
			samples = append(samples, scored[method.Sample]{&e, method.Sample{Subject: method.Subject{Document: &document.Document{Language: "en"}}, Group: uint32(i/2) << 16}})
		}
		var first []int // the folds of the first source
		for i, fold := range assignFolds(samples) {
			if samples[i].source() == "0" && !slices.Contains(first, fold) {
				first = append(first, fold)
			}
		}
		if len(first) != want {
			t.Errorf("one of %d sources lies in the folds %v", sources, first)
		}
	}
}

func TestSummaryCountsVerdicts(t *testing.T) {
	row := func(llm bool, generator string, score float64, v detectorv1.Verdict) Row {
		return Row{LLM: llm, Fields: map[string]string{"generator": generator}, Results: map[string]Result{"m": {Score: score, Verdict: v.String()}}}
	}
	rows := []Row{
		row(false, "", 0, verdict.Human), row(false, "", 1, verdict.Human), row(false, "", 2, verdict.Uncertain), row(false, "", 5, verdict.Mixed),
		row(true, "a", 6, verdict.LLM), row(true, "a", 7, verdict.Mixed), row(true, "b", 3, verdict.Uncertain), row(true, "b", 1, verdict.Human),
	}
	summary := summarize(rows, []string{"m"}, []string{"generator"})
	all, b := summary[0], summary[3]
	got := []float64{*all.AUROC, *all.CaughtAt1, *all.FalsePositiveRate, *all.Accuracy, *all.Precision, *all.Recall, *all.F1, *all.CalledHuman, *all.Uncertain, *b.AUROC}
	if want := []float64{12.5 / 16, 0.5, 0.25, 5.0 / 8, 2.0 / 3, 0.5, 4.0 / 7, 0.5, 0.25, 4.5 / 8}; !slices.Equal(got, want) || b.Value != "b" || b.Precision != nil {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSpansAreComparedByTheByte(t *testing.T) {
	found := []*detectorv1.Span{{End: 30, Verdict: verdict.Human}, {Start: 30, End: 100, Verdict: verdict.LLM}}
	if bytes, right := compareSpans([]Span{{0, 40, false}, {45, 100, true}}, found); bytes != 95 || right != 85 {
		t.Errorf("got %d of %d", right, bytes)
	}
}
