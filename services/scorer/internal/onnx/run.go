package onnx

import (
	"errors"
	"fmt"
	"strings"

	"github.com/inktrace/inktrace/services/scorer/internal/backend"
)

// headRows is how many tokens' logits exist at a time.
const headRows = 256

// tensor is an input of a session, or the shape of an empty one.
type tensor struct {
	shape    []int64
	element  int64
	integers []int64
	floats   []float32
}

// Run implements backend.Backend. Each sequence runs alone, so none is padded.
func (m *Model) Run(batch backend.Batch) ([]backend.Result, error) {
	s := m.body
	if batch.StopLayer > 0 && batch.StopLayer <= (m.info.Layers+1)/2 {
		var err error
		if s, err = m.half(); err != nil {
			return nil, err
		}
	}
	results := make([]backend.Result, len(batch.Sequences))
	for i, sequence := range batch.Sequences {
		results[i] = backend.NewResult(sequence, batch.Depth, m.info.Hidden)
		inputs, err := m.inputs(s.inputs, sequence.Tokens)
		if err != nil {
			return nil, err
		}
		outputs, err := s.run(inputs, len(sequence.Tokens), m.info.Hidden)
		if err == nil {
			err = m.finish(sequence, outputs, &results[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

// inputs fills those of the usual exports.
func (m *Model) inputs(declared []message, tokens []uint32) (inputs []tensor, err error) {
	for _, input := range declared {
		name, kind := input.text(valueName), input.child(valueType).child(typeTensor)
		t := tensor{shape: []int64{1, int64(len(tokens))}, element: kind.integer(tensorType)}
		for position, token := range tokens {
			if value, known := map[string]int{"input_ids": int(token), "attention_mask": 1, "position_ids": position}[name]; known {
				t.integers = append(t.integers, int64(value))
			}
		}
		if sizes := kind.child(tensorShape).children(shapeSize); strings.HasPrefix(name, "past") && len(sizes) == 4 {
			t.shape = []int64{1, sizes[1].integer(sizeValue), 0, m.headSize}
		} else if t.integers == nil {
			return nil, fmt.Errorf("the input %q is %w", name, errors.ErrUnsupported)
		}
		inputs = append(inputs, t)
	}
	return inputs, nil
}

// finish takes the body's outputs into a result.
func (m *Model) finish(sequence backend.Sequence, outputs [][]float32, result *backend.Result) error {
	hidden, vocabulary := m.info.Hidden, m.info.Vocabulary
	for layer, states := range result.States {
		copy(states, outputs[layer-1][sequence.From*hidden:])
	}
	for done := 0; done < len(result.Logprobs); done += headRows {
		rows := min(headRows, len(result.Logprobs)-done)
		input := tensor{shape: []int64{1, int64(rows), int64(hidden)}, floats: outputs[len(outputs)-1][(sequence.From-1+done)*hidden:]}
		logits, err := m.head.run([]tensor{input}, rows, vocabulary)
		if err != nil {
			return err
		}
		predictions := make([]backend.Prediction, rows)
		for r := range predictions {
			predictions[r] = backend.Prediction{
				Logits: logits[0][r*vocabulary:][:vocabulary], Token: sequence.Tokens[sequence.From+done+r], Result: result, Index: done + r,
			}
		}
		if err := backend.Reduce(predictions, m.options.Threads); err != nil {
			return err
		}
	}
	return nil
}
