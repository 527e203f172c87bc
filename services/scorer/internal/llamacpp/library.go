package llamacpp

import (
	"fmt"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// build is the release of llama.cpp whose structures are declared here.
const build = 9222

// The spare room after each structure takes the fields that a later release may return.

type modelParams struct {
	Devices                   *uintptr
	_                         uintptr
	GPULayers, Split, Main, _ int32
	_, _, _, _                uintptr
	VocabularyOnly, Map       uint8
	_                         [6]uint8
	_                         [6]uintptr
}

type contextParams struct {
	Tokens, Batch, MicroBatch, Sequences, Rollback  uint32
	Threads, BatchThreads                           int32
	Kind, RopeScaling, Pooling, Attention, Flash    int32
	_                                               [8]uint32
	Observe, ObserveData                            uintptr
	KeyType, ValueType                              int32
	Abort, AbortData                                uintptr
	Embeddings, OffloadCache, NoTimings, OffloadOps uint8
	FullWindow, Unified, _, _                       uint8
	_                                               [6]uintptr
}

type batch struct {
	Count, _      int32
	Tokens        *int32
	_             uintptr
	Positions     *int32
	SequenceCount *int32
	Sequences     **int32
	Outputs       *bool
}

type deviceProperties struct {
	Name, Description *byte
	Free, Total       uint64
	Kind, _           int32
	Bus               *byte
	_                 [16]uintptr
}

// library is the part of llama.cpp's C interface that scoring needs. It is bound
// here because yzma panics at start-up on any machine without libffi.
type library struct {
	modelDefaults   func() modelParams
	contextDefaults func() contextParams
	setLog          func(callback, data uintptr)
	start           func()
	loadModel       func(path string, params modelParams) uintptr
	freeModel       func(model uintptr)
	vocabulary      func(model uintptr) uintptr
	vocabularySize  func(vocabulary uintptr) int32
	newContext      func(model uintptr, params contextParams) uintptr
	freeContext     func(context uintptr)
	newBatch        func(tokens, embeddings, sequences int32) batch
	freeBatch       func(batch)
	decode          func(context uintptr, b batch) int32
	logits          func(context uintptr, index int32) *float32
	memory          func(context uintptr) uintptr
	clearMemory     func(memory uintptr, zero bool)

	loadBackends func(folder *byte)
	deviceCount  func() uintptr
	device       func(index uintptr) uintptr
	properties   func(device uintptr, into *deviceProperties)
	tensorName   func(tensor uintptr) string
	tensorBytes  func(tensor uintptr) uintptr
	copyTensor   func(tensor uintptr, into *float32, offset, bytes uintptr)
}

func (l *library) functions() map[string]any {
	return map[string]any{
		"llama_model_default_params": &l.modelDefaults, "llama_context_default_params": &l.contextDefaults,
		"llama_log_set": &l.setLog, "llama_backend_init": &l.start,
		"llama_model_load_from_file": &l.loadModel, "llama_model_free": &l.freeModel,
		"llama_model_get_vocab": &l.vocabulary, "llama_vocab_n_tokens": &l.vocabularySize,
		"llama_init_from_model": &l.newContext, "llama_free": &l.freeContext,
		"llama_batch_init": &l.newBatch, "llama_batch_free": &l.freeBatch,
		"llama_decode": &l.decode, "llama_get_logits_ith": &l.logits,
		"llama_get_memory": &l.memory, "llama_memory_clear": &l.clearMemory,
		"ggml_backend_load_all_from_path": &l.loadBackends, "ggml_backend_dev_count": &l.deviceCount,
		"ggml_backend_dev_get": &l.device, "ggml_backend_dev_get_props": &l.properties,
		"ggml_get_name": &l.tensorName, "ggml_nbytes": &l.tensorBytes, "ggml_backend_tensor_get": &l.copyTensor,
	}
}

// libraries holds a *library for each path, since none is ever unloaded.
var libraries sync.Map

func loadLibrary(path string) (*library, error) {
	if known, ok := libraries.Load(path); ok {
		return known.(*library), nil
	}
	l := &library{}
	if err := l.bind(path); err != nil {
		return nil, fmt.Errorf("cannot use llama.cpp: %w; install its build %d, as with `conda install -c conda-forge llama.cpp=%[2]d`, "+
			"and give --library the folder of its shared libraries", err, build)
	}
	l.setLog(logCallback(), 0)
	// Its makers' builds keep each processor's code in a library of its own, beside the main one.
	if folder := path[:strings.LastIndexAny(path, `/\`)+1]; folder != "" {
		l.loadBackends(unsafe.StringData(folder + "\x00"))
	}
	l.start()
	libraries.Store(path, l)
	return l, nil
}

func (l *library) bind(path string) error {
	find, err := openShared(path)
	if err != nil {
		return err
	}
	for name, function := range l.functions() {
		address, err := find(name)
		if err != nil {
			return fmt.Errorf("%s has no %s", path, name)
		}
		purego.RegisterFunc(function, address)
	}
	if !isLaidOutAsDeclared(l.modelDefaults(), l.contextDefaults()) {
		return fmt.Errorf("%s is from a release with another interface", path)
	}
	return nil
}

// isLaidOutAsDeclared looks for the known defaults. The library gives no version, and a
// field in another place would abort the process, or quietly change the arithmetic.
func isLaidOutAsDeclared(m modelParams, c contextParams) bool {
	const splitByLayer, f16 = 1, 1
	flags := [...]uint8{c.Embeddings, c.OffloadCache, c.NoTimings, c.OffloadOps, c.FullWindow, c.Unified}
	return m.Devices == nil && m.GPULayers == -1 && m.Split == splitByLayer && m.Main == 0 &&
		c.Tokens == 512 && c.Batch == 2048 && c.MicroBatch == 512 && c.Sequences == 1 && c.Rollback == 0 &&
		c.Threads == 4 && c.BatchThreads == 4 && c.Kind == 0 && c.RopeScaling == -1 && c.Flash == -1 &&
		c.Observe == 0 && c.KeyType == f16 && c.ValueType == f16 && c.Abort == 0 && flags == [...]uint8{0, 1, 1, 1, 1, 0}
}

// complaints keeps the library's first error since it was last asked. The rest of its log is dropped.
var complaints = make(chan string, 1)

var logCallback = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(level uintptr, message *byte, _ uintptr) uintptr {
		const errorLevel = 4
		if uint32(level) == errorLevel {
			select {
			case complaints <- strings.TrimSpace(goString(message)):
			default:
			}
		}
		return 0
	})
})

func complaint() string {
	select {
	case message := <-complaints:
		return message
	default:
		return "it gave no reason"
	}
}

func goString(text *byte) string {
	var bytes []byte
	for ; text != nil && *text != 0; text = (*byte)(unsafe.Add(unsafe.Pointer(text), 1)) {
		bytes = append(bytes, *text)
	}
	return string(bytes)
}
