package native

import (
	"github.com/inktrace/inktrace/internal/kernel"
	"github.com/inktrace/inktrace/services/scorer/internal/checkpoint"
)

// config says where a model's values lie once they are padded.
type config struct{ checkpoint.Config }

// pad rounds a size up to what the kernels take. The added weights are zeros.
func pad(size int) int { return kernel.RoundUp(size, kernel.Panel) }

// Queries, keys and values lie side by side in one row, each head padded.
func (c config) headWidth() int { return pad(c.HeadSize) }
func (c config) keysAt() int    { return c.Heads * c.headWidth() }
func (c config) keysWidth() int { return c.KeyHeads * c.headWidth() }
func (c config) valuesAt() int  { return c.keysAt() + c.keysWidth() }
func (c config) qkvWidth() int  { return c.valuesAt() + c.keysWidth() }

// head returns the columns of one of the heads that begin at a column.
func (c config) head(m kernel.Matrix, at, index int) kernel.Matrix {
	return m.ColRange(at+index*c.headWidth(), at+(index+1)*c.headWidth())
}

// inHeads gives the padded position of a value in a row of heads. Rotary
// embedding pairs the two halves of a head, so each half is padded apart.
func (c config) inHeads(i int) int {
	half := c.HeadSize / 2
	return i/half*(c.headWidth()/2) + i%half
}
