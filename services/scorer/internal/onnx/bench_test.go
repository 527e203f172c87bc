//go:build cgo

package onnx_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/services/scorer/internal/backend"
	"github.com/inktrace/inktrace/services/scorer/internal/onnx"
	"github.com/inktrace/inktrace/services/scorer/internal/race"
)

// The bare pass is the export as it is, with all its logits.
func BenchmarkAgainstTheBareLibrary(b *testing.B) {
	path := fixture.Export(b, "onnx", "model.onnx")
	fixture.Check(onnx.Check(backend.Options{Library: fixture.Libraries(b)}))
	inputs, _, err := ort.GetInputOutputInfo(path)
	fixture.Check(err)
	var names []string
	for _, input := range inputs {
		names = append(names, input.Name)
	}
	options := fixture.Must(ort.NewSessionOptions())
	fixture.Check(options.SetIntraOpNumThreads(runtime.GOMAXPROCS(0)))
	session := fixture.Must(ort.NewDynamicAdvancedSession(path, names, []string{"logits"}, options))
	const vocabulary = 49152
	logits := make([]float32, backend.Window*vocabulary)

	race.Run(b, path, func(tokens []uint32) {
		n := int64(len(tokens))
		numbers := map[string][]int64{"attention_mask": slices.Repeat([]int64{1}, len(tokens))}
		for position, token := range tokens {
			numbers["input_ids"], numbers["position_ids"] = append(numbers["input_ids"], int64(token)), append(numbers["position_ids"], int64(position))
		}
		var values []ort.Value
		for _, input := range inputs {
			if strings.HasPrefix(input.Name, "past") {
				values = append(values, fixture.Must(ort.NewEmptyTensor[float32](ort.Shape{1, input.Dimensions[1], 0, input.Dimensions[3]})))
			} else {
				values = append(values, fixture.Must(ort.NewTensor(ort.Shape{1, n}, numbers[input.Name])))
			}
		}
		fixture.Check(session.Run(values, []ort.Value{fixture.Must(ort.NewTensor(ort.Shape{1, n, vocabulary}, logits))}))
	})
}
