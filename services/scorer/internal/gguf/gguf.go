// Package gguf reads the metadata of llama.cpp's model files, and writes such files.
package gguf

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
)

const (
	magic   = "GGUF"
	version = 3

	typeString = 8
	typeArray  = 9
)

// scalars has a zero of each type of fixed size, at the number that the format gives it.
var scalars = []any{
	0: uint8(0), int8(0), uint16(0), int16(0), uint32(0), int32(0), float32(0), false,
	10: uint64(0), int64(0), float64(0),
}

// Metadata holds scalars, strings, and slices of either.
type Metadata map[string]any

// Int returns an integer of any width, or 0 if there is none.
func (m Metadata) Int(key string) int {
	switch value := reflect.ValueOf(m[key]); {
	case value.CanInt():
		return int(value.Int())
	case value.CanUint():
		return int(value.Uint())
	}
	return 0
}

// Text returns a string, or "" if there is none.
func (m Metadata) Text(key string) string {
	text, _ := m[key].(string)
	return text
}

var errDamaged = errors.New("it is cut off or damaged")

// Read returns a file's metadata.
func Read(path string) (Metadata, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	r := &reader{source: bufio.NewReader(file), left: info.Size()}
	var header struct {
		Magic          [4]byte
		Version        uint32
		Tensors, Pairs uint64
	}
	if r.read(&header); string(header.Magic[:]) != magic {
		return nil, errors.New("it is not a GGUF file")
	}
	if header.Version < 2 || header.Version > version {
		return nil, fmt.Errorf("version %d of GGUF is %w", header.Version, errors.ErrUnsupported)
	}
	metadata := Metadata{}
	for i := uint64(0); i < header.Pairs && r.err == nil; i++ {
		key := r.text()
		metadata[key] = r.value(r.kind())
	}
	return metadata, r.err
}

// reader gives zeros once it has failed.
type reader struct {
	source io.Reader
	left   int64
	err    error
}

func (r *reader) read(into any) {
	if r.err == nil && binary.Read(r.source, binary.LittleEndian, into) != nil {
		r.err = errDamaged
	}
	r.left -= int64(binary.Size(into))
}

func (r *reader) kind() (kind uint32) {
	r.read(&kind)
	return kind
}

// count reads a length, which is checked before any memory is spent on it.
func (r *reader) count() int {
	const most = 1 << 24 // far more than any vocabulary
	var n uint64
	if r.read(&n); r.err != nil || n > uint64(min(max(r.left, 0), most)) {
		r.err, n = errDamaged, 0
	}
	return int(n)
}

func (r *reader) text() string {
	text := make([]byte, r.count())
	r.read(text)
	return string(text)
}

func (r *reader) value(kind uint32) any {
	isArray := kind == typeArray
	if isArray {
		kind = r.kind()
	}
	switch {
	case kind == typeString && !isArray:
		return r.text()
	case kind == typeString:
		texts := make([]string, r.count())
		for i := range texts {
			texts[i] = r.text()
		}
		return texts
	case int(kind) >= len(scalars) || scalars[kind] == nil:
		r.err = errDamaged
		return nil
	case isArray:
		n := r.count()
		values := reflect.MakeSlice(reflect.SliceOf(reflect.TypeOf(scalars[kind])), n, n).Interface()
		r.read(values)
		return values
	}
	value := reflect.New(reflect.TypeOf(scalars[kind]))
	r.read(value.Interface())
	return value.Elem().Interface()
}
