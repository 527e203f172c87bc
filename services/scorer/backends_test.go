package scorer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/wire"
)

// engine is a backend, with how far its results may be from fp32's, and from its own in other company.
type engine struct {
	name            string
	error, rounding float64
}

// eachBackend is how the conformance suite runs.
func eachBackend(t *testing.T, test func(*testing.T, engine)) {
	for _, e := range []engine{{"native", 0.03, 0}, {"llamacpp", 0.003, 0.002}, {"onnx", 0.001, 0}} {
		t.Run(e.name, func(t *testing.T) { test(t, e) })
	}
}

// tiny returns how to run a tiny model. changes must leave the weights as they are in the export of its model_type.
func (e engine) tiny(t *testing.T, changes map[string]any) Config {
	config := Config{Model: fixture.TinyModel(t, changes), Backend: e.name}
	if e.name != "native" {
		config.Library = fixture.Libraries(t)
	}
	if e.name == "onnx" {
		kind, _ := changes["model_type"].(string)
		link(fixture.Export(t, "tiny-"+cmp.Or(kind, "llama"), "model.onnx"), config.Model)
	}
	return config
}

func link(file, dir string) string {
	fixture.Check(os.Symlink(file, filepath.Join(dir, filepath.Base(file))))
	return filepath.Join(dir, filepath.Base(file))
}

func (e engine) same(t *testing.T, got, want []float32) bool {
	if len(got) == 0 && len(want) == 0 {
		return true
	}
	each, _ := errorsOf(t, got, want)
	return each <= e.rounding
}

func (e engine) sameAnswer(t *testing.T, got, want *response) bool {
	states := func(r *response) []float32 { return decode(slices.Concat(r.TokenStates...)) }
	return slices.Equal(got.TokenIds, want.TokenIds) && e.same(t, got.Logprobs, want.Logprobs) && e.same(t, states(got), states(want))
}

func TestEveryArchitectureMatchesTransformers(t *testing.T) {
	golden := fixture.Golden[tinyReferences]("tiny.json")
	eachBackend(t, func(t *testing.T, e engine) {
		for name, want := range golden.Models {
			if e.name == "onnx" && name == "llama3" {
				continue // its scaling is a constant in the graph
			}
			if token, _ := want.compare(t, start(t, e.tiny(t, want.Changes)), golden.Text); !(token <= e.error) {
				t.Errorf("%s's logprobs are off by %.4f on average", name, token)
			}
		}
		config := e.tiny(t, map[string]any{"bos_token_id": 256})
		for setting, want := range map[string]reference{`{"bos_token": "<s>"}`: golden.Models["llama"].reference, `{"bos_token": "<s>", "add_bos_token": true}`: golden.BOS} {
			fixture.Write(filepath.Join(config.Model, "tokenizer_config.json"), setting)
			if token, _ := want.compare(t, start(t, config), golden.Text); !(token <= e.error) {
				t.Errorf("with %s, logprobs are off by %.4f on average", setting, token)
			}
		}
	})
	// The comparison can tell the architectures apart.
	for name, other := range golden.Models {
		if token, _ := errorsOf(t, other.Logprobs, golden.Models["llama"].Logprobs); name != "llama" && token <= 0.04 {
			t.Errorf("%s differs from llama by only %.3f", name, token)
		}
	}
}

func TestResultsDependOnNeitherNeighboursNorThreads(t *testing.T) {
	eachBackend(t, func(t *testing.T, e engine) {
		config := e.tiny(t, nil)
		var requests []*request
		var want []*response
		config.Threads = 1
		alone := start(t, config)
		for i, n := range []int{20, 600, 1, 2, 97, 64, 65, 300, 7} {
			requests = append(requests, &request{Text: letters(uint64(i%2), n), TokenLayers: []uint32{2}, StopLayer: uint32(i % 5 / 4 * 3)})
			want = append(want, alone.ask(requests[i]))
		}
		for _, config.Threads = range []int{1, 2, 7} {
			c := start(t, config)
			var callers sync.WaitGroup
			for i := range 3 * len(requests) {
				callers.Go(func() {
					if i %= len(requests); !e.sameAnswer(t, c.ask(requests[i]), want[i]) {
						t.Errorf("text %d differs in company, on %d threads", i, config.Threads)
					}
				})
			}
			callers.Wait()
		}
	})
}

