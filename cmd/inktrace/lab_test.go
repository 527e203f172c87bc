package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/services/detector/lab"
)

// newton returns the ith of some human texts.
func newton(i int) string { return fixture.Opticks(20_000+(i*7919%2500)*200, 200) }

// jargon returns the ith of some texts that stand in for an LLM's.
func jargon(i int) string {
	words := strings.Fields("leveraging optimizing visualizing emerging evolving engaging empowering unlocking amplifying navigating and the with")
	random, text := rand.New(rand.NewPCG(uint64(i), 0)), ""
	for len(text) < 200 {
		text += "We are"
		for range 5 {
			text += " " + words[random.IntN(len(words))]
		}
		text += " in the world. "
	}
	return text
}

func labelled(t testing.TB, from, humans, llms int) string {
	var rows []map[string]string
	for i := from; i < from+humans+llms; i++ {
		row := map[string]string{"text": newton(i), "label": "human", "source": fmt.Sprint("s", i%3)}
		if i >= from+humans {
			row["text"], row["label"] = jargon(i), "LLM"
		}
		rows = append(rows, row)
	}
	return fixture.Write(filepath.Join(t.TempDir(), "texts.jsonl"), jsonLines(rows))
}

// trained is a user of the tiny model who has made weights for it.
func trained(t testing.TB, flags ...string) (u user, weights string) {
	u, weights = withTinyModel(t), t.TempDir()
	u.run("", append([]string{"train", labelled(t, 0, 150, 60), "--output", weights}, flags...)...)
	return u.with("INKTRACE_WEIGHTS=" + weights), weights
}

