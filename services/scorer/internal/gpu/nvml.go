//go:build linux && cgo

package gpu

import (
	"fmt"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

// systemCards leaves NVML open, since the pinning lasts as long as the process.
func systemCards() ([]Card, error) { return listCards(nvml.New()) }

// listCards returns the cards in the order of their PCI addresses. One in MIG mode counts as its partitions.
func listCards(library nvml.Interface) (cards []Card, err error) {
	if status := library.Init(); status != nvml.SUCCESS {
		return nil, fmt.Errorf("libnvidia-ml.so.1, which comes with NVIDIA's driver, did not start: %w", status)
	}
	count, status := library.DeviceGetCount()
	if status != nvml.SUCCESS {
		return nil, fmt.Errorf("NVML cannot count the GPUs: %w", status)
	}
	for index := range count {
		device, status := library.DeviceGetHandleByIndex(index)
		if status == nvml.ERROR_NO_PERMISSION {
			continue // it belongs to another container
		}
		if status != nvml.SUCCESS {
			return nil, fmt.Errorf("NVML cannot open GPU %d: %w", index, status)
		}
		pci, status := device.GetPciInfo()
		for _, part := range partitions(device) {
			card := Card{Bus: fmt.Sprintf("%04x:%02x:%02x", pci.Domain, pci.Bus, pci.Device), Read: func() (Reading, error) { return read(part) }}
			card.Name, _ = part.GetName() // it is only for people
			if status == nvml.SUCCESS {
				card.UUID, status = part.GetUUID()
			}
			if status != nvml.SUCCESS {
				return nil, fmt.Errorf("NVML cannot identify GPU %d: %w", index, status)
			}
			cards = append(cards, card)
		}
	}
	return cards, nil
}

func partitions(device nvml.Device) (parts []nvml.Device) {
	if mode, _, status := device.GetMigMode(); status != nvml.SUCCESS || mode != nvml.DEVICE_MIG_ENABLE {
		return []nvml.Device{device}
	}
	slots, _ := device.GetMaxMigDeviceCount()
	for slot := range slots {
		if part, status := device.GetMigDeviceHandleByIndex(slot); status == nvml.SUCCESS {
			parts = append(parts, part)
		}
	}
	return parts
}

func read(device nvml.Device) (Reading, error) {
	// The second version leaves what the driver reserves out of what is used.
	memory, status := device.GetMemoryInfo_v2()
	if status != nvml.SUCCESS {
		return Reading{}, fmt.Errorf("NVML cannot read the GPU's memory: %w", status)
	}
	reading := Reading{Used: memory.Used, Free: memory.Free, Total: memory.Total}
	if rates, status := device.GetUtilizationRates(); status == nvml.SUCCESS {
		reading.Utilization = new(float64(rates.Gpu) / 100)
	}
	return reading, nil
}
