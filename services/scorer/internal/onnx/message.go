package onnx

import (
	"errors"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// message is a protobuf message that is edited without its schema. Its fields
// are views of the file, so gigabytes of weights are never copied.
type message []field

type field struct {
	number protowire.Number
	kind   protowire.Type
	// value is the content of a length-delimited field, and the encoding of any other.
	value []byte
}

var errDamaged = errors.New("it is cut off, or is not an ONNX file")

func parse(data []byte) (m message, err error) {
	for len(data) > 0 {
		number, kind, n := protowire.ConsumeTag(data)
		if n < 0 {
			return nil, errDamaged
		}
		data = data[n:]
		if n = protowire.ConsumeFieldValue(number, kind, data); n < 0 {
			return nil, errDamaged
		}
		value := data[:n]
		if kind == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(value)
		}
		m, data = append(m, field{number, kind, value}), data[n:]
	}
	return m, nil
}

func (m message) encode() (data []byte) {
	for _, f := range m {
		if data = protowire.AppendTag(data, f.number, f.kind); f.kind == protowire.BytesType {
			data = protowire.AppendVarint(data, uint64(len(f.value)))
		}
		data = append(data, f.value...)
	}
	return data
}

func text(number protowire.Number, value string) field {
	return field{number, protowire.BytesType, []byte(value)}
}

func integer(number protowire.Number, value int) field {
	return field{number, protowire.VarintType, protowire.AppendVarint(nil, uint64(value))}
}

func nested(number protowire.Number, fields ...field) field {
	return field{number, protowire.BytesType, message(fields).encode()}
}

func (m message) values(number protowire.Number) (values [][]byte) {
	for _, f := range m {
		if f.number == number {
			values = append(values, f.value)
		}
	}
	return values
}

func (m message) texts(number protowire.Number) (texts []string) {
	for _, value := range m.values(number) {
		texts = append(texts, string(value))
	}
	return texts
}

func (m message) text(number protowire.Number) string { return append(m.texts(number), "")[0] }

// integers takes them packed or not.
func (m message) integers(number protowire.Number) (all []int64) {
	for _, data := range m.values(number) {
		for value, n := protowire.ConsumeVarint(data); n > 0; value, n = protowire.ConsumeVarint(data) {
			all, data = append(all, int64(value)), data[n:]
		}
	}
	return all
}

func (m message) integer(number protowire.Number) int64 { return append(m.integers(number), 0)[0] }

// children returns the messages in a field. One that is damaged is empty, which the runtime refuses.
func (m message) children(number protowire.Number) (children []message) {
	for _, value := range m.values(number) {
		child, _ := parse(value)
		children = append(children, child)
	}
	return children
}

func (m message) child(number protowire.Number) message { return append(m.children(number), nil)[0] }

func (m message) without(numbers ...protowire.Number) message {
	return slices.DeleteFunc(slices.Clone(m), func(f field) bool { return slices.Contains(numbers, f.number) })
}
