package native

import (
	"cmp"
	"math"
	"sync"

	"github.com/inktrace/inktrace/internal/kernel"
	"github.com/inktrace/inktrace/services/scorer/internal/backend"
)

// blockRows is the most tokens that a worker takes through a layer at once.
// Their activations stay in its second-level cache while the weights stream by.
const blockRows = 16 * kernel.TileRows

// pass is one run of the model over a batch. The sequences lie end to end, a
// row for each token, and the rows are cut into blocks for the workers.
type pass struct {
	batch   backend.Batch
	results []backend.Result
	depth   int // the number of layers to run
	blocks  []block
}

// activations have a row for each token of a pass.
type activations struct {
	residual kernel.Matrix
	// qkv holds three layers in turn, so that one block may run ahead of another.
	qkv [3]kernel.Matrix
	// cos and sin have a row for each position in a sequence.
	cos, sin kernel.Matrix
}

// block is rows [from, to) of a pass.
type block struct {
	from, to int
	segments []segment
}

// segment is the part of one sequence that lies in a block.
type segment struct {
	sequence int
	start    int // the row of the sequence's first token
	from, to int // positions in the sequence
}

// Run implements backend.Backend.
func (m *Model) Run(batch backend.Batch) ([]backend.Result, error) {
	if batch.Sibling {
		// It leaves its last states in its activations, where the output layer finds them.
		body := backend.Batch{Depth: backend.Depth{StopLayer: m.sibling.config.Layers}}
		for _, sequence := range batch.Sequences {
			body.Sequences = append(body.Sequences, backend.Sequence{Tokens: sequence.Tokens, From: sequence.From})
		}
		if _, err := m.sibling.Run(body); err != nil {
			return nil, err
		}
	}
	rows := countRows(batch)
	// Every thread gets as many blocks as the others.
	p := m.newPass(batch, kernel.RoundUp((rows+blockRows-1)/blockRows, m.threads))
	order := newSchedule(p.stages(), len(p.blocks))

	var group sync.WaitGroup
	errs := make([]error, min(m.threads, len(p.blocks)))
	for i := range errs {
		w := &m.workers[i]
		group.Go(func() {
			w.pass = p
			for stage, block := range order.tasks {
				errs[i] = cmp.Or(errs[i], w.run(stage, p.blocks[block]))
			}
			w.pass = nil
		})
	}
	group.Wait()
	return p.results, cmp.Or(errs...)
}

func countRows(batch backend.Batch) (rows int) {
	for _, sequence := range batch.Sequences {
		rows += len(sequence.Tokens)
	}
	return rows
}

// newPass cuts batch into at most the given number of blocks, of whole tiles.
func (m *Model) newPass(batch backend.Batch, blocks int) *pass {
	p := &pass{batch: batch, depth: cmp.Or(batch.StopLayer, m.config.Layers)}
	rows := countRows(batch)
	tiles := (rows + kernel.TileRows - 1) / kernel.TileRows
	blocks = min(blocks, tiles)
	for i := range blocks {
		b := block{from: i * tiles / blocks * kernel.TileRows, to: min((i+1)*tiles/blocks*kernel.TileRows, rows)}
		start := 0
		for s, sequence := range batch.Sequences {
			if from, to := max(b.from-start, 0), min(b.to-start, len(sequence.Tokens)); from < to {
				b.segments = append(b.segments, segment{s, start, from, to})
			}
			start += len(sequence.Tokens)
		}
		p.blocks = append(p.blocks, b)
	}

	m.activations.residual.Reshape(rows, pad(m.config.Hidden))
	for i := range m.activations.qkv {
		m.activations.qkv[i].Reshape(rows, m.config.qkvWidth())
	}
	for _, sequence := range batch.Sequences {
		m.extendAngles(len(sequence.Tokens))
		p.results = append(p.results, backend.NewResult(sequence, batch.Depth, m.config.Hidden))
	}
	return p
}

// extendAngles makes the rotary embedding's tables reach the given length.
func (m *Model) extendAngles(positions int) {
	a, c := &m.activations, m.config
	width := c.headWidth() / 2
	for position := a.cos.Rows; position < positions; position++ {
		for i := range width {
			angle, _ := c.Frequency(i)
			sin, cos := math.Sincos(float64(position) * angle)
			a.cos.Data, a.sin.Data = append(a.cos.Data, float32(cos)), append(a.sin.Data, float32(sin))
		}
		for _, table := range []*kernel.Matrix{&a.cos, &a.sin} {
			table.Rows, table.Cols, table.Stride = position+1, width, width
		}
	}
}

func (p *pass) stages() int { return p.depth + 1 }
