package llamacpp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/inktrace/inktrace/services/scorer/internal/gpu"
)

// device is a GPU as llama.cpp sees it.
type device struct {
	handle                 uintptr
	name, description, bus string
	free                   uint64
}

func (l *library) gpus() (all []device) {
	const discrete, integrated = 1, 2
	for i := range l.deviceCount() {
		var p deviceProperties
		if l.properties(l.device(i), &p); p.Kind == discrete || p.Kind == integrated {
			all = append(all, device{l.device(i), goString(p.Name), goString(p.Description), goString(p.Bus), p.Free})
		}
	}
	return all
}

// choose returns the device that was asked for. A card that NVML knows is matched by its PCI address.
func choose(devices []device, wanted *gpu.GPU) (device, error) {
	index, isIndex := wanted.Index()
	switch {
	case wanted.Card != nil:
		index = slices.IndexFunc(devices, func(d device) bool { return strings.HasPrefix(strings.ToLower(d.bus), wanted.Card.Bus+".") })
	case !isIndex:
		index = slices.IndexFunc(devices, func(d device) bool { return strings.EqualFold(d.name, wanted.Selector) })
	}
	if index >= 0 && index < len(devices) {
		return devices[index], nil
	}
	var names []string
	for _, d := range devices {
		names = append(names, fmt.Sprintf("%s (%s)", d.name, strings.TrimSpace(d.description+" "+d.bus)))
	}
	return device{}, fmt.Errorf("llama.cpp cannot use --gpu %s: it sees %d GPUs %s; check the driver, and that its build has CUDA, Vulkan or Metal",
		wanted.Selector, len(devices), names)
}
