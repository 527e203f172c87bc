//go:build cgo

package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/inktrace/inktrace/services/scorer/internal/backend"
)

var starting sync.Mutex // guards the binding's globals

// Check loads the library, if no earlier model has.
func Check(options backend.Options) error {
	starting.Lock()
	defer starting.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	// Microsoft's builds write a device id as they load, before the call below can stop them.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return err
	}
	ort.SetSharedLibraryPath(options.FindLibrary("onnxruntime"))
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return fmt.Errorf("cannot use ONNX Runtime: %w; install version 1.24 or later, as with `conda install -c conda-forge onnxruntime-cpp`, "+
			"and give --library the folder of its shared library", err)
	}
	return ort.DisableTelemetry()
}

// session runs one part of a graph.
type session struct {
	*ort.DynamicAdvancedSession
	inputs  []message
	outputs [][]float32 // kept from one run to the next
}

func newSession(p part, folder string, options backend.Options) (*session, error) {
	settings, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = settings.Destroy() }()
	err = errors.Join(
		settings.SetIntraOpNumThreads(options.Threads), settings.SetLogSeverityLevel(ort.LoggingLevelFatal),
		settings.SetMemPattern(false), // it would keep a plan for every length of text
		settings.AddSessionConfigEntry("session.model_external_initializers_file_folder_path", folder),
		// Idle threads would otherwise spin while the next part, or the reduction, wants their cores.
		settings.AddSessionConfigEntry("session.force_spinning_stop", "1"),
	)
	if err != nil {
		return nil, err
	}
	if options.GPU != nil {
		if err := useCUDA(settings, options); err != nil {
			return nil, deviceError{fmt.Errorf("ONNX Runtime cannot use --gpu %s: %w; check the driver, and that its build has CUDA", options.GPU.Selector, err)}
		}
	}
	var names []string
	for _, input := range p.inputs {
		names = append(names, input.text(valueName))
	}
	s, err := ort.NewDynamicAdvancedSessionWithONNXData(p.content, names, p.outputs, settings)
	return &session{s, p.inputs, make([][]float32, len(p.outputs))}, err
}

func useCUDA(settings *ort.SessionOptions, options backend.Options) error {
	index, isIndex := options.GPU.Index()
	if options.GPU.Card != nil {
		index = 0 // pinning has hidden the others
	} else if !isIndex {
		return errors.New("it takes an index or a UUID")
	}
	cuda, err := ort.NewCUDAProviderOptions()
	if err != nil {
		return err
	}
	defer func() { _ = cuda.Destroy() }()
	return cmp.Or(cuda.Update(map[string]string{"device_id": strconv.Itoa(index)}), settings.AppendExecutionProviderCUDA(cuda))
}

// run returns outputs that must all have the given shape. They last until the next run.
func (s *session) run(inputs []tensor, rows, width int) ([][]float32, error) {
	var values []ort.Value
	defer func() {
		for _, value := range values {
			_ = value.Destroy()
		}
	}()
	for i := range s.outputs {
		s.outputs[i] = slices.Grow(s.outputs[i][:0], rows*width)[:rows*width]
		inputs = append(inputs, tensor{shape: []int64{1, int64(rows), int64(width)}, floats: s.outputs[i]})
	}
	for _, t := range inputs {
		value, err := t.value()
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return s.outputs, s.Run(values[:len(s.inputs)], values[len(s.inputs):])
}

func (t tensor) value() (ort.Value, error) {
	switch {
	case t.floats != nil:
		return ort.NewTensor(t.shape, t.floats)
	case t.integers != nil:
		return ort.NewTensor(t.shape, t.integers)
	}
	return ort.NewCustomDataTensor(t.shape, []byte{0}, ort.TensorElementDataType(t.element))
}

func (s *session) close() error { return s.Destroy() }
