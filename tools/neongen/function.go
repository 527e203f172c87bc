package main

import (
	"fmt"
	"go/token"
	"go/types"
)

// frame has the current function's parameters and results, by name.
var frame map[string]slot

type slot struct {
	offset int64
	kind   string
}

// function begins a kernel, whose results must be named.
func function(name, signature string) {
	parsed, err := types.Eval(token.NewFileSet(), nil, token.NoPos, "func"+signature)
	if err != nil {
		panic(err)
	}
	sizes, s := types.SizesFor("gc", "arm64"), parsed.Type.(*types.Signature)
	frame = map[string]slot{}
	var end int64
	for _, tuple := range []*types.Tuple{s.Params(), s.Results()} {
		for i := range tuple.Len() {
			v := tuple.At(i)
			align := sizes.Alignof(v.Type())
			if i == 0 {
				align = 8
			}
			end = (end + align - 1) / align * align
			frame[v.Name()] = slot{end, v.Type().String()}
			end += sizes.Sizeof(v.Type())
		}
	}
	fmt.Fprintf(&stubs, "\n//go:noescape\nfunc %sNEON%s\n", name, signature)
	fmt.Fprintf(&assembly, "\nTEXT ·%sNEON(SB), NOSPLIT, $0-%d\n", name, end)
	nextRegister = 0
}

func emit(format string, args ...any) { fmt.Fprintf(&assembly, "\t"+format+"\n", args...) }

func label(name string) { fmt.Fprintf(&assembly, "\n%s:\n", name) }

// register is a general one. scratch is for use within a few instructions.
type register int

const scratch register = 25

func (r register) String() string { return fmt.Sprint("R", int(r)) }

var nextRegister register

func newRegister() register {
	const platform = 18 // reserved on macOS and Windows
	if nextRegister == platform {
		nextRegister++
	}
	if nextRegister == scratch {
		panic("out of registers")
	}
	nextRegister++
	return nextRegister - 1
}

// param loads an integer, a boolean, or the address of a slice's first element.
func param(name string) register {
	r := newRegister()
	switch s := frame[name]; s.kind {
	case "int":
		emit("MOVD %s+%d(FP), %v", name, s.offset, r)
	case "bool":
		emit("MOVBU %s+%d(FP), %v", name, s.offset, r)
	default:
		emit("MOVD %s_base+%d(FP), %v", name, s.offset, r)
	}
	return r
}

// floatParam puts a parameter into every lane of v.
func floatParam(v vector, name string) {
	emit("MOVWU %s+%d(FP), %v", name, frame[name].offset, scratch)
	emit("VDUP %v, V%d.S4", scratch, v)
}

// result folds the lanes of v into a result, with a pairwise operation.
func result(name string, v vector, fold operation) {
	fold.do(v, v, v)
	fold.do(v, v, v)
	emit("FMOVS F%d, %s+%d(FP)", v, name, frame[name].offset)
}

// each repeats body for every step elements of a slice that is not empty.
func each(slice string, step int, body func()) {
	n := newRegister()
	emit("MOVD %s_len+%d(FP), %v", slice, frame[slice].offset+8, n)
	countDown("loop", n, step, body)
}

func countDown(name string, n register, step int, body func()) {
	label(name)
	body()
	emit("SUBS $%d, %v", step, n)
	emit("BGT %s", name)
}
