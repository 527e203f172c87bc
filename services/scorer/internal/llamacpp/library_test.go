package llamacpp

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/inktrace/inktrace/internal/fixture"
	"github.com/inktrace/inktrace/services/scorer/internal/backend"
	"github.com/inktrace/inktrace/services/scorer/internal/gpu"
)

func TestAFieldAddedOrRemovedByAnotherReleaseIsNoticed(t *testing.T) {
	l := fixture.Must(loadLibrary(backend.Options{Library: fixture.Libraries(t)}.FindLibrary("llama")))
	// A pointer's size of difference moves every later field, whatever the alignment.
	for at := 0; at <= int(unsafe.Offsetof(contextParams{}.Embeddings)); at += 8 {
		for _, added := range []bool{true, false} {
			params := l.contextDefaults()
			bytes := unsafe.Slice((*byte)(unsafe.Pointer(&params)), unsafe.Sizeof(params))
			if added {
				copy(bytes, slices.Insert(slices.Clone(bytes), at, make([]byte, 8)...))
			} else {
				copy(bytes[at:], bytes[at+8:])
			}
			if isLaidOutAsDeclared(l.modelDefaults(), params) {
				t.Errorf("a change at byte %d passed", at)
			}
		}
	}
}

func TestTheDeviceIsTheCardThatWasPinned(t *testing.T) {
	devices := []device{{name: "Vulkan0"}, {name: "CUDA0", bus: "0000:3B:00.0"}, {name: "Vulkan1", bus: "0000:af:00.0"}}
	for wanted, want := range map[*gpu.GPU]string{
		{Selector: "0", Card: &gpu.Card{Bus: "0000:3b:00"}}: "CUDA0",
		{Selector: "0", Card: &gpu.Card{Bus: "0000:af:00"}}: "Vulkan1",
		{Selector: "0", Card: &gpu.Card{Bus: "0000:01:00"}}: "",
		{Selector: "0"}: "Vulkan0", {Selector: "vulkan1"}: "Vulkan1", {Selector: "3"}: "",
	} {
		if got, err := choose(devices, wanted); got.name != want || (err != nil) != (want == "") {
			t.Errorf("%v gave %v and %v", wanted, got, err)
		}
	}
}
