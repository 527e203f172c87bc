package safetensors

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
)

func TestEveryTypeDecodes(t *testing.T) {
	header := `{"__metadata__": {"format": "pt"},
		"BF16": {"dtype": "BF16", "shape": [3], "data_offsets": [0, 6]},
		"F16": {"dtype": "F16", "shape": [3], "data_offsets": [6, 12]},
		"F32": {"dtype": "F32", "shape": [3], "data_offsets": [12, 24]}}`
	data := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	data = fixture.Must(binary.Append(data, binary.LittleEndian, []uint16{0, 0x3fc0, 0xc000, 0, 0x3e00, 0xc000}))
	data = fixture.Must(binary.Append(data, binary.LittleEndian, []float32{0, 1.5, -2}))
	file := fixture.Must(os.Open(fixture.Write(filepath.Join(t.TempDir(), "tensors"), data)))
	defer file.Close()

	for name := range formats {
		got := make([]float32, 2)
		fixture.Check(fixture.Must(fixture.Must(Read(file)).Tensor(name, 3)).ReadAt(got, 1))
		if !slices.Equal(got, []float32{1.5, -2}) {
			t.Errorf("%s gave %v", name, got)
		}
	}
}
