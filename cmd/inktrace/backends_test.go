package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
)

func withLibraries(t *testing.T, u user) user {
	return u.with("INKTRACE_LIBRARY=" + fixture.Libraries(t))
}

func TestEveryFaithfulFormatTakesTheShippedCalibration(t *testing.T) {
	u := withLibraries(t, withRealModel(t))
	texts := []string{fixture.Example("llm-review.txt"), fixture.Opticks(60_000, 400)}
	want := u.detect(texts, "--method", "fusion,fast")
	for backend, flags := range map[string][]string{
		"llamacpp, converted": {"--backend", "llamacpp"},
		"llamacpp":            {"--model", fixture.Export(t, "q8_0.gguf")},
		"onnx":                {"--model", fixture.Export(t, "onnx"), "--backend", "onnx"},
	} {
		for i, got := range u.detect(texts, append(flags, "--method", "fusion,fast")...) {
			for _, pair := range [][2]*response{{got, want[i]}, {got.ExtraResults[0], want[i].ExtraResults[0]}} {
				if pair[0].Verdict != pair[1].Verdict || math.Abs(pair[0].Score-pair[1].Score) > 0.4 || !strings.HasPrefix(backend, pair[0].Backend) {
					t.Errorf("%s gave %v, want %v", backend, pair[0], pair[1])
				}
			}
		}
	}
	for _, coarse := range []string{"q4_0.gguf", "onnx/int8.onnx"} {
		u.refuses([]string{"detect", "--text", texts[0], "--model", fixture.Export(t, coarse)}, "behaves differently", "inktrace calibrate")
	}
}

func TestAModelThatHasDriftedGetsACalibrationOfItsOwn(t *testing.T) {
	u, _ := trained(t, "--method", "fusion")
	u, own := u.with("INKTRACE_MODEL="+fixture.TinyModel(t, map[string]any{"max_position_embeddings": 256, "rms_norm_eps": 1})), t.TempDir()
	u.refuses([]string{"detect", "--text", "a"}, "inktrace calibrate")
	u.run("", "calibrate", labelled(t, 300, 130, 0), "--output", own)
	// The other model's threshold for "human" must not have come along.
	if r := u.detect([]string{newton(500)}, "--weights", own)[0]; r.PValue == nil || r.Verdict == human {
		t.Errorf("got %v", r)
	}
}

func TestAGraphWithoutLayersNamesTheMethodsThatItServes(t *testing.T) {
	dir := fixture.TinyModel(t, nil)
	fixture.Check(os.Symlink(fixture.Export(t, "opaque.onnx"), filepath.Join(dir, "model.onnx")))
	u := withLibraries(t, withTinyModel(t)).with("INKTRACE_MODEL=" + filepath.Join(dir, "model.onnx"))
	if log := u.serve("all").log(); !strings.Contains(log, "it can serve dk, varybalance") {
		t.Error(log)
	}
	u.refuses([]string{"detect", "--text", "a"}, "it can serve dk")
	u.detect([]string{"a few words"}, "--method", "entropy")
}

func TestAMissingONNXRuntimeSaysWhatToInstall(t *testing.T) {
	u, says := withTinyModel(t), "CGO_ENABLED=1"
	if strings.Contains(u.run("", "--version"), "onnx") {
		says = "onnxruntime-cpp"
	}
	u.refuses([]string{"logprobs", "--text", "a", "--backend", "onnx", "--library", t.TempDir()}, says)
}
