package scorer

import (
	"math"
	"os"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/bfloat16"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/serving"
	"github.com/inktrace/inktrace/internal/wire"
)

type (
	request  = scorerv1.TokenLogprobsRequest
	response = scorerv1.TokenLogprobsResponse
)

// client calls a scorer over gRPC.
type client struct {
	scorerv1.ScorerServiceClient
	t      testing.TB
	scorer *Scorer
}

func serve(t testing.TB, s *Scorer) client {
	server := serving.Config{}.Start(s)
	conn := fixture.Must(server.Dial())
	t.Cleanup(func() {
		conn.Close()
		server.Stop(0)
		fixture.Check(s.Close())
	})
	return client{scorerv1.NewScorerServiceClient(conn), t, s}
}

// ownCache keeps packed test models out of the user's cache.
func ownCache(t testing.TB) {
	dir := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, dir)
	}
}

func start(t testing.TB, config Config) client {
	ownCache(t)
	return serve(t, fixture.Must(New(t.Context(), config)))
}

// refuses checks that a scorer does not start, with a message that has each of says.
func refuses(t testing.TB, config Config, says ...string) {
	t.Helper()
	ownCache(t)
	_, err := New(t.Context(), config)
	for _, want := range says {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to say %q", err, want)
		}
	}
}

func startTiny(t testing.TB) client { return start(t, Config{Model: fixture.TinyModel(t, nil)}) }

func startReal(t testing.TB) client {
	t.Setenv("HF_HUB_OFFLINE", "1")
	s, err := New(t.Context(), Config{})
	if err != nil {
		fixture.SkipWithoutModel(t, err.Error())
		t.Fatal(err)
	}
	return serve(t, s)
}

func (c client) parts(r *request) (parts []*response, err error) {
	err = wire.Receive(fixture.Must(c.TokenLogprobs(c.t.Context(), r)), func(part *response) error {
		parts = append(parts, part)
		return nil
	})
	return parts, err
}

func (c client) ask(r *request) *response {
	whole := &response{}
	for _, part := range fixture.Must(c.parts(r)) {
		proto.Merge(whole, part)
	}
	return whole
}

func (c client) score(text string) *response { return c.ask(&request{Text: text}) }

func decode(states []byte) []float32 {
	values := make([]float32, len(states)/bfloat16.Size)
	bfloat16.Decode(values, states)
	return values
}

// errorsOf returns the mean absolute difference, and the absolute difference of the means.
func errorsOf(t testing.TB, got, want []float32) (each, mean float64) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("got %d values, want %d", len(got), len(want))
	}
	for i := range want {
		difference := float64(got[i]-want[i]) / float64(len(want))
		each, mean = each+math.Abs(difference), mean+difference
	}
	return each, math.Abs(mean)
}

func edit(path string, change func([]byte) []byte) {
	fixture.Write(path, change(fixture.Must(os.ReadFile(path))))
}
