package scorer

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/inktrace/inktrace/internal/fixture"
)

func TestBadModelsNameTheFileAndTheNextStep(t *testing.T) {
	replace := func(from, to string) func([]byte) []byte {
		return func(data []byte) []byte { return bytes.Replace(data, []byte(from), []byte(to), 1) }
	}
	add := func(field string) func([]byte) []byte { return replace("{", "{"+field+",") }
	half := func(data []byte) []byte { return data[:len(data)/2] }
	for _, test := range []struct {
		file   string
		change func([]byte) []byte
		says   string
	}{
		{"model.safetensors", half, "cut off"},
		{"model.safetensors", func([]byte) []byte { return nil }, "cut off"},
		{"model.safetensors", func([]byte) []byte { return []byte("version https://git-lfs.github.com/spec/v1") }, "not a safetensors file"},
		{"model.safetensors", replace(`{"lm_head`, `["lm_head`), "header is damaged"},
		{"model.safetensors", replace("F32", "I32"), "I32"},
		{"model.safetensors", replace("layers.3.mlp.up", "layers.9.mlp.up"), "no tensor model.layers.3.mlp.up_proj"},
		{"model.safetensors", replace("[258,72]", "[72,258]"), "shape"},
		{"model.safetensors", func(data []byte) []byte { return append(data[:len(data)-4], 0, 0, 0xc0, 0x7f) }, "not finite"},
		{"config.json", half, "JSON"},
		{"config.json", replace("llama", "gpt2"), `"gpt2" is unsupported`},
		{"config.json", replace(`"num_attention_heads":4`, `"num_attention_heads":0`), "sizes"},
		{"config.json", add(`"rope_scaling":{"rope_type":"yarn"}`), "rope_scaling"},
		{"config.json", add(`"attention_bias":true`), "attention_bias"},
		{"config.json", add(`"hidden_act":"gelu"`), "hidden_act"},
		{"config.json", add(`"rope_parameters":{"rope_type":"llama3"}`), "rope_parameters"},
		{"config.json", add(`"rope_parameters":{"partial_rotary_factor":0.5}`), "partial_rotary_factor"},
		{"config.json", add(`"use_sliding_window":true,"sliding_window":1024`), "use_sliding_window"},
		{"config.json", add(`"layer_types":["linear_attention"]`), "layer_types"},
		{"config.json", add(`"quantization_config":{}`), "quantization_config"},
		{"tokenizer.json", half, "JSON"},
		{"tokenizer.json", replace("BPE", "Unigram"), "unsupported"},
		{"tokenizer.json", replace("ByteLevel", "Metaspace"), "unsupported"},
		{"tokenizer.json", add(`"normalizer":{"type":"Lowercase"}`), "Lowercase"},
		{"tokenizer.json", replace(`"a":97`, `"a":999`), "more tokens than the model"},
	} {
		model := fixture.TinyModel(t, nil)
		edit(filepath.Join(model, test.file), test.change)
		refuses(t, Config{Model: model}, filepath.Join(model, test.file), test.says, "--model")
	}
}

func TestThePackedCacheNeverChangesAResult(t *testing.T) {
	ownCache(t)
	model := fixture.TinyModel(t, nil)
	score := func() *response {
		s := fixture.Must(New(t.Context(), Config{Model: model}))
		return serve(t, s).score("the same text")
	}
	want := score()
	packed := fixture.Must(filepath.Glob(filepath.Join(packedDir(), "*")))[0]
	before := fixture.Must(os.Stat(packed))
	if !proto.Equal(score(), want) || !os.SameFile(before, fixture.Must(os.Stat(packed))) {
		t.Error("the second start packed again, or scored differently")
	}
	for name, damage := range map[string]func([]byte) []byte{
		"flipped": func(data []byte) []byte { data[len(data)/2]++; return data },
		"cut off": func(data []byte) []byte { return data[:100] },
	} {
		if edit(packed, damage); !proto.Equal(score(), want) {
			t.Errorf("a cache that was %s changed the result", name)
		}
	}

	edit(filepath.Join(model, "model.safetensors"), func(data []byte) []byte { clear(data[len(data)-4000:]); return data })
	if got := score(); slices.Equal(got.Logprobs, want.Logprobs) || got.Model.Revision == want.Model.Revision {
		t.Error("new weights were scored from the old cache, or reported as the old ones")
	}
}
