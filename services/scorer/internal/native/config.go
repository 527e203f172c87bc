package native

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/inktrace/inktrace/internal/kernel"
)

// config is a Hugging Face config.json.
type config struct {
	Type         string  `json:"model_type"`
	Vocabulary   int     `json:"vocab_size"`
	Hidden       int     `json:"hidden_size"`
	Intermediate int     `json:"intermediate_size"`
	Layers       int     `json:"num_hidden_layers"`
	Heads        int     `json:"num_attention_heads"`
	KeyHeads     int     `json:"num_key_value_heads"`
	HeadSize     int     `json:"head_dim"`
	Context      int     `json:"max_position_embeddings"`
	Epsilon      float64 `json:"rms_norm_eps"`
	Theta        float64 `json:"rope_theta"`
	Tied         bool    `json:"tie_word_embeddings"`
	// Rope replaces rope_theta and rope_scaling from transformers 5 on.
	Rope rope `json:"rope_parameters"`

	// These change the arithmetic in ways that are not implemented.
	Activation    string         `json:"hidden_act"`
	AttentionBias bool           `json:"attention_bias"`
	MLPBias       bool           `json:"mlp_bias"`
	RopeScaling   rope           `json:"rope_scaling"`
	RopeShare     float64        `json:"partial_rotary_factor"`
	Quantization  map[string]any `json:"quantization_config"`
}

type rope struct {
	Type    string  `json:"rope_type"`
	OldType string  `json:"type"`
	Theta   float64 `json:"rope_theta"`
}

func (r rope) scaled() bool { return cmp.Or(r.Type, r.OldType, "default") != "default" }

func parseConfig(data []byte) (config, error) {
	c := config{Activation: "silu", Context: 2048, Epsilon: 1e-6, Theta: 10000, RopeShare: 1} // as in transformers
	if err := json.Unmarshal(data, &c); err != nil {
		return c, err
	}
	if c.Type != "llama" {
		return c, fmt.Errorf("the architecture %q is %w: only \"llama\" is", c.Type, errors.ErrUnsupported)
	}
	for field, used := range map[string]bool{
		"hidden_act":            c.Activation != "silu",
		"attention_bias":        c.AttentionBias,
		"mlp_bias":              c.MLPBias,
		"rope_scaling":          c.RopeScaling.scaled(),
		"rope_parameters":       c.Rope.scaled(),
		"partial_rotary_factor": c.RopeShare != 1,
		"quantization_config":   c.Quantization != nil,
	} {
		if used {
			return c, fmt.Errorf("its value of %s is %w", field, errors.ErrUnsupported)
		}
	}

	c.Theta = cmp.Or(c.Rope.Theta, c.Theta)
	c.KeyHeads = cmp.Or(c.KeyHeads, c.Heads)
	c.HeadSize = cmp.Or(c.HeadSize, c.Hidden/max(c.Heads, 1))
	const leastContext, mostLayers = 16, 1024
	if min(c.Vocabulary, c.Hidden, c.Intermediate, c.Layers, c.Heads, c.KeyHeads, c.HeadSize) < 1 ||
		c.Context < leastContext || c.Layers > mostLayers || c.Heads%c.KeyHeads != 0 || c.HeadSize%2 != 0 {
		return c, errors.New("its sizes are missing or do not fit together")
	}
	return c, nil
}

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
