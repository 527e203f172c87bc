package native

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/inktrace/inktrace/internal/kernel"
	"github.com/inktrace/inktrace/services/scorer/internal/checkpoint"
	"github.com/inktrace/inktrace/services/scorer/internal/safetensors"
)

// weights are a model's, as the forward pass uses them.
type weights struct {
	// embeddings stay in the file: a pass needs only a row for each token.
	embeddings safetensors.Tensor
	layers     []layer
	head       *linear
	all        []*linear
}

type layer struct {
	qkv, attentionOut, gateUp, down *linear
	// These are laid out as a row of qkv is. Qwen2 has the first, and Qwen3 the second, for queries and keys.
	biases, headGains []float32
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

// findWeights locates every tensor that c implies. It reads only those that are not packed.
func findWeights(c config, file *checkpoint.Checkpoint) (*weights, error) {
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
	for i := 0; i < c.Layers && failure == nil; i++ {
		failure = w.layers[i].readExtras(c, file, fmt.Sprintf("model.layers.%d.self_attn.", i))
	}
	head := strings.TrimSuffix(file.Head(), ".weight")
	w.head = add(find("model.norm", c.Hidden), c.Hidden, same, c.Vocabulary, part(head, c.Vocabulary, c.Hidden, 0, same))
	return w, failure
}

// readExtras reads what Qwen's attention has beyond Llama's.
func (l *layer) readExtras(c config, file *checkpoint.Checkpoint, prefix string) (failure error) {
	// read puts a tensor into the heads from an offset on, repeating it if it has the size of one.
	read := func(row []float32, offset, heads int, name string, size int) {
		values := make([]float32, size)
		tensor, err := file.Tensor(prefix+name, size)
		if err == nil {
			if err = tensor.ReadAt(values, 0); err != nil {
				err = file.Blame(err)
			}
		}
		failure = cmp.Or(failure, err)
		for i := range heads * c.HeadSize {
			row[offset+c.inHeads(i)] = values[i%size]
		}
	}
	if c.HasBiases() {
		l.biases = make([]float32, c.qkvWidth())
		read(l.biases, 0, c.Heads, "q_proj.bias", c.Heads*c.HeadSize)
		read(l.biases, c.keysAt(), c.KeyHeads, "k_proj.bias", c.KeyHeads*c.HeadSize)
		read(l.biases, c.valuesAt(), c.KeyHeads, "v_proj.bias", c.KeyHeads*c.HeadSize)
	}
	if c.HasHeadNorms() {
		l.headGains = make([]float32, c.valuesAt())
		read(l.headGains, 0, c.Heads, "q_norm.weight", c.HeadSize)
		read(l.headGains, c.keysAt(), c.KeyHeads, "k_norm.weight", c.HeadSize)
	}
	return failure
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
