// Package safetensors reads parts of tensors from a file, without holding it in memory.
package safetensors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/x448/float16"

	"github.com/inktrace/inktrace/internal/bfloat16"
)

// File is an open safetensors file.
type File struct {
	file    *os.File
	start   int64 // of the data, after the header
	entries map[string]entry
}

type entry struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

// maxHeader is the format's own limit.
const maxHeader = 100_000_000

// Read parses the header of file, and checks that the data are all there.
func Read(file *os.File) (*File, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var length int64
	err = binary.Read(io.NewSectionReader(file, 0, 8), binary.LittleEndian, &length)
	if err != nil || length < 0 || length > min(maxHeader, info.Size()-8) {
		return nil, errors.New("it is cut off, or is not a safetensors file")
	}
	f := &File{file: file, start: 8 + length}
	if err := json.NewDecoder(io.NewSectionReader(file, 8, length)).Decode(&f.entries); err != nil {
		return nil, fmt.Errorf("its header is damaged: %w", err)
	}
	for _, e := range f.entries {
		if e.Offsets[1] > info.Size()-f.start {
			return nil, fmt.Errorf("it is cut off after %d bytes", info.Size())
		}
	}
	return f, nil
}

// Tensor is a vector or a matrix in a file.
type Tensor struct {
	file   io.ReaderAt
	name   string
	start  int64
	format format
}

type format struct {
	size   int
	decode func(dst []float32, src []byte)
}

var formats = map[string]format{
	"BF16": {bfloat16.Size, bfloat16.Decode},
	"F16": {2, func(dst []float32, src []byte) {
		for i := range dst {
			dst[i] = float16.Frombits(binary.LittleEndian.Uint16(src[2*i:])).Float32()
		}
	}},
	"F32": {4, func(dst []float32, src []byte) {
		for i := range dst {
			dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(src[4*i:]))
		}
	}},
}

// Has reports whether the file holds a tensor of that name.
func (f *File) Has(name string) bool {
	_, ok := f.entries[name]
	return ok
}

// Tensor finds a tensor, which must have the given shape.
func (f *File) Tensor(name string, shape ...int) (Tensor, error) {
	e, ok := f.entries[name]
	if !ok {
		return Tensor{}, fmt.Errorf("it has no tensor %s", name)
	}
	format, ok := formats[e.Type]
	if !ok {
		return Tensor{}, fmt.Errorf("tensor %s has type %q, not BF16, F16 or F32", name, e.Type)
	}
	size := int64(format.size)
	for _, n := range shape {
		size *= int64(n)
	}
	if !slices.Equal(e.Shape, shape) || e.Offsets[0] < 0 || e.Offsets[1]-e.Offsets[0] != size {
		return Tensor{}, fmt.Errorf("tensor %s has shape %v, but config.json implies %v", name, e.Shape, shape)
	}
	return Tensor{file: f.file, name: name, start: f.start + e.Offsets[0], format: format}, nil
}

// ReadAt fills dst with the values from index on, counting row by row.
func (t Tensor) ReadAt(dst []float32, index int) error {
	raw := make([]byte, len(dst)*t.format.size)
	if _, err := t.file.ReadAt(raw, t.start+int64(index)*int64(t.format.size)); err != nil {
		return fmt.Errorf("reading tensor %s: %w", t.name, err)
	}
	t.format.decode(dst, raw)
	for _, value := range dst {
		if value-value != 0 {
			return fmt.Errorf("tensor %s holds values that are not finite", t.name)
		}
	}
	return nil
}