func TestATextLeavesNothingBehind(t *testing.T) {
	eachBackend(t, func(t *testing.T, e engine) {
		c, a := start(t, e.tiny(t, nil)), letters(1, 200)
		first := c.score(a)
		c.score(a[:100] + letters(2, 300))
		if !slices.Equal(c.score(a).Logprobs, first.Logprobs) {
			t.Error("the text scored differently after one with the same opening")
		}
	})
}

func TestLongTextsAreScoredToTheirEnd(t *testing.T) {
	eachBackend(t, func(t *testing.T, e engine) {
		for _, bos := range []bool{false, true} {
			const window, overlap = 64, 8
			config := e.tiny(t, map[string]any{"max_position_embeddings": window})
			room, unscored := window, 1
			if bos {
				room, unscored = window-1, 0
				fixture.Write(filepath.Join(config.Model, "tokenizer_config.json"), `{"add_bos_token": true, "bos_token": {"content": "<s>"}}`)
			}
			c := start(t, config)
			for _, n := range []int{1, room - 1, room, room + 1, 2*room - overlap, 5 * room} {
				text := letters(3, n)
				got := c.ask(&request{Text: text, TokenLayers: []uint32{4}})
				if len(got.TokenIds) != n || len(got.Logprobs) != n-unscored || int(got.Offsets[n-1]) != n-1 {
					t.Fatalf("bos %v: %d tokens gave %d ids and %d logprobs", bos, n, len(got.TokenIds), len(got.Logprobs))
				}
				// Each later window must equal a text of its own that starts at its overlap.
				for end := room; end < n; end += room - overlap {
					own := c.ask(&request{Text: text[end-overlap : min(end-overlap+room, n)], TokenLayers: []uint32{4}})
					logprobs := own.Logprobs[overlap-unscored:]
					if !e.same(t, got.Logprobs[end-unscored:][:len(logprobs)], logprobs) ||
						!e.same(t, decode(got.TokenStates[end-unscored]), decode(own.TokenStates[overlap-unscored])) {
						t.Errorf("bos %v: the window from token %d of %d differs", bos, end, n)
					}
				}
			}
		}
	})
}

func TestAWholeWindowAgreesWithTheNativeBackend(t *testing.T) {
	long := &request{Text: letters(7, 2300), TokenLayers: []uint32{1, 4}}
	want := startTiny(t).ask(long)
	eachBackend(t, func(t *testing.T, e engine) {
		got := start(t, e.tiny(t, nil)).ask(long)
		logprobs, _ := errorsOf(t, got.Logprobs, want.Logprobs)
		if states, _ := errorsOf(t, decode(slices.Concat(got.TokenStates...)), decode(slices.Concat(want.TokenStates...))); logprobs > 0.03 || states > 0.02 || got.Model.Backend != e.name {
			t.Errorf("logprobs are off by %.3f, and states by %.3f", logprobs, states)
		}
	})
}

func TestStoppingEarlyGivesTheSameStates(t *testing.T) {
	eachBackend(t, func(t *testing.T, e engine) {
		c := start(t, e.tiny(t, nil))
		for _, text := range []string{letters(6, 50), letters(6, 1100)} {
			for layer := uint32(1); layer <= 4; layer++ {
				whole := c.ask(&request{Text: text, TokenLayers: []uint32{layer}})
				part := c.ask(&request{Text: text, TokenLayers: []uint32{layer}, StopLayer: layer})
				if whole.Logprobs = nil; len(part.Logprobs) > 0 || len(part.TokenStates) != len(text)-1 || !e.sameAnswer(t, part, whole) {
					t.Errorf("stopping at layer %d gave %d logprobs, and %d states that should equal the whole pass's", layer, len(part.Logprobs), len(part.TokenStates))
				}
			}
		}
	})
}

func TestShardsGiveTheSameModel(t *testing.T) {
	whole, sharded := startTiny(t).score("some text"), fixture.TinyModel(t, map[string]any{"shards": 3})
	if got := start(t, Config{Model: sharded}).score("some text"); !slices.Equal(got.Logprobs, whole.Logprobs) {
		t.Errorf("got %v, want %v", got.Logprobs, whole.Logprobs)
	}
	missing := filepath.Join(sharded, "model-2.safetensors")
	fixture.Check(os.Remove(missing))
	refuses(t, Config{Model: sharded}, missing)
}

