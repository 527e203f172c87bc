package tokenizer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/dlclark/regexp2/v2"

	"github.com/inktrace/inktrace/services/scorer/internal/hub"
)

// The files that describe a tokenizer. A model need not have ConfigFile.
const (
	File       = "tokenizer.json"
	ConfigFile = "tokenizer_config.json"
)

// definition is the part of tokenizer.json that decides a text's ids.
type definition struct {
	Normalizer    *step `json:"normalizer"`
	PreTokenizer  *step `json:"pre_tokenizer"`
	PostProcessor *step `json:"post_processor"`
	AddedTokens   []struct {
		ID      uint32 `json:"id"`
		Content string `json:"content"`
	} `json:"added_tokens"`
	Model bpe `json:"model"`
}

type bpe struct {
	Type         string            `json:"type"`
	Vocabulary   map[string]uint32 `json:"vocab"`
	Merges       []mergeRule       `json:"merges"`
	IgnoreMerges bool              `json:"ignore_merges"`
	ByteFallback bool              `json:"byte_fallback"`
	WordPrefix   string            `json:"continuing_subword_prefix"`
	WordSuffix   string            `json:"end_of_word_suffix"`
}

// mergeRule is written as "a b" or as ["a", "b"].
type mergeRule [2]string

func (r *mergeRule) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[2]string)(r))
	}
	var rule string
	err := json.Unmarshal(data, &rule)
	r[0], r[1], _ = strings.Cut(rule, " ")
	return err
}

// Load reads the tokenizer in a directory of folder.
func Load(ctx context.Context, folder hub.Folder, dir string) (*Tokenizer, error) {
	file, configFile := path.Join(dir, File), path.Join(dir, ConfigFile)
	if err := cmp.Or(folder.Fetch(ctx, file), folder.FetchIfAny(ctx, configFile)); err != nil {
		return nil, err
	}
	var d definition
	if err := readJSON(folder.Path(file), &d); err != nil {
		return nil, folder.Blame(file, err)
	}
	t, err := d.build()
	if err != nil {
		return nil, folder.Blame(file, err)
	}
	prefix := d.PostProcessor.prefix()
	if prefix == nil {
		if prefix, err = d.configuredPrefix(folder.Path(configFile)); err != nil {
			return nil, folder.Blame(configFile, err)
		}
	}
	t.setPrefix(prefix)
	return t, nil
}

func (t *Tokenizer) setPrefix(prefix []uint32) {
	t.Prefix = prefix
	for _, id := range prefix {
		t.Size = max(t.Size, int(id)+1)
	}
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func (d *definition) build() (*Tokenizer, error) {
	model := d.Model
	if model.Type != "BPE" || model.ByteFallback || model.WordPrefix+model.WordSuffix != "" {
		return nil, fmt.Errorf("a tokenizer other than byte-level BPE is %w", errors.ErrUnsupported)
	}
	normalizers := d.Normalizer.flatten()
	for _, n := range normalizers {
		if n.Type != "NFC" {
			return nil, fmt.Errorf("the normalizer %q is %w", n.Type, errors.ErrUnsupported)
		}
	}
	patterns, err := d.PreTokenizer.patterns()
	if err != nil {
		return nil, err
	}
	return model.build(patterns, len(normalizers) > 0)
}

func (model bpe) build(patterns []string, nfc bool) (*Tokenizer, error) {
	t := &Tokenizer{nfc: nfc, merges: make(map[pair]merge, len(model.Merges))}
	for _, pattern := range patterns {
		splitter, err := regexp2.Compile(pattern)
		if err != nil {
			return nil, err
		}
		t.splitters = append(t.splitters, splitter)
	}
	for _, id := range model.Vocabulary {
		t.Size = max(t.Size, int(id)+1)
	}
	for rank, rule := range model.Merges {
		var ids [3]int32
		for i, token := range [3]string{rule[0], rule[1], rule[0] + rule[1]} {
			id, ok := model.Vocabulary[token]
			if !ok {
				return nil, fmt.Errorf("merge %d uses a token that is not in the vocabulary", rank)
			}
			ids[i] = int32(id)
		}
		t.merges[pair{ids[0], ids[1]}] = merge{int32(rank), ids[2]}
	}

	alphabet := byteAlphabet()
	for letter, b := range alphabet {
		t.bytes[b] = absent
		if id, ok := model.Vocabulary[string(letter)]; ok {
			t.bytes[b] = int32(id)
		}
	}
	if model.IgnoreMerges {
		t.words = make(map[string]uint32, len(model.Vocabulary))
		for token, id := range model.Vocabulary {
			var word []byte
			for _, letter := range token {
				word = append(word, alphabet[letter])
			}
			t.words[string(word)] = id
		}
	}
	return t, nil
}

// byteAlphabet maps the letters that vocabularies are spelt in to the bytes they stand for.
func byteAlphabet() map[rune]byte {
	alphabet, spare := map[rune]byte{}, rune(256)
	for b := range rune(256) {
		if b > ' ' && b <= '~' || b >= '¡' && b != 0xad {
			alphabet[b] = byte(b)
		} else {
			alphabet[spare] = byte(b)
			spare++
		}
	}
	return alphabet
}

// configuredPrefix returns the beginning-of-text token if add_bos_token asks for one.
func (d *definition) configuredPrefix(path string) ([]uint32, error) {
	var config struct {
		Add   bool `json:"add_bos_token"`
		Token any  `json:"bos_token"`
	}
	if err := readJSON(path, &config); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if !config.Add {
		return nil, nil
	}
	if object, ok := config.Token.(map[string]any); ok {
		config.Token = object["content"]
	}
	for _, added := range d.AddedTokens {
		if config.Token == added.Content {
			return []uint32{added.ID}, nil
		}
	}
	return nil, errors.New("add_bos_token is set, but bos_token is not among the added tokens")
}
