package scorer

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/scorer/internal/backend"
)

// letters returns a text of n tokens for the tiny model.
func letters(seed uint64, n int) string {
	random, text := rand.New(rand.NewPCG(seed, 0)), make([]byte, n)
	for i := range text {
		text[i] = byte('a' + random.IntN(26))
	}
	return string(text)
}

func TestNoPartGrowsWithTheText(t *testing.T) {
	c := start(t, Config{Model: fixture.TinyModel(t, map[string]any{"max_position_embeddings": 128})})
	const tokens = 8000
	states := 0
	for _, part := range fixture.Must(c.parts(&request{Text: letters(4, tokens), TokenLayers: []uint32{1, 2, 3, 4}})) {
		if size := proto.Size(part); size > partBytes+4096 {
			t.Errorf("a part has %d bytes", size)
		}
		states += len(part.TokenStates)
	}
	if states != tokens-1 {
		t.Errorf("got the states of %d tokens", states)
	}
}

func TestPooledStatesAreMeansOfUnitStates(t *testing.T) {
	c := start(t, Config{Model: fixture.TinyModel(t, map[string]any{"max_position_embeddings": 64})})
	ranges := []*scorerv1.Range{{End: 1}, {Start: 1, End: 30}, {Start: 40, End: 40}, {Start: 50, End: 170}, {Start: 180, End: 200}, {Start: 200, End: 210}}
	got := c.ask(&request{
		Text: letters(5, 210), MaxTokens: 190, NormalizeStates: true,
		TokenLayers: []uint32{2, 4}, PooledLayers: []uint32{2, 4}, PooledRanges: ranges,
	})
	if got.TotalTokens != 210 || len(got.TokenIds) != 190 || len(got.PooledStates) != len(ranges) {
		t.Fatalf("got %d of %d tokens, and %d ranges", len(got.TokenIds), got.TotalTokens, len(got.PooledStates))
	}
	for i, count := range []int{0, 29, 0, 120, 10, 0} {
		pooled, want := got.PooledStates[i], make([]float32, 2*72)
		if int(pooled.Tokens) != count || count == 0 && len(pooled.States) > 0 {
			t.Fatalf("range %d has %d tokens, want %d", i, pooled.Tokens, count)
		}
		for token := range count {
			var squares float64
			for j, value := range decode(got.TokenStates[int(ranges[i].Start)-1+token]) {
				want[j] += value / float32(count)
				squares += float64(value*value) / float64(len(want))
			}
			if math.Abs(squares-1) > 0.01 {
				t.Fatalf("a state has mean square %v", squares)
			}
		}
		if count > 0 {
			if each, _ := errorsOf(t, decode(pooled.States), want); each > 0.002 {
				t.Errorf("range %d is off by %v", i, each)
			}
		}
	}
}

func TestSpecialTokensAreOrdinaryText(t *testing.T) {
	if got := startTiny(t).score("<s>").TokenIds; !slices.Equal(got, []uint32{'<', 's', '>'}) {
		t.Errorf("got %v", got)
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	c := startTiny(t)
	for _, test := range []struct {
		request *request
		reason  wire.Reason
		says    string
	}{
		{&request{}, wire.EmptyText, "empty"},
		{&request{Text: " \n"}, wire.EmptyText, "empty"},
		{&request{Text: "a\x00b"}, wire.NotText, "binary"},
		{&request{Text: strings.Repeat("a", wire.MaxTextBytes+1)}, wire.TextTooLong, "4 MiB"},
		{&request{Text: "ab", StopLayer: 5}, wire.InvalidField, "stop_layer"},
		{&request{Text: "ab", StopLayer: 2, TokenLayers: []uint32{3}}, wire.InvalidField, "token_layers"},
		{&request{Text: "ab", TokenLayers: []uint32{0}}, wire.InvalidField, "token_layers"},
		{&request{Text: "ab", PooledLayers: []uint32{2, 2}}, wire.InvalidField, "pooled_layers"},
		{&request{Text: "ab", PooledRanges: []*scorerv1.Range{{End: 3}}}, wire.InvalidField, "pooled_ranges"},
		{&request{Text: "ab", PooledRanges: []*scorerv1.Range{{End: 2}, {Start: 1, End: 2}}}, wire.InvalidField, "pooled_ranges"},
	} {
		if _, err := c.parts(test.request); wire.ReasonOf(err) != test.reason || !strings.Contains(err.Error(), test.says) {
			t.Errorf("got %v, want %v about %q", err, test.reason, test.says)
		}
	}
}

// spoiled is a real backend whose results are changed.
type spoiled struct {
	backend.Backend
	spoil func(backend.Result)
}

func (s spoiled) Run(batch backend.Batch) ([]backend.Result, error) {
	results, err := s.Backend.Run(batch)
	s.spoil(results[0])
	return results, err
}

func TestNumbersThatAreNotFiniteAreAnError(t *testing.T) {
	ownCache(t)
	for name, spoil := range map[string]func(backend.Result){
		"logprob": func(r backend.Result) { r.Logprobs[1] = float32(math.NaN()) },
		"state":   func(r backend.Result) { r.States[1][5] = float32(math.Inf(1)) },
	} {
		model := fixture.Must(load(t.Context(), Config{Model: fixture.TinyModel(t, nil)}))
		model.backend = spoiled{model.backend, spoil}
		c := serve(t, fixture.Must(assemble(model, 0)))
		if parts, err := c.parts(&request{Text: "some text", TokenLayers: []uint32{1}}); wire.ReasonOf(err) != wire.BackendFailed || len(parts) > 0 {
			t.Errorf("a bad %s gave %d parts and %v", name, len(parts), err)
		}
	}
}

// meddler runs another batch at every chance.
type meddler struct {
	backend.Backend
	other backend.Batch
	turns int
}

func (*meddler) Wanted() bool { return true }

func (m *meddler) Interrupt() error {
	m.turns++
	_, err := m.Run(m.other)
	return err
}

func TestAnInterruptedPassGivesTheSameResult(t *testing.T) {
	ownCache(t)
	config := Config{Model: fixture.TinyModel(t, nil), Sibling: fixture.TinyModel(t, map[string]any{"rope_theta": 5}), Threads: 3}
	model := fixture.Must(load(t.Context(), config))
	fixture.Check(model.adopt(t.Context(), config))
	defer model.backend.Close()
	batch := func(tokens int) backend.Batch {
		ids := fixture.Must(model.tokenizer.Encode(letters(uint64(tokens), tokens))).IDs
		return backend.Batch{Sequences: []backend.Sequence{{Tokens: ids, From: 1, Layers: []int{2}}}, Depth: backend.Depth{Sibling: true}}
	}
	long, m := batch(400), &meddler{Backend: model.backend, other: batch(450)}
	want := fixture.Must(m.Run(long))
	if long.Interrupter = m; !reflect.DeepEqual(fixture.Must(m.Run(long)), want) || m.turns != 8 {
		t.Errorf("it differs, after %d interruptions", m.turns)
	}
}
