package llamacpp

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/inktrace/inktrace/services/scorer/internal/backend"
)

// pass is one call of llama_decode.
type pass struct {
	rows      []row
	stopLayer int
	// missing are the layers whose states are wanted and have not come.
	missing map[int]bool
	// last is set if no later pass needs this one's keys and values, so that it may stop early.
	last, stopped bool
}

// row is one token of a pass.
type row struct {
	sequence     *backend.Sequence
	result       *backend.Result
	id, position int
	output       bool // whether it goes through the last layer and the output layer
}

// Run implements backend.Backend. Short sequences share a pass, and a long one takes several.
func (m *Model) Run(b backend.Batch) ([]backend.Result, error) {
	results := make([]backend.Result, len(b.Sequences))
	var rows []row
	id := 0
	for i := range b.Sequences {
		sequence := &b.Sequences[i]
		results[i] = backend.NewResult(*sequence, b.Depth, m.info.Hidden)
		// Every token of a pass meets every key in memory, masked or not, so that holds as few as it can.
		if len(rows)+len(sequence.Tokens) > m.chunk || id == mostSequences {
			if err := m.runTogether(rows, b.StopLayer); err != nil {
				return nil, err
			}
			rows, id = rows[:0], 0
		}
		for position := range sequence.Tokens {
			rows = append(rows, row{sequence, &results[i], id, position, position+1 >= sequence.From && b.StopLayer%m.info.Layers == 0})
		}
		id++
	}
	return results, m.runTogether(rows, b.StopLayer)
}

func (m *Model) runTogether(rows []row, stopLayer int) error {
	defer func() { m.pass = pass{} }()
	m.clearMemory(m.memory(m.context), false)
	for len(rows) > 0 {
		n := min(len(rows), m.chunk)
		m.pass = pass{rows: rows[:n], stopLayer: stopLayer, last: n == len(rows), missing: map[int]bool{}}
		rows = rows[n:]
		m.fill()
		const aborted = 2
		if status := m.decode(m.context, m.batch); status != 0 && (status != aborted || !m.pass.stopped) {
			return fmt.Errorf("llama.cpp failed with status %d: %s", status, complaint())
		}
		if len(m.pass.missing) > 0 {
			return errNoStates
		}
		if err := m.reduce(); err != nil {
			return err
		}
	}
	return nil
}

// fill puts the pass into the library's batch.
func (m *Model) fill() {
	b, n := &m.batch, len(m.pass.rows)
	b.Count = int32(n)
	for i, r := range m.pass.rows {
		unsafe.Slice(b.Tokens, n)[i], unsafe.Slice(b.Positions, n)[i] = int32(r.sequence.Tokens[r.position]), int32(r.position)
		unsafe.Slice(b.SequenceCount, n)[i], *unsafe.Slice(b.Sequences, n)[i] = 1, int32(r.id)
		unsafe.Slice(b.Outputs, n)[i] = r.output
		if r.position >= r.sequence.From {
			for _, layer := range r.sequence.Layers {
				m.pass.missing[layer] = true
			}
		}
	}
}

func (m *Model) reduce() error {
	predictions := slices.Grow([]backend.Prediction(nil), len(m.pass.rows))
	for i, r := range m.pass.rows {
		if next := r.position + 1; r.output && m.pass.stopLayer == 0 && next < len(r.sequence.Tokens) {
			predictions = append(predictions, backend.Prediction{
				Logits: unsafe.Slice(m.logits(m.context, int32(i)), m.info.Vocabulary),
				Token:  r.sequence.Tokens[next], Result: r.result, Index: next - r.sequence.From,
			})
		}
	}
	return backend.Reduce(predictions, m.threads)
}
