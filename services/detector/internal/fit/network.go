package fit

import (
	"encoding/json"

	"github.com/inktrace/inktrace/internal/bfloat16"
	"github.com/inktrace/inktrace/internal/kernel"
)

// Network gives a logit for each row of features, through one layer of rectified units.
type Network struct {
	Scaler
	// Hidden has a row for each feature, and a column for each unit.
	Hidden     compact   `json:"hidden"`
	HiddenBias []float32 `json:"hidden_bias"`
	Output     []float32 `json:"output"`
	OutputBias float32   `json:"output_bias"`
}

// Takes reports whether n is whole, and made for that many features.
func (n *Network) Takes(features int) bool {
	units := len(n.Output)
	return n.takes(features) && units > 0 && units%kernel.Panel == 0 && len(n.HiddenBias) == units && len(n.Hidden) == features*units
}

// MeanLogit returns the mean of the logits of the rows of x. It overwrites x.
func (n *Network) MeanLogit(x kernel.Matrix) float64 {
	n.Apply(x)
	return n.forward(kernel.NewMatrix(x.Rows, len(n.Output)), x)
}

// forward sets units to their activations for standardised x, and returns the mean logit.
func (n *Network) forward(units, x kernel.Matrix) float64 {
	width := len(n.Output)
	kernel.Mul(units, x, kernel.Matrix{Data: n.Hidden, Rows: x.Cols, Cols: width, Stride: width})
	var sum float64
	for r := range x.Rows {
		row := units.Row(r)
		for i, bias := range n.HiddenBias {
			row[i] = max(row[i]+bias, 0)
		}
		sum += float64(kernel.Dot(row, n.Output))
	}
	return sum/float64(x.Rows) + float64(n.OutputBias)
}

// compact values are stored as bfloat16, in base64.
type compact []float32

func (c compact) MarshalJSON() ([]byte, error) { return json.Marshal(bfloat16.Append(nil, c)) }

func (c *compact) UnmarshalJSON(data []byte) error {
	var packed []byte
	err := json.Unmarshal(data, &packed)
	*c = make(compact, len(packed)/bfloat16.Size)
	bfloat16.Decode(*c, packed)
	return err
}
