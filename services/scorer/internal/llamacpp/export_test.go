package llamacpp

import (
	"testing"

	"github.com/inktrace/inktrace/services/scorer/internal/backend"
)

// Bare returns the library's own pass over a text, with all logits and its default settings.
func Bare(b *testing.B, path string, options backend.Options) func(tokens []uint32) {
	l, err := loadLibrary(options.FindLibrary("llama"))
	if err != nil {
		b.Fatal(err)
	}
	params := l.contextDefaults()
	params.Tokens, params.Threads, params.BatchThreads = backend.Window, int32(options.Threads), int32(options.Threads)
	m := &Model{library: l, model: l.loadModel(path, l.modelDefaults()), batch: l.newBatch(backend.Window, 0, 1)}
	m.context = l.newContext(m.model, params)
	b.Cleanup(func() { m.Close() })
	return func(tokens []uint32) {
		m.pass.rows = nil
		for position := range tokens {
			m.pass.rows = append(m.pass.rows, row{sequence: &backend.Sequence{Tokens: tokens}, position: position, output: true})
		}
		m.fill()
		l.clearMemory(l.memory(m.context), false)
		if l.decode(m.context, m.batch) != 0 || l.logits(m.context, 0) == nil {
			b.Fatal(complaint())
		}
	}
}
