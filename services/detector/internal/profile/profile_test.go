package profile

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
	"testing"

	scorerv1 "github.com/inktrace/inktrace/gen/go/inktrace/scorer/v1"
	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/internal/wire"
	"github.com/inktrace/inktrace/services/detector/internal/method"
	"github.com/inktrace/inktrace/services/detector/internal/reading"
)

var models = []*scorerv1.Model{
	{Name: "HuggingFaceTB/SmolLM2-135M-Instruct", Layers: 30, HiddenSize: 576, Window: 2048},
	{Name: "HuggingFaceTB/SmolLM2-360M-Instruct", Layers: 32, HiddenSize: 960, Window: 2048},
}

var dk = fixture.Must(method.Find("dk"))[0]

// shippedFor returns a shipped file, and a reader whose model behaves just as that file's did.
func shippedFor(model *scorerv1.Model, name string) (*File, *reading.Reader) {
	files := fixture.Must(parseAll(shipped, "", fixture.Must(fs.Glob(shipped, "shipped/*."+name+extension))))
	file := files[slices.IndexFunc(files, func(f *File) bool { return f.Model == model.Name })]
	return file, &reading.Reader{Model: model, Fingerprint: slices.Clone(file.Fingerprint)}
}

func TestShippedWeightsAreWholeAndSurviveSaving(t *testing.T) {
	for _, model := range models {
		for _, kind := range method.Kinds[:method.MainKinds] {
			name := kind.Name
			_, reader := shippedFor(model, name)
			p := fixture.Must(new(Library).Bind(kind, reader))
			for _, language := range []string{"en", "zh"} {
				if band := p.Calibrations[""].Find(language, 400); band == nil || band.LowestRate() > 0.01 {
					t.Errorf("%s on %s does not support 1%% in %s", name, model.Name, language)
				}
			}
			if again := fixture.Must(fixture.Must(Open(fixture.Must(p.Save(t.TempDir())))).Bind(kind, reader)); again.ID != p.ID {
				t.Errorf("%s became %s", p.ID, again.ID)
			}
		}
	}
}

func TestEightBitErrorPassesAndAnotherModelDoesNot(t *testing.T) {
	for size, want := range map[float32]bool{0.2: true, 0.5: false} {
		_, reader := shippedFor(models[0], "dk")
		for i := range reader.Fingerprint {
			reader.Fingerprint[i] += size * float32(i%2*2-1)
		}
		if _, err := new(Library).Bind(dk, reader); (err == nil) != want || !want && wire.ReasonOf(err) != wire.ModelMismatch {
			t.Errorf("an error of %v a token gave %v", size, err)
		}
	}
}

func TestEditedFilesAreRefused(t *testing.T) {
	for says, edit := range map[string]func(*File){
		"newer inktrace": func(f *File) { f.Version++ },
		"is damaged":     func(f *File) { f.Weights = json.RawMessage(`{"beta": 1, "regression": {"weights": [1]}}`) },
		"missing":        func(f *File) { slices.Reverse(f.Calibration["en"][0].Human) },
	} {
		file, reader := shippedFor(models[0], "dk")
		edit(file)
		var stored bytes.Buffer
		zipped := gzip.NewWriter(&stored)
		fixture.Check(json.NewEncoder(zipped).Encode(file))
		fixture.Check(zipped.Close())
		parsed, err := parse("edited", &stored)
		if err == nil {
			_, err = (&Library{[]*File{parsed}}).Bind(dk, reader)
		}
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want it to say %q", err, says)
		}
	}
}