func (u user) evaluate(args ...string) (e lab.Evaluation, o outcome) {
	o = u.try("", append([]string{"eval", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(o.stdout), &e); err != nil {
		u.t.Fatalf("%v: %s", err, o.stderr)
	}
	return e, o
}

func TestTrainedMethodsWorkOnNewTexts(t *testing.T) {
	u, _ := trained(t)
	report := filepath.Join(t.TempDir(), "report.html")
	bad := fixture.Write(filepath.Join(t.TempDir(), "bad.csv"), "label;text;source\nhuman;;s0\nhuman;***;s0\nhuman;"+strings.Repeat("Word ", 20)+";<script>")
	e, o := u.evaluate(labelled(t, 1000, 90, 60), bad, "--by", "source", "--report", report)

	if o.ExitCode() != failed || len(e.Failures) != 2 || len(e.Rows) != 151 || !strings.Contains(o.stderr, "2 of 153 texts failed") {
		t.Errorf("got status %d, %d rows, failures %v and %q", o.ExitCode(), len(e.Rows), e.Failures, o.stderr)
	}
	if len(e.Slices) != 3*(1+4) {
		t.Fatalf("got %d slices", len(e.Slices))
	}
	for i, least := range []float64{0.98, 0.98, 0.6} {
		if s := e.Slices[i]; s.Humans != 91 || s.LLMs != 60 || *s.AUROC < least || *s.FalsePositiveRate > 0.05 || i < 2 && *s.Recall < 0.8 {
			t.Errorf("%s has AUROC %v, recall %v and a false-positive rate of %v", s.Method, *s.AUROC, *s.Recall, *s.FalsePositiveRate)
		}
	}
	if page := string(fixture.Must(os.ReadFile(report))); strings.Count(page, "<svg") != 6 || strings.Contains(page, "<script>") {
		t.Error("the report lacks plots, or has a user's markup")
	}

	// Measuring shares one pass between methods, which must not change any score.
	one, _ := u.evaluate(labelled(t, 2000, 1, 0))
	for method, result := range one.Rows[0].Results {
		if served := u.detect([]string{newton(2000)}, "--method", method)[0]; served.Score != result.Score {
			t.Errorf("%s scores %v in eval and %v in detect", method, result.Score, served.Score)
		}
	}
}

func TestCalibratingOnHumanTextsAloneGivesTheRate(t *testing.T) {
	u, _ := trained(t, "--method", "dk")
	// This user's humans write what the weights take for an LLM's.
	var own []map[string]string
	var further []string
	for i := range 500 {
		own, further = append(own, map[string]string{"text": jargon(7000 + i)}), append(further, jargon(8000+i))
	}
	count := func(u user) int {
		return len(slices.DeleteFunc(u.detect(further, "--fpr", "0.05"), func(r *response) bool { return !flagged(r) }))
	}
	output := t.TempDir()
	u.run(jsonLines(own), "calibrate", "-", "--format", "jsonl", "--output", output)
	if before, after := count(u), count(u.with("INKTRACE_WEIGHTS="+output)); before < 75 || after < 10 || after > 42 {
		t.Errorf("%d of 500 were flagged at 5%% before, and %d after", before, after)
	}
}

func TestInterruptedRunsResume(t *testing.T) {
	u, weights := trained(t, "--method", "dk")
	data, again := labelled(t, 0, 150, 60), t.TempDir()
	work := func(pattern string) []string {
		cache := strings.TrimPrefix(u.env[0], "HOME=")
		if runtime.GOOS == "darwin" {
			cache = filepath.Join(cache, "Library", "Caches")
		}
		return fixture.Must(filepath.Glob(filepath.Join(cache, "inktrace", "work", "*", pattern)))
	}
	interrupt := func(args ...string) {
		_ = u.startUntil("scoring: [1-9]", append(args, "--threads", "1")...).end(os.Kill)
	}

	// What a resumed run has kept shows in its results once it has been altered.
	interrupt("eval", data)
	journal := work("journal")[0]
	fixture.Write(journal, bytes.Replace(fixture.Must(os.ReadFile(journal)), []byte(`"score":`), []byte(`"score":1234,"old":`), 1))
	e, _ := u.evaluate(data)
	if len(e.Rows) != 210 || !slices.ContainsFunc(e.Rows, func(r lab.Row) bool { return r.Results["dk"].Score == 1234 }) {
		t.Errorf("eval did not resume, or has only %d rows", len(e.Rows))
	}

	train := []string{"train", data, "--method", "dk", "--output", again}
	interrupt(train...)
	fixture.Write(work("*/*.answer")[0], "damaged")
	u.run("", train...)
	const file = "tiny.dk.json.gz"
	if !bytes.Equal(fixture.Must(os.ReadFile(filepath.Join(again, file))), fixture.Must(os.ReadFile(filepath.Join(weights, file)))) {
		t.Error("the resumed training gave other weights")
	}
	if left := work("*"); len(left) > 0 {
		t.Errorf("finished runs left %d files", len(left))
	}
}

func TestBadTrainingDataIsRefusedAndSparesGoodWeights(t *testing.T) {
	u, weights := trained(t, "--method", "dk")
	path := filepath.Join(weights, "tiny.dk.json.gz")
	good := fixture.Must(os.ReadFile(path))
	file := func(content string) string { return fixture.Write(filepath.Join(t.TempDir(), "f.csv"), content) }
	for _, test := range []struct {
		args []string
		says string
	}{
		{[]string{"train", labelled(t, 0, 120, 0)}, "both classes"},
		{[]string{"train", file("text,label\nSome words,1\n")}, `f.csv:2: unknown label "1"`},
		{[]string{"train", file("text\nSome words\n")}, "unknown label"},
		{[]string{"train", labelled(t, 0, 50, 50)}, "needs 99"},
		{[]string{"train", labelled(t, 0, 50, 50), file("text,label\n" + strings.Repeat("Too short,human\n", 60))}, "needs 99"},
		{[]string{"calibrate", labelled(t, 0, 200, 0), "--fpr", "0.001"}, "needs 999"},
		{[]string{"calibrate", labelled(t, 0, 200, 0), "--fpr", "5"}, "fpr must be"},
	} {
		u.refuses(append(test.args, "--method", "dk", "--output", weights), test.says)
	}
	if !bytes.Equal(fixture.Must(os.ReadFile(path)), good) {
		t.Error("a failed run changed the weights")
	}
	u.refuses([]string{"eval", labelled(t, 0, 2, 2), "--by", "colour"}, `"colour"`)

	for _, damaged := range [][]byte{good[:len(good)/2], slices.Concat(good[:900], []byte{^good[900]}, good[901:]), []byte("{}")} {
		u.refuses([]string{"detect", "--text", "a", "--weights", fixture.Write(path, damaged)}, path, "damaged", "inktrace train")
	}
}

func TestWeightsFitOnlyAModelThatBehavesTheSame(t *testing.T) {
	u, _ := trained(t, "--method", "dk")
	copyOf := func(changes map[string]any) string {
		model := fixture.TinyModel(t, changes)
		renamed := filepath.Join(filepath.Dir(model), "renamed")
		fixture.Check(os.Rename(model, renamed))
		return renamed
	}
	if r := u.detect([]string{newton(1)}, "--model", copyOf(map[string]any{"max_position_embeddings": 256}))[0]; r.Model != "renamed" {
		t.Errorf("got model %q", r.Model)
	}
	for _, changes := range []map[string]any{{"max_position_embeddings": 256, "rms_norm_eps": 1}, {"max_position_embeddings": 512}} {
		u.refuses([]string{"detect", "--text", "a", "--model", copyOf(changes)}, "made with tiny", "model renamed", "--method dk")
	}
	u.with("INKTRACE_WEIGHTS=").refuses([]string{"detect", "--text", "a"}, "SmolLM2-135M-Instruct", "model tiny", "inktrace train --method fusion")
}
