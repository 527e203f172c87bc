package tokenizer

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/services/scorer/internal/hub"
)

func load(t *testing.T, top, model string) *Tokenizer {
	folder := hub.Folder{Dir: t.TempDir()}
	fixture.Write(filepath.Join(folder.Dir, File), `{`+top+`, "model": {"type": "BPE", `+model+`
		"vocab": {"a": 0, "b": 1, "c": 2, "Ġ": 3, "1": 4, "bc": 5, "ab": 6, "aa": 7, "Ġa": 8, "11": 9, "abc": 10},
		"merges": ["b c", ["a", "b"], "a a", "Ġ a", "1 1"]}}`)
	return fixture.Must(Load(t.Context(), folder, "."))
}

func TestEncode(t *testing.T) {
	const (
		bytes  = `"pre_tokenizer": {"type": "ByteLevel"}`
		digits = `"pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "Digits", "individual_digits": true}, {"type": "ByteLevel"}]}`
		split  = `"pre_tokenizer": {"type": "Sequence", "pretokenizers": [
			{"type": "Split", "behavior": "Isolated", "pattern": {"Regex": "c"}}, {"type": "ByteLevel", "use_regex": false}]}`
	)
	for _, test := range []struct {
		name, top, model, text string
		ids, offsets           []uint32
	}{
		{"the lowest rank merges first", bytes, "", "abc", []uint32{0, 5}, []uint32{0, 1}},
		{"then the leftmost", bytes, "", "aaa", []uint32{7, 0}, []uint32{0, 2}},
		{"the last space goes with the word", bytes, "", "b  a", []uint32{1, 3, 8}, []uint32{0, 1, 2}},
		{"a byte without a token is dropped", bytes, "", "éab", []uint32{6}, []uint32{2}},
		{"digits merge", bytes, "", "11", []uint32{9}, []uint32{0}},
		{"unless they stand alone", digits, "", "11", []uint32{4, 4}, []uint32{0, 1}},
		{"a split keeps both sides", split, "", "abc", []uint32{6, 2}, []uint32{0, 2}},
		{"a known word may skip merging", bytes, `"ignore_merges": true,`, "abc", []uint32{10}, []uint32{0}},
	} {
		got := fixture.Must(load(t, test.top, test.model).Encode(test.text))
		if !slices.Equal(got.IDs, test.ids) || !slices.Equal(got.Offsets, test.offsets) {
			t.Errorf("%s: got %v", test.name, got)
		}
	}

	if got := fixture.Must(load(t, bytes, "").Encode(strings.Repeat("a", 200_000))); len(got.IDs) != 100_000 {
		t.Errorf("a very long word gave %d tokens", len(got.IDs))
	}
}

func TestThePostProcessorGivesThePrefix(t *testing.T) {
	got := load(t, `"pre_tokenizer": {"type": "ByteLevel"}, "post_processor": {"type": "Sequence", "processors": [{"type": "ByteLevel"},
		{"type": "TemplateProcessing", "single": [{"SpecialToken": {"id": "<s>"}}, {"Sequence": {"id": "A"}}], "special_tokens": {"<s>": {"ids": [11]}}}]}`, "")
	if !slices.Equal(got.Prefix, []uint32{11}) || got.Size != 12 {
		t.Errorf("got prefix %v and size %d", got.Prefix, got.Size)
	}
}
