package native

import (
	"cmp"
	"fmt"

	"github.com/inktrace/inktrace/internal/kernel"
	"github.com/inktrace/inktrace/services/scorer/internal/safetensors"
)

// weights are a Llama model's, as the forward pass uses them.
type weights struct {
	// embeddings stay in the file: a pass needs only a row for each token.
	embeddings safetensors.Tensor
	layers     []layer
	head       *linear
	all        []*linear
}

type layer struct {
	qkv, attentionOut, gateUp, down *linear
}

// linear is a matrix product, with the RMS normalisation before it if there is one.
type linear struct {
	kernel.Weights
	// gain multiplies the input: the normalisation's weights, over the smoothing.
	gain []float32

	// Where the weights come from, for packing.
	norm    *safetensors.Tensor
	sources []source
	inputs  int           // before padding
	inputAt func(int) int // an input's padded position
}

// source is a tensor that holds some of a linear's outputs, one a row.
type source struct {
	tensor   safetensors.Tensor
	outputs  int
	outputAt func(int) int // a row's padded position
}

// findWeights locates every tensor that c implies. It reads none of them.
func findWeights(c config, file *safetensors.File) (*weights, error) {
	var failure error
	find := func(name string, shape ...int) *safetensors.Tensor {
		tensor, err := file.Tensor(name+".weight", shape...)
		failure = cmp.Or(failure, err)
		return &tensor
	}
	same := func(i int) int { return i }
	part := func(name string, outputs, inputs, offset int, at func(int) int) source {
		return source{*find(name, outputs, inputs), outputs, func(i int) int { return offset + at(i) }}
	}
	w := &weights{embeddings: *find("model.embed_tokens", c.Vocabulary, c.Hidden)}
	add := func(norm *safetensors.Tensor, inputs int, inputAt func(int) int, out int, sources ...source) *linear {
		l := &linear{norm: norm, sources: sources, inputs: inputs, inputAt: inputAt}
		l.In, l.Out = pad(inputAt(inputs-1)+1), pad(out)
		w.all = append(w.all, l)
		return l
	}

	queries, keys := c.Heads*c.HeadSize, c.KeyHeads*c.HeadSize
	for i := range c.Layers {
		name := fmt.Sprintf("model.layers.%d.", i)
		w.layers = append(w.layers, layer{
			qkv: add(find(name+"input_layernorm", c.Hidden), c.Hidden, same, c.qkvWidth(),
				part(name+"self_attn.q_proj", queries, c.Hidden, 0, c.inHeads),
				part(name+"self_attn.k_proj", keys, c.Hidden, c.keysAt(), c.inHeads),
				part(name+"self_attn.v_proj", keys, c.Hidden, c.valuesAt(), c.inHeads)),
			attentionOut: add(nil, queries, c.inHeads, c.Hidden,
				part(name+"self_attn.o_proj", c.Hidden, queries, 0, same)),
			gateUp: add(find(name+"post_attention_layernorm", c.Hidden), c.Hidden, same, 2*pad(c.Intermediate),
				part(name+"mlp.gate_proj", c.Intermediate, c.Hidden, 0, same),
				part(name+"mlp.up_proj", c.Intermediate, c.Hidden, pad(c.Intermediate), same)),
			down: add(nil, c.Intermediate, same, c.Hidden,
				part(name+"mlp.down_proj", c.Hidden, c.Intermediate, 0, same)),
		})
	}
	head := "lm_head"
	if c.Tied && !file.Has(head+".weight") {
		head = "model.embed_tokens"
	}
	w.head = add(find("model.norm", c.Hidden), c.Hidden, same, c.Vocabulary, part(head, c.Vocabulary, c.Hidden, 0, same))
	return w, failure
}

// size is the number of bytes that the packed weights take.
func (w *weights) size() (size int) {
	for _, l := range w.all {
		size += 4*l.In + kernel.WeightsSize(l.In, l.Out)
	}
	return size
}

// use points the weights at their packed form: for each linear, its gain and then its matrix.
func (w *weights) use(packed []byte) {
	for _, l := range w.all {
		l.gain, packed = floats(packed[:4*l.In]), packed[4*l.In:]
		size := kernel.WeightsSize(l.In, l.Out)
		l.Data, packed = packed[:size], packed[size:]
	}
}
