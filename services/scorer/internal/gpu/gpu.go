// Package gpu pins the process to one graphics card, and reads that card's telemetry.
package gpu

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"strings"
)

// GPU is the card that was asked for.
type GPU struct {
	// Selector is what the user wrote: an index, a UUID, or a backend's name for a device.
	Selector string
	// Card is nil without NVML. The backend then finds the device by Selector.
	Card *Card
}

// Card is an NVIDIA GPU, or a MIG partition of one.
type Card struct {
	UUID, Name string
	// Bus is its PCI address, without the function.
	Bus  string
	Read func() (Reading, error)
}

// Reading is a card's state. Memory is in bytes, and is the whole card's.
type Reading struct {
	Used, Free, Total uint64
	// Utilization is from 0 to 1. A MIG partition has none.
	Utilization *float64
}

const visibleVariable = "CUDA_VISIBLE_DEVICES"

// Pin finds the card, and hides all others from CUDA. It must come before any backend is loaded.
func Pin(selector string) (*GPU, error) { return pin(selector, systemCards) }

func pin(selector string, list func() ([]Card, error)) (*GPU, error) {
	g := &GPU{Selector: selector}
	if _, isIndex := g.Index(); !isIndex && !isUUID(selector) {
		return g, nil
	}
	cards, err := list()
	switch {
	case err != nil && isUUID(selector):
		return nil, fmt.Errorf("--gpu %s needs NVML: %w", selector, err)
	case err != nil:
		slog.Warn("there will be no GPU telemetry", "cause", err)
		return g, nil
	}
	if cards, err = visible(cards); err != nil {
		return nil, err
	}
	if g.Card = find(cards, selector); g.Card == nil {
		var uuids []string
		for _, card := range cards {
			uuids = append(uuids, card.UUID)
		}
		return nil, fmt.Errorf("--gpu %s names no single one of the %d visible GPUs %s", selector, len(cards), uuids)
	}
	// CUDA numbers cards in its own order, but a UUID means the same to both.
	return g, os.Setenv(visibleVariable, g.Card.UUID)
}

// Index returns the selector as a number, if it is one.
func (g *GPU) Index() (int, bool) {
	index, err := strconv.Atoi(g.Selector)
	return index, err == nil && index >= 0
}

func isUUID(selector string) bool {
	return strings.HasPrefix(strings.ToUpper(selector), "GPU-") || strings.HasPrefix(strings.ToUpper(selector), "MIG-")
}

// find takes an index, or the start of just one UUID.
func find(cards []Card, selector string) *Card {
	if index, ok := (&GPU{Selector: selector}).Index(); ok {
		if index < len(cards) {
			return &cards[index]
		}
		return nil
	}
	matches := slices.DeleteFunc(slices.Clone(cards), func(c Card) bool {
		return !isUUID(selector) || !strings.HasPrefix(strings.ToLower(c.UUID), strings.ToLower(selector))
	})
	if len(matches) != 1 {
		return nil
	}
	return &matches[0]
}

// visible applies CUDA_VISIBLE_DEVICES, which NVML ignores. As in CUDA, the list ends at an entry that names no card.
func visible(cards []Card) (shown []Card, err error) {
	entries, set := os.LookupEnv(visibleVariable)
	if !set {
		return cards, nil
	}
	// CUDA puts the fastest first, and only breaks ties as NVML orders them.
	sameOrder := !slices.ContainsFunc(cards, func(c Card) bool {
		return strings.HasPrefix(c.UUID, "MIG-") && len(cards) > 1 || c.Name != cards[0].Name && os.Getenv("CUDA_DEVICE_ORDER") != "PCI_BUS_ID"
	})
	for entry := range strings.SplitSeq(entries, ",") {
		entry = strings.TrimSpace(entry)
		card := find(cards, entry)
		if card == nil {
			break
		}
		if !isUUID(entry) && !sameOrder {
			return nil, errors.New(visibleVariable + " holds numbers, which CUDA and NVML may read differently on this machine; " +
				"put UUIDs from `nvidia-smi -L` in it, or for whole cards set CUDA_DEVICE_ORDER=PCI_BUS_ID")
		}
		shown = append(shown, *card)
	}
	return shown, nil
}

// CheckFit returns an error unless a model that needs so many bytes fits the free memory.
// free is the backend's figure, for when NVML has none. 0 means that it is not known.
func (g *GPU) CheckFit(needs, free uint64) error {
	if g.Card != nil {
		reading, err := g.Card.Read()
		if err != nil {
			return err
		}
		free = max(reading.Free, 1)
	}
	if free > 0 && needs > free {
		return fmt.Errorf("the model needs about %d MiB, and GPU %s has %d MiB free; free some, or choose a smaller model or another --gpu",
			needs>>20, g.Selector, free>>20)
	}
	return nil
}
