package llamacpp

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/inktrace/inktrace/services/scorer/internal/checkpoint"
	"github.com/inktrace/inktrace/services/scorer/internal/gguf"
)

// stampKey's value says what a converted file was made from. Its number must rise whenever converting changes.
const stampKey = "inktrace.source.1"

// Convert returns the path and metadata of an F16 GGUF file of a checkpoint, which it keeps in dir. The file has no tokenizer.
func Convert(c *checkpoint.Checkpoint, dir string) (string, gguf.Metadata, error) {
	if dir == "" {
		return "", nil, errors.New("there is no cache folder for the model's GGUF form; set XDG_CACHE_HOME, or give --model a .gguf file")
	}
	place, stamp, err := c.Identity()
	if err != nil {
		return "", nil, err
	}
	path, metadata := filepath.Join(dir, fmt.Sprintf("%.12x.gguf", sha256.Sum256([]byte(place)))), describe(c.Config)
	metadata[stampKey] = fmt.Sprintf("%x", stamp)
	if earlier, err := gguf.Read(path); err == nil && earlier[stampKey] == metadata[stampKey] {
		return path, metadata, nil
	}

	tensors, err := findTensors(c)
	if err != nil {
		return "", nil, err
	}
	if err := cmp.Or(c.Verify(), os.MkdirAll(dir, 0o750)); err != nil {
		return "", nil, err
	}
	content, sink := io.Pipe()
	defer content.Close()
	go func() { sink.CloseWithError(gguf.Write(sink, metadata, tensors)) }()
	if err := atomic.WriteFile(path, content); err != nil {
		return "", nil, fmt.Errorf("cannot convert %s to GGUF: %w", place, err)
	}
	return path, metadata, nil
}

func describe(c checkpoint.Config) gguf.Metadata {
	metadata := gguf.Metadata{
		"general.architecture": c.Type, "tokenizer.ggml.model": "none",
		c.Type + ".attention.layer_norm_rms_epsilon": float32(c.Epsilon), c.Type + ".rope.freq_base": float32(c.Rope.Theta),
	}
	for key, size := range map[string]int{
		"vocab_size": c.Vocabulary, "context_length": c.Context, "block_count": c.Layers,
		"embedding_length": c.Hidden, "feed_forward_length": c.Intermediate,
		"attention.head_count": c.Heads, "attention.head_count_kv": c.KeyHeads,
		"attention.key_length": c.HeadSize, "attention.value_length": c.HeadSize, "rope.dimension_count": c.HeadSize,
	} {
		metadata[c.Type+"."+key] = uint32(size)
	}
	return metadata
}

// findTensors gives each of the checkpoint's tensors llama.cpp's name for it.
func findTensors(c *checkpoint.Checkpoint) (tensors []gguf.Tensor, failure error) {
	same := func(row int) int { return row }
	add := func(name, source string, rows, cols int, sourceRow func(int) int) {
		shape := []int{rows, cols}
		if rows == 0 {
			shape = shape[1:]
		}
		tensor, err := c.Tensor(source, shape...)
		failure = cmp.Or(failure, err)
		tensors = append(tensors, gguf.Tensor{Name: name, Rows: rows, Cols: cols, Row: func(dst []float32, row int) error {
			return tensor.ReadAt(dst, sourceRow(row)*cols)
		}})
	}
	// For Llama, llama.cpp turns neighbours where transformers turns the two halves of a head.
	paired := same
	if c.Type == "llama" {
		paired = func(row int) int { return row/c.HeadSize*c.HeadSize + row%2*c.HeadSize/2 + row%c.HeadSize/2 }
	}

	add("token_embd.weight", checkpoint.Embeddings, c.Vocabulary, c.Hidden, same)
	add("output_norm.weight", "model.norm.weight", 0, c.Hidden, same)
	if c.Head() != checkpoint.Embeddings {
		add("output.weight", c.Head(), c.Vocabulary, c.Hidden, same)
	}
	if c.Rope.Type == "llama3" {
		tensors = append(tensors, gguf.Tensor{Name: "rope_freqs.weight", Cols: c.HeadSize / 2, Row: func(dst []float32, _ int) error {
			for i := range dst {
				_, divisor := c.Frequency(i)
				dst[i] = float32(divisor)
			}
			return nil
		}})
	}
	queries, keys := c.Heads*c.HeadSize, c.KeyHeads*c.HeadSize
	for layer := range c.Layers {
		for _, t := range []struct {
			name, source string
			rows, cols   int
			order        func(int) int
			present      bool
		}{
			{"attn_norm.weight", "input_layernorm.weight", 0, c.Hidden, same, true},
			{"attn_q.weight", "self_attn.q_proj.weight", queries, c.Hidden, paired, true},
			{"attn_k.weight", "self_attn.k_proj.weight", keys, c.Hidden, paired, true},
			{"attn_v.weight", "self_attn.v_proj.weight", keys, c.Hidden, same, true},
			{"attn_q.bias", "self_attn.q_proj.bias", 0, queries, same, c.HasBiases()},
			{"attn_k.bias", "self_attn.k_proj.bias", 0, keys, same, c.HasBiases()},
			{"attn_v.bias", "self_attn.v_proj.bias", 0, keys, same, c.HasBiases()},
			{"attn_q_norm.weight", "self_attn.q_norm.weight", 0, c.HeadSize, same, c.HasHeadNorms()},
			{"attn_k_norm.weight", "self_attn.k_norm.weight", 0, c.HeadSize, same, c.HasHeadNorms()},
			{"attn_output.weight", "self_attn.o_proj.weight", c.Hidden, queries, same, true},
			{"ffn_norm.weight", "post_attention_layernorm.weight", 0, c.Hidden, same, true},
			{"ffn_gate.weight", "mlp.gate_proj.weight", c.Intermediate, c.Hidden, same, true},
			{"ffn_up.weight", "mlp.up_proj.weight", c.Intermediate, c.Hidden, same, true},
			{"ffn_down.weight", "mlp.down_proj.weight", c.Hidden, c.Intermediate, same, true},
		} {
			if t.present {
				add(fmt.Sprintf("blk.%d.%s", layer, t.name), fmt.Sprintf("model.layers.%d.%s", layer, t.source), t.rows, t.cols, t.order)
			}
		}
	}
	return tensors, failure
}
