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
func (c config) valuesAt() int  { return c.keysAt() + c.KeyHeads*c.headWidth() }
func (c config) qkvWidth() int  { return c.valuesAt() + c.KeyHeads*c.headWidth() }

// inHeads gives the padded position of a value in a row of heads. Rotary
// embedding pairs the two halves of a head, so each half is padded apart.
func (c config) inHeads(i int) int {
	half := c.HeadSize / 2
	return i/half*(c.headWidth()/2) + i%half
}