func TestCrossEntropiesMatchTransformers(t *testing.T) {
	golden := fixture.Golden[tinyReferences]("tiny.json")
	c := start(t, Config{Model: fixture.TinyModel(t, nil), Sibling: fixture.TinyModel(t, golden.Sibling), Threads: 3})
	got := c.ask(&request{Text: golden.Text, CrossEntropies: true})
	if each, _ := errorsOf(t, got.CrossEntropies, golden.CrossEntropies); each > 0.01 || !slices.Equal(got.Logprobs, c.score(golden.Text).Logprobs) {
		t.Errorf("they are off by %.4f on average, or have changed the logprobs", each)
	}
	if _, err := startTiny(t).parts(&request{Text: "ab", CrossEntropies: true}); wire.ReasonOf(err) != wire.NotConfigured {
		t.Errorf("without a sibling: %v", err)
	}
	other := fixture.TinyModel(t, nil)
	edit(filepath.Join(other, "tokenizer.json"), func(data []byte) []byte { return []byte(strings.Replace(string(data), `"a":97`, `"a":98`, 1)) })
	refuses(t, Config{Model: fixture.TinyModel(t, nil), Sibling: other}, "another tokenizer")
}

func TestOtherFormsOfONNX(t *testing.T) {
	golden := fixture.Golden[tinyReferences]("tiny.json")
	open := func(files ...string) client {
		dir := fixture.TinyModel(t, nil)
		for _, file := range files[1:] {
			link(fixture.Export(t, file), dir)
		}
		return start(t, Config{Model: link(fixture.Export(t, files[0]), dir), Library: fixture.Libraries(t)})
	}
	for _, files := range [][]string{{"fused.onnx"}, {"external.onnx", "external.data"}, {"tiny-half/model.onnx"}} {
		if token, _ := golden.Models["llama"].compare(t, open(files...), golden.Text); !(token <= 0.003) {
			t.Errorf("%s is off by %.4f", files[0], token)
		}
	}

	opaque := open("opaque.onnx")
	got := opaque.score(golden.Text)
	_, err := opaque.parts(&request{Text: "ab", TokenLayers: []uint32{1}})
	if token, _ := errorsOf(t, got.Logprobs, golden.Models["llama"].Logprobs); token > 0.001 || !got.Model.NoStates || wire.ReasonOf(err) != wire.InvalidField {
		t.Errorf("a graph that shows no layers is off by %.4f, and gave %v", token, err)
	}
}

func TestBadFilesAndLibrariesSayWhatToDo(t *testing.T) {
	libraries, dir := fixture.Libraries(t), fixture.TinyModel(t, nil)
	gguf, onnx := fixture.Read(fixture.Export(t, "q4_0.gguf")), fixture.Read(fixture.Export(t, "tiny-llama", "model.onnx"))
	for i, test := range []struct{ extension, content, says string }{
		{".gguf", "", "not a GGUF file"}, {".gguf", onnx, "not a GGUF file"}, {".gguf", gguf[:100_000], "cut off"},
		{".gguf", gguf[:len(gguf)/2], "corrupted or incomplete"}, {".gguf", strings.ReplaceAll(gguf[:4<<20], "smollm", "smallm"), `"smallm" is unsupported`},
		{".onnx", "", "not an ONNX file"}, {".onnx", gguf[:5000], "not an ONNX file"}, {".onnx", onnx[:len(onnx)/2], "cut off"},
		{".onnx", strings.ReplaceAll(onnx, "logits", "labels"), "no output named logits"}, {".bin", "x", "neither a folder"},
	} {
		path := fixture.Write(filepath.Join(dir, fmt.Sprint(i, test.extension)), test.content)
		refuses(t, Config{Model: path, Library: libraries}, path, test.says, "--model")
	}
	fixture.Write(filepath.Join(dir, "config.json"), fixture.Must(json.Marshal(map[string]int{"vocab_size": 999, "hidden_size": 72, "num_hidden_layers": 4, "max_position_embeddings": 99})))
	refuses(t, Config{Model: fixture.Write(filepath.Join(dir, "other.onnx"), onnx), Library: libraries}, "999 tokens")

	refuses(t, Config{Backend: "llamacpp", Library: t.TempDir()}, "install its build 9222", "--library")
	refuses(t, Config{Backend: "llamacpp", Library: filepath.Join(libraries, "libggml-base.so")}, "has no", "install its build 9222")
	refuses(t, Config{Model: fixture.Export(t, "q4_0.gguf"), Backend: "onnx"}, "--backend llamacpp")
}

func TestAGPUThatIsNotThereIsAnError(t *testing.T) {
	eachBackend(t, func(t *testing.T, e engine) {
		for _, selector := range []string{"99", "GPU-ffffffff", "Abacus0"} {
			config := e.tiny(t, nil)
			config.GPU = selector
			refuses(t, config, "--gpu")
		}
	})
}
