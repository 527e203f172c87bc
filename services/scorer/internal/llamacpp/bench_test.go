package llamacpp_test

import (
	"runtime"
	"testing"

	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/services/scorer/internal/backend"
	"github.com/inktrace/inktrace/services/scorer/internal/llamacpp"
	"github.com/inktrace/inktrace/services/scorer/internal/race"
)

func BenchmarkAgainstTheBareLibrary(b *testing.B) {
	for _, file := range []string{"f16.gguf", "q8_0.gguf"} {
		b.Run(file, func(b *testing.B) {
			path := fixture.Export(b, file)
			race.Run(b, path, llamacpp.Bare(b, path, backend.Options{Library: fixture.Libraries(b), Threads: runtime.GOMAXPROCS(0)}))
		})
	}
}
