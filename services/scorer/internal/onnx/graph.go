package onnx

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// The numbers of the fields of onnx.proto, by message.
const (
	modelGraph = 7

	graphNode, graphName, graphWeight, graphInput, graphOutput = 1, 2, 5, 11, 12

	nodeInput, nodeOutput, nodeOperator, nodeAttribute = 1, 2, 4, 5

	attributeName, attributeInt, attributeGraph, attributeKind = 1, 3, 6, 20

	weightShape, weightType, weightName, weightData, weightExternal, weightLocation = 1, 2, 8, 9, 13, 14

	entryKey, entryValue = 1, 2

	valueName, valueType, typeTensor, tensorType, tensorShape, shapeSize, sizeValue = 1, 2, 1, 1, 2, 1, 1
)

// Types of element.
const float32Type, float16Type = 1, 10

// graph is a model file.
type graph struct {
	model   message // without its graph
	nodes   []node  // each after those that it needs
	makers  map[string]int
	weights map[string]message
	inputs  []message
}

type node struct {
	message
	operator        string
	inputs, outputs []string
}

// parseGraph reads a file's content. Large weights become references into the
// file, by the given name, so that graphs cut from it are small.
func parseGraph(content []byte, file string) (*graph, error) {
	model, err := parse(content)
	body := model.child(modelGraph)
	if err != nil || len(body.values(graphNode)) == 0 {
		return nil, errDamaged
	}
	g := &graph{model: model.without(modelGraph), makers: map[string]int{}, weights: map[string]message{}}
	for i, m := range body.children(graphNode) {
		n := node{m.without(nodeOutput), m.text(nodeOperator), m.texts(nodeInput), m.texts(nodeOutput)}
		if n.operator == "SkipSimplifiedLayerNormalization" && len(n.outputs) > 0 {
			// Its optional fourth output is the sum that it normalises.
			if n.outputs = append(n.outputs, "", "", "")[:4]; n.outputs[3] == "" {
				n.outputs[3] = n.outputs[0] + "/sum"
			}
		}
		for _, output := range n.outputs {
			g.makers[output] = i
		}
		// Its two branches each hold a whole model, which cannot be cut.
		if slices.ContainsFunc(m.children(nodeAttribute), func(a message) bool { return len(a.child(attributeGraph).values(graphNode)) > 100 }) {
			return nil, fmt.Errorf("a merged decoder is %w: use the export's decoder_model.onnx", errors.ErrUnsupported)
		}
		g.nodes = append(g.nodes, n)
	}
	delete(g.makers, "")

	for _, w := range body.children(graphWeight) {
		const large, external = 4096, 1
		if data := append(w.values(weightData), nil)[0]; len(data) > large {
			w = append(w.without(weightData, weightLocation), integer(weightLocation, external), entry("location", file),
				entry("offset", strconv.Itoa(cap(content)-cap(data))), entry("length", strconv.Itoa(len(data))))
		}
		g.weights[w.text(weightName)] = w
	}
	for _, declared := range body.values(graphInput) {
		// A copy, since sessions keep their inputs after the file is unmapped.
		if input, _ := parse(slices.Clone(declared)); g.weights[input.text(valueName)] == nil {
			g.inputs = append(g.inputs, input)
		}
	}
	return g, nil
}

func entry(key, value string) field {
	return nested(weightExternal, text(entryKey, key), text(entryValue, value))
}

// relocate replaces the name of each file that holds weights.
func (g *graph) relocate(rename func(file string) string) {
	for name, w := range g.weights {
		moved := w.without(weightExternal)
		for _, e := range w.children(weightExternal) {
			key, value := e.text(entryKey), e.text(entryValue)
			if key == "location" {
				value = rename(value)
			}
			moved = append(moved, entry(key, value))
		}
		g.weights[name] = moved
	}
}

// uses returns the tensors that a node reads, its subgraphs' included.
func uses(n message) []string {
	names := n.texts(nodeInput)
	for _, attribute := range n.children(nodeAttribute) {
		for _, inner := range attribute.child(attributeGraph).children(graphNode) {
			names = append(names, uses(inner)...)
		}
	}
	return names
}

// needs returns the tensors that outputs are computed from, and themselves, going no further back than given.
func (g *graph) needs(outputs []string, given string) map[string]bool {
	needed := map[string]bool{}
	for pending := slices.Clone(outputs); len(pending) > 0; {
		name := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if maker, made := g.makers[name]; made && !needed[name] && name != given {
			pending = append(pending, uses(g.nodes[maker].message)...)
		}
		needed[name] = true
	}
	return needed
}

// part is a model that computes some of a graph.
type part struct {
	content []byte
	inputs  []message
	outputs []string
}

// cut returns the part that computes outputs, as float32. If given is not empty, that tensor is its only input.
func (g *graph) cut(outputs []string, given string, givenType int) part {
	needed, body, p := g.needs(outputs, given), message{text(graphName, "part")}, part{}
	declare := func(name string) message {
		return message{text(valueName, name), nested(valueType, nested(typeTensor, integer(tensorType, float32Type)))}
	}
	cast := func(from, to string, element int) field {
		const isInt = 2
		return nested(graphNode, text(nodeInput, from), text(nodeOutput, to), text(nodeOperator, "Cast"),
			nested(nodeAttribute, text(attributeName, "to"), integer(attributeInt, element), integer(attributeKind, isInt)))
	}

	p.inputs = slices.DeleteFunc(slices.Clone(g.inputs), func(input message) bool { return !needed[input.text(valueName)] })
	if given != "" {
		p.inputs, body = []message{declare("inktrace.input")}, append(body, cast("inktrace.input", given, givenType))
	}
	for _, n := range g.nodes {
		if slices.ContainsFunc(n.outputs, func(name string) bool { return name != "" && name != given && needed[name] }) {
			fields := slices.Clone(n.message)
			for _, output := range n.outputs {
				fields = append(fields, text(nodeOutput, output))
			}
			body = append(body, nested(graphNode, fields...))
		}
	}
	for i, output := range outputs {
		p.outputs = append(p.outputs, fmt.Sprint("inktrace.output.", i))
		body = append(body, cast(output, p.outputs[i], float32Type), nested(graphOutput, declare(p.outputs[i])...))
	}
	for _, name := range slices.Sorted(maps.Keys(g.weights)) {
		if needed[name] {
			body = append(body, nested(graphWeight, g.weights[name]...))
		}
	}
	for _, input := range p.inputs {
		body = append(body, nested(graphInput, input...))
	}
	p.content = append(slices.Clone(g.model), nested(modelGraph, body...)).encode()
	return p
}
