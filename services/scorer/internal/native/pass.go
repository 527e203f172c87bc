package native

import (
	"cmp"
	"context"
	"math"
	"sync"

	"github.com/inktrace/inktrace/internal/kernel"
	"github.com/inktrace/inktrace/internal/safe"
	"github.com/inktrace/inktrace/services/scorer/internal/backend"
)

// blockRows is the most tokens that a worker takes through a layer at once.
// Their activations stay in its second-level cache while the weights stream by.
const blockRows = 16 * kernel.TileRows

// pass is one run of the model over a batch. The sequences lie end to end, a
// row for each token, and the rows are cut into blocks for the workers.
type pass struct {
	batch       backend.Batch
	results     []backend.Result
	depth       int // the number of layers to run
	blocks      []block
	activations activations
	siblingPass *pass
}

// activations have a row for each token of a pass.
type activations struct {
	residual kernel.Matrix
	// layers holds three in turn, so that one block may run ahead of another.
	layers [3]projections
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
	p := m.newPass(batch, m.blocksFor(batch))
	defer m.release(p)
	if batch.Sibling {
		// It leaves its last states in its activations, where the output layer finds them.
		body := backend.Batch{Depth: backend.Depth{StopLayer: m.sibling.config.Layers}, Interrupter: batch.Interrupter}
		for _, sequence := range batch.Sequences {
			body.Sequences = append(body.Sequences, backend.Sequence{Tokens: sequence.Tokens, From: sequence.From})
		}
		p.siblingPass = m.sibling.newPass(body, len(p.blocks))
		defer m.sibling.release(p.siblingPass)
		if err := m.sibling.run(p.siblingPass); err != nil {
			return nil, err
		}
	}
	return p.results, m.run(p)
}

// blocksFor gives every thread as many blocks as the others.
func (m *Model) blocksFor(batch backend.Batch) int {
	return kernel.RoundUp((countRows(batch)+blockRows-1)/blockRows, m.threads)
}

// run takes a pass through all its stages, pausing between two of them whenever that is wanted.
func (m *Model) run(p *pass) error {
	order := newSchedule(p.stages(), len(p.blocks), func() bool { return p.batch.Interrupter != nil && p.batch.Wanted() })
	for {
		var group sync.WaitGroup
		errs := make([]error, min(m.threads, len(p.blocks)))
		for i := range errs {
			group.Go(func() { errs[i] = m.workers[i].work(p, order) })
		}
		group.Wait()
		if err := cmp.Or(errs...); err != nil || !order.resume() {
			return err
		}
		if err := p.batch.Interrupt(); err != nil {
			return err
		}
	}
}

// work does all of its share even after a failure, since other workers wait for it.
func (w *worker) work(p *pass, order *schedule) (err error) {
	w.join(p)
	defer w.join(&pass{})
	for stage, block := range order.tasks {
		if err == nil {
			err = safe.Do(context.Background(), func() error { return w.run(stage, p.blocks[block]) })
		}
	}
	return err
}

func (w *worker) join(p *pass) {
	if w.pass = p; w.twin != nil {
		w.twin.pass = p.siblingPass
	}
}

func (m *Model) release(p *pass) { m.spare = append(m.spare, p.activations) }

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

	if last := len(m.spare) - 1; last >= 0 {
		p.activations, m.spare = m.spare[last], m.spare[:last]
	}
	p.activations.residual.Reshape(rows, pad(m.config.Hidden))
	for i := range p.activations.layers {
		p.activations.layers[i].reshape(m.config, rows)
	}
	for _, sequence := range batch.Sequences {
		m.extendAngles(len(sequence.Tokens))
		p.results = append(p.results, backend.NewResult(sequence, batch.Depth, m.config.Hidden))
	}
	return p
}

// extendAngles makes the rotary embedding's tables reach the given length.
func (m *Model) extendAngles(positions int) {
	c := m.config
	width := c.headWidth() / 2
	for position := m.cos.Rows; position < positions; position++ {
		for i := range width {
			angle, _ := c.Frequency(i)
			sin, cos := math.Sincos(float64(position) * angle)
			m.cos.Data, m.sin.Data = append(m.cos.Data, float32(cos)), append(m.sin.Data, float32(sin))
		}
		for _, table := range []*kernel.Matrix{&m.cos, &m.sin} {
			table.Rows, table.Cols, table.Stride = position+1, width, width
		}
	}
}

func (p *pass) stages() int { return p.depth + 1 }
