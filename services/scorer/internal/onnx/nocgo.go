//go:build !cgo

package onnx

import (
	"errors"

	"github.com/inktrace/inktrace/services/scorer/internal/backend"
)

var errNoCgo = errors.New("this build has no ONNX backend; it is in a build made with CGO_ENABLED=1 and a C compiler")

// Check says which build to use.
func Check(backend.Options) error { return errNoCgo }

type session struct{ inputs []message }

func newSession(part, string, backend.Options) (*session, error) { return nil, errNoCgo }
func (*session) run([]tensor, int, int) ([][]float32, error)     { return nil, errNoCgo }
func (*session) close() error                                    { return nil }
