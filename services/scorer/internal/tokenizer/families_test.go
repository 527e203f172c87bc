package tokenizer

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/services/scorer/internal/gguf"
)

func TestQwenAndLlama3MatchHuggingFaceFromEitherFile(t *testing.T) {
	for name, golden := range fixture.Golden[map[string]struct {
		Tokenizer json.RawMessage
		Texts     map[string][]uint32
	}]("families.json") {
		var d definition
		fixture.Check(json.Unmarshal(golden.Tokenizer, &d))
		tokens, merges := make([]string, len(d.Model.Vocabulary)), []string{}
		for token, id := range d.Model.Vocabulary {
			tokens[id] = token
		}
		for _, rule := range d.Model.Merges {
			merges = append(merges, rule[0]+" "+rule[1])
		}
		fromGGUF := fixture.Must(FromGGUF(gguf.Metadata{
			"tokenizer.ggml.model": "gpt2", "tokenizer.ggml.pre": name, "tokenizer.ggml.bos_token_id": uint32(7),
			"tokenizer.ggml.tokens": tokens, "tokenizer.ggml.merges": merges, "tokenizer.ggml.token_type": slices.Repeat([]int32{1}, len(tokens)),
		}))
		if slices.Equal(fromGGUF.Prefix, []uint32{7}) != (name == "llama-bpe") {
			t.Errorf("%s has the prefix %v", name, fromGGUF.Prefix)
		}
		for _, tokenizer := range []*Tokenizer{fixture.Must(d.build()), fromGGUF} {
			for text, want := range golden.Texts {
				if got := fixture.Must(tokenizer.Encode(text)).IDs; !slices.Equal(got, want) {
					t.Errorf("%s on %q: got %v, want %v", name, text, got, want)
				}
			}
		}
	}
}

func TestComposingKeepsOffsetsInOrderAndInPlace(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("ab e\u0301\u0323\u212b\u1112\u1161\u11ab\u0958é")
	for range 300 {
		var text string
		for range 1 + random.IntN(12) {
			text += string(letters[random.IntN(len(letters))])
		}
		composed, origins := compose(text)
		if len(origins) != len(composed) || !slices.IsSorted(origins) || origins[0] != 0 || int(origins[len(origins)-1]) >= len(text) {
			t.Fatalf("%q gave %v", text, origins)
		}
		for i := range composed {
			if composed[i] == ' ' && text[origins[i]] != ' ' {
				t.Fatalf("%q gave %v", text, origins)
			}
		}
	}
}
