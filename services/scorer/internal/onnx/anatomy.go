package onnx

import (
	"errors"
	"fmt"
	"slices"
)

const logitsName = "logits"

// findHead returns the tensor that the output layer takes, and its type. It is the
// nearest one to the logits from which they follow without the graph's inputs.
func (g *graph) findHead(vocabulary int) (name string, element int, err error) {
	if _, made := g.makers[logitsName]; !made {
		return "", 0, fmt.Errorf("a graph with no output named logits is %w: export it for text-generation", errors.ErrUnsupported)
	}
	const mostSteps = 32
	for near, steps := []string{logitsName}, 0; len(near) > 0 && steps < mostSteps; near, steps = near[1:], steps+1 {
		maker, made := g.makers[near[0]]
		if !made {
			continue
		}
		needed := g.needs([]string{logitsName}, near[0])
		if !slices.ContainsFunc(g.inputs, func(input message) bool { return needed[input.text(valueName)] }) {
			element, found := float32Type, false
			for name := range needed {
				found = found || slices.Contains(g.weights[name].integers(weightShape), int64(vocabulary))
				if g.weights[name].integer(weightType) == float16Type {
					element = float16Type
				}
			}
			if found {
				return near[0], element, nil
			}
		}
		near = append(near, g.nodes[maker].inputs...)
	}
	return "", 0, fmt.Errorf("a graph with no output layer of config.json's %d tokens is %w", vocabulary, errors.ErrUnsupported)
}

// findStates returns the name of each layer's output, or nil if the graph does not show them.
// Each layer adds to the residual stream twice, which makes that the longest chain of sums.
func (g *graph) findStates(layers int) (states []string) {
	chains := map[string][]string{}
	var longest []string
	for _, n := range g.nodes {
		var sum string
		switch {
		case len(n.inputs) == 0 || len(n.outputs) == 0:
			continue
		case n.operator == "Cast" || n.operator == "Identity":
			chains[n.outputs[0]] = chains[n.inputs[0]]
			continue
		case n.operator == "Add":
			sum = n.outputs[0]
		case n.operator == "SkipSimplifiedLayerNormalization":
			sum = n.outputs[3]
		}
		if sum == "" || len(n.inputs) < 2 || g.weights[n.inputs[0]] != nil || g.weights[n.inputs[1]] != nil { // a bias
			continue
		}
		before := slices.MaxFunc([][]string{chains[n.inputs[0]], chains[n.inputs[1]]}, func(a, b []string) int { return len(a) - len(b) })
		if chains[sum] = append(slices.Clone(before), sum); len(chains[sum]) > len(longest) {
			longest = chains[sum]
		}
	}
	for i := 1; i < len(longest) && len(longest) == 2*layers; i += 2 {
		states = append(states, longest[i])
	}
	return states
}
