package gguf

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/x448/float16"

	"github.com/inktrace/inktrace/internal/kernel"
)

// alignment is the format's default, for the start of each tensor.
const alignment = 32

// Tensor is a vector, which is stored as F32, or a matrix, which is stored as F16.
type Tensor struct {
	Name string
	// Rows is 0 for a vector.
	Rows, Cols int
	Row        func(dst []float32, row int) error
}

func (t Tensor) size() int {
	if t.Rows == 0 {
		return 4 * t.Cols
	}
	return 2 * t.Rows * t.Cols
}

// Write writes a whole file.
func Write(to io.Writer, metadata Metadata, tensors []Tensor) error {
	header := appendAll([]byte(magic), uint32(version), uint64(len(tensors)), uint64(len(metadata)))
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		header = appendValue(appendAll(header, key), reflect.ValueOf(metadata[key]))
	}
	offset := 0
	for _, t := range tensors {
		const f32, f16 = uint32(0), uint32(1)
		if header = appendAll(header, t.Name); t.Rows == 0 {
			header = appendAll(header, uint32(1), uint64(t.Cols), f32, uint64(offset))
		} else {
			header = appendAll(header, uint32(2), uint64(t.Cols), uint64(t.Rows), f16, uint64(offset))
		}
		offset += kernel.RoundUp(t.size(), alignment)
	}

	w := bufio.NewWriterSize(to, 1<<20) // it keeps its first error for Flush
	_, _ = w.Write(append(header, padding(len(header))...))
	for _, t := range tensors {
		if err := t.write(w); err != nil {
			return err
		}
		_, _ = w.Write(padding(t.size()))
	}
	return w.Flush()
}

func padding(size int) []byte { return make([]byte, kernel.RoundUp(size, alignment)-size) }

func (t Tensor) write(w io.Writer) error {
	values := make([]float32, t.Cols)
	var encoded []byte
	for row := range max(t.Rows, 1) {
		if err := t.Row(values, row); err != nil {
			return err
		}
		encoded = encoded[:0]
		for _, value := range values {
			if t.Rows == 0 {
				encoded = binary.LittleEndian.AppendUint32(encoded, math.Float32bits(value))
			} else if half := float16.Fromfloat32(value); half.IsFinite() {
				encoded = binary.LittleEndian.AppendUint16(encoded, half.Bits())
			} else {
				return fmt.Errorf("tensor %s has values too large for F16", t.Name)
			}
		}
		if _, err := w.Write(encoded); err != nil {
			return err
		}
	}
	return nil
}

func appendAll(dst []byte, values ...any) []byte {
	for _, value := range values {
		if text, ok := value.(string); ok {
			dst = append(binary.LittleEndian.AppendUint64(dst, uint64(len(text))), text...)
		} else {
			dst, _ = binary.Append(dst, binary.LittleEndian, value) // it takes every one of scalars
		}
	}
	return dst
}

func appendValue(dst []byte, value reflect.Value) []byte {
	kindOf := func(t reflect.Type) uint32 {
		if t.Kind() == reflect.String {
			return typeString
		}
		return uint32(slices.Index(scalars, reflect.Zero(t).Interface()))
	}
	if value.Kind() != reflect.Slice {
		return appendAll(dst, kindOf(value.Type()), value.Interface())
	}
	dst = appendAll(dst, uint32(typeArray), kindOf(value.Type().Elem()), uint64(value.Len()))
	for _, element := range value.Seq2() {
		dst = appendAll(dst, element.Interface())
	}
	return dst
}
