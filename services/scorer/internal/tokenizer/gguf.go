package tokenizer

import (
	"errors"
	"fmt"
	"strings"

	"github.com/inktrace/inktrace/services/scorer/internal/gguf"
)

// family is the rules that a GGUF file names, where tokenizer.json spells them out.
type family struct {
	patterns               []string
	nfc, ignoreMerges, bos bool
}

// chatWords is the pattern of Llama 3 and Qwen, which differ in how many digits make a word.
func chatWords(digits string) []string {
	return []string{`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|` + digits + `| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`}
}

var families = map[string]family{
	"gpt-2":            {patterns: []string{gpt2Words}},
	"smollm":           {patterns: []string{`\p{N}`, gpt2Words}},
	"qwen2":            {patterns: chatWords(`\p{N}`), nfc: true},
	"deepseek-r1-qwen": {patterns: chatWords(`\p{N}`), nfc: true},
	"llama-bpe":        {patterns: chatWords(`\p{N}{1,3}`), ignoreMerges: true, bos: true},
}

// FromGGUF builds the tokenizer that a model file's metadata describe.
func FromGGUF(metadata gguf.Metadata) (*Tokenizer, error) {
	const key, normalToken = "tokenizer.ggml.", 1
	kind, name := metadata.Text(key+"model"), metadata.Text(key+"pre")
	f, known := families[name]
	if kind != "gpt2" || !known {
		return nil, fmt.Errorf("its tokenizer %q with the rules %q is %w: only those of SmolLM, Qwen, Llama 3 and GPT-2 are", kind, name, errors.ErrUnsupported)
	}
	tokens, _ := metadata[key+"tokens"].([]string)
	types, _ := metadata[key+"token_type"].([]int32)
	merges, _ := metadata[key+"merges"].([]string)
	if len(tokens) == 0 || len(types) != len(tokens) {
		return nil, errors.New("its vocabulary is missing or damaged")
	}

	m := bpe{Vocabulary: make(map[string]uint32, len(tokens)), IgnoreMerges: f.ignoreMerges}
	for id, token := range tokens {
		if _, taken := m.Vocabulary[token]; !taken && (types[id] == normalToken || !f.ignoreMerges) {
			m.Vocabulary[token] = uint32(id)
		}
	}
	for _, rule := range merges {
		left, right, _ := strings.Cut(rule, " ")
		m.Merges = append(m.Merges, mergeRule{left, right})
	}
	t, err := m.build(f.patterns, f.nfc)
	if err != nil {
		return nil, err
	}
	if add, said := metadata[key+"add_bos_token"].(bool); add || !said && f.bos {
		t.setPrefix([]uint32{uint32(metadata.Int(key + "bos_token_id"))})
	}
	return t, nil
}
