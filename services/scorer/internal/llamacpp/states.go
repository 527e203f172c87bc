package llamacpp

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ebitengine/purego"
)

var errNoStates = errors.New("llama.cpp's graph for this model does not show its layers' outputs")

// A process can make only so many callbacks, so all models share two, and are found by their ids.
var (
	watched sync.Map
	lastID  atomic.Uintptr

	callbacks = sync.OnceValues(func() (observe, abort uintptr) {
		find := func(id uintptr) *Model {
			m, _ := watched.Load(id)
			return m.(*Model)
		}
		truth := map[bool]uintptr{true: 1}
		return purego.NewCallback(func(tensor, ask, id uintptr) uintptr { return truth[find(id).observe(tensor, uint8(ask) != 0)] }),
			purego.NewCallback(func(id uintptr) uintptr { return truth[find(id).pass.stopped] })
	})
)

// watch has the library show the model each tensor that it computes.
func (m *Model) watch(params *contextParams) {
	m.id = lastID.Add(1)
	watched.Store(m.id, m)
	params.Observe, params.Abort = callbacks()
	params.ObserveData, params.AbortData = m.id, m.id
}

// observe is first asked whether it wants a tensor. If so it is called again
// once that is computed, and says whether the pass is to go on.
func (m *Model) observe(tensor uintptr, ask bool) bool {
	p := &m.pass
	if len(p.missing) == 0 && p.stopLayer == 0 {
		return !ask
	}
	number, isState := strings.CutPrefix(m.tensorName(tensor), "l_out-")
	layer, err := strconv.Atoi(number)
	if layer++; !isState || err != nil || !p.missing[layer] && layer != p.stopLayer {
		return !ask
	}
	if ask {
		return true
	}
	if p.missing[layer] {
		m.keepStates(tensor, layer)
	}
	p.stopped = p.last && layer == p.stopLayer
	return !p.stopped
}

func (m *Model) keepStates(tensor uintptr, layer int) {
	rows, hidden, size := m.pass.rows, m.info.Hidden, m.tensorBytes(tensor)
	if int(size) < 4*hidden*len(rows) { // the last layer runs only on the rows that have outputs
		rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !r.output })
	}
	if int(size) != 4*hidden*len(rows) {
		return
	}
	states := make([]float32, hidden*len(rows))
	m.copyTensor(tensor, &states[0], 0, size)
	for i, r := range rows {
		if wanted, ok := r.result.States[layer]; ok && r.position >= r.sequence.From {
			copy(wanted[(r.position-r.sequence.From)*hidden:], states[i*hidden:][:hidden])
		}
	}
	delete(m.pass.missing, layer)
}
