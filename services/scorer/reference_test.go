package scorer

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
)

// reference is what transformers gives in fp32. See tools/golden/scorer.py.
type reference struct {
	Logprobs, Entropies, Variances []float32
	Ranks                          []uint32
	State                          []float32 `json:"last_state_at_layer_3"`
}

// compare checks all but the logprobs, and returns their errors.
func (want reference) compare(t *testing.T, c client, text string) (token, mean float64) {
	got := c.ask(&request{Text: text, TokenLayers: []uint32{3}})
	logs := func(ranks []uint32) (logs []float32) {
		for _, rank := range ranks {
			logs = append(logs, float32(math.Log(float64(rank))))
		}
		return logs
	}
	stateSize, _ := errorsOf(t, want.State, make([]float32, len(want.State)))
	for name, check := range map[string]struct {
		got, want []float32
		limit     float64
	}{
		"entropies": {got.Entropies, want.Entropies, 0.08},
		"variances": {got.Variances, want.Variances, 0.2},
		"log ranks": {logs(got.Ranks), logs(want.Ranks), 0.08},
		"state":     {decode(got.TokenStates[len(got.TokenStates)-1]), want.State, 0.06 * stateSize},
	} {
		if each, _ := errorsOf(t, check.got, check.want); !(each <= check.limit) {
			t.Errorf("%s are off by %.3f on average, over %.3f", name, each, check.limit)
		}
	}
	return errorsOf(t, got.Logprobs, want.Logprobs)
}

// eachFormat runs the default model from each kind of file that is faithful to it.
func eachFormat(t *testing.T, test func(*testing.T, client)) {
	t.Run("native", func(t *testing.T) { test(t, startReal(t)) })
	for _, file := range []string{"f16.gguf", "q8_0.gguf", "onnx/model.onnx"} {
		t.Run(file, func(t *testing.T) {
			test(t, start(t, Config{Model: fixture.Export(t, file), Library: fixture.Libraries(t)}))
		})
	}
}

func TestDefaultModelMatchesTransformers(t *testing.T) { eachFormat(t, checkAgainstTransformers) }

func checkAgainstTransformers(t *testing.T, c client) {
	references := fixture.Golden[map[string]reference]("real.json")
	var tokenError, textError float64
	for name, want := range references {
		var text string
		var from, length int
		if _, err := fmt.Sscanf(name, "opticks %d %d", &from, &length); err == nil {
			text = fixture.Opticks(from, length)
		} else {
			text = fixture.Example(name)
		}
		token, mean := want.compare(t, c, text)
		tokenError += token / float64(len(references))
		textError += mean / float64(len(references))
	}
	t.Logf("mean error: %.4f a token, %.4f a text", tokenError, textError)
	if !(tokenError <= 0.08 && textError <= 0.015) {
		t.Error("the error is over 0.08 a token or 0.015 a text")
	}
}

type tinyReferences struct {
	Text   string
	BOS    reference
	Models map[string]struct {
		reference
		Changes map[string]any
	}
	Sibling        map[string]any
	CrossEntropies []float32 `json:"cross_entropies"`
}

type referenceTokens struct {
	Texts  map[string][]uint32
	Corpus map[string]string
}

func TestTokensMatchHuggingFace(t *testing.T) {
	eachFormat(t, func(t *testing.T, c client) {
		for text, want := range fixture.Golden[referenceTokens]("tokens.json").Texts {
			if got := c.score(text).TokenIds; !slices.Equal(got, want) {
				t.Errorf("%q: got %v, want %v", text, got, want)
			}
		}
	})
}

func TestTokensMatchHuggingFaceOnTheCorpus(t *testing.T) {
	c := startReal(t)
	for path, want := range fixture.Golden[referenceTokens]("tokens.json").Corpus {
		digest := sha256.New()
		for _, row := range fixture.Corpus(t, path) {
			fixture.Check(binary.Write(digest, binary.LittleEndian, fixture.Must(c.scorer.tokenizer.Encode(row.Text)).IDs))
		}
		if hex.EncodeToString(digest.Sum(nil)) != want {
			t.Errorf("the ids of %s differ", path)
		}
	}
}
