package checkpoint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/inktrace/inktrace/services/scorer/internal/backend"
)

// Config is a Hugging Face config.json.
type Config struct {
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
	Tied         bool    `json:"tie_word_embeddings"`
	Rope         rope    `json:"rope_parameters"`
}

// HasBiases reports whether queries, keys and values have them.
func (c Config) HasBiases() bool { return c.Type == "qwen2" }

// HasHeadNorms reports whether each head's query and key are normalised.
func (c Config) HasHeadNorms() bool { return c.Type == "qwen3" }

type rope struct {
	Type  string  `json:"rope_type"`
	Theta float64 `json:"rope_theta"`
	Share float64 `json:"partial_rotary_factor"`
	// These are Llama 3's.
	Factor   float64 `json:"factor"`
	Low      float64 `json:"low_freq_factor"`
	High     float64 `json:"high_freq_factor"`
	Original float64 `json:"original_max_position_embeddings"`
}

// Frequency returns the angle by which the ith pair of a head turns at each
// position, and by how much Llama 3's scaling has divided it.
func (c Config) Frequency(i int) (angle, divisor float64) {
	angle, divisor = math.Pow(c.Rope.Theta, -2*float64(i)/float64(c.HeadSize)), 1
	if r := c.Rope; r.Type == "llama3" {
		turns := r.Original * angle / (2 * math.Pi)
		kept := min(max((turns-r.Low)/(r.High-r.Low), 0), 1)
		divisor = 1 / (kept + (1-kept)/r.Factor)
	}
	return angle / divisor, divisor
}

// defaults are those of transformers.
var defaults = map[string]Config{
	"llama": {Context: 2048},
	"qwen2": {Context: 32768},
	"qwen3": {Context: 32768, HeadSize: 128},
}

// otherFields are the older spellings, and what would change the arithmetic in ways that are not implemented.
type otherFields struct {
	Theta   float64 `json:"rope_theta"`
	Scaling struct {
		rope
		OldType string `json:"type"`
	} `json:"rope_scaling"`
	Share         float64        `json:"partial_rotary_factor"`
	Activation    string         `json:"hidden_act"`
	AttentionBias bool           `json:"attention_bias"`
	MLPBias       bool           `json:"mlp_bias"`
	Slides        bool           `json:"use_sliding_window"`
	Window        int            `json:"sliding_window"`
	LayerTypes    []string       `json:"layer_types"`
	MultimodalPos bool           `json:"use_mrope"`
	Quantization  map[string]any `json:"quantization_config"`
	// A model with code of its own may compute anything.
	OwnCode map[string]any `json:"auto_map"`
}

func parseConfig(data []byte) (c Config, err error) {
	if err := json.Unmarshal(data, &c); err != nil {
		return c, err
	}
	known, ok := defaults[c.Type]
	if !ok {
		return c, fmt.Errorf("the architecture %q is %w: only llama, qwen2 and qwen3 are", c.Type, errors.ErrUnsupported)
	}
	var o otherFields
	if err := json.Unmarshal(data, &o); err != nil {
		return c, err
	}
	theta, ropeField := cmp.Or(c.Rope.Theta, o.Theta, 10000), "rope_parameters"
	if scaling := cmp.Or(o.Scaling.Type, o.Scaling.OldType); scaling != "" {
		c.Rope, c.Rope.Type, ropeField = o.Scaling.rope, scaling, "rope_scaling"
	}
	c.Rope.Theta = cmp.Or(c.Rope.Theta, theta)

	// A sliding window that holds all of ours changes nothing.
	slides := o.Slides && cmp.Or(o.Window, 4096) < backend.Window
	for field, used := range map[string]bool{
		"hidden_act":            cmp.Or(o.Activation, "silu") != "silu",
		"attention_bias":        o.AttentionBias && !c.HasBiases(),
		"mlp_bias":              o.MLPBias,
		ropeField:               !c.Rope.implemented(),
		"partial_rotary_factor": cmp.Or(c.Rope.Share, o.Share, 1) != 1,
		"use_sliding_window":    slides,
		"layer_types":           slices.ContainsFunc(o.LayerTypes, func(t string) bool { return t != "full_attention" && (t != "sliding_attention" || !o.Slides) }),
		"use_mrope":             o.MultimodalPos,
		"quantization_config":   o.Quantization != nil,
		"auto_map":              o.OwnCode != nil,
	} {
		if used {
			return c, fmt.Errorf("its value of %s is %w", field, errors.ErrUnsupported)
		}
	}

	c.Context, c.Epsilon, c.KeyHeads = cmp.Or(c.Context, known.Context), cmp.Or(c.Epsilon, 1e-6), cmp.Or(c.KeyHeads, c.Heads)
	c.HeadSize = cmp.Or(c.HeadSize, known.HeadSize, c.Hidden/max(c.Heads, 1))
	if min(c.Intermediate, c.Heads, c.KeyHeads, c.HeadSize) < 1 || c.Heads%c.KeyHeads != 0 || c.HeadSize%2 != 0 {
		return c, backend.ErrSizes
	}
	return c, c.Info().Check()
}

func (r rope) implemented() bool {
	return cmp.Or(r.Type, "default") == "default" || r.Type == "llama3" && r.Factor > 0 && r.High > r.Low && r.Original > 0
}

// Info returns the model's sizes.
func (c Config) Info() backend.Info {
	return backend.Info{Vocabulary: c.Vocabulary, Layers: c.Layers, Hidden: c.Hidden, Context: c.Context}
}
