//go:build !linux || !cgo

package gpu

import "errors"

func systemCards() ([]Card, error) {
	return nil, errors.New("this build has no NVML; it is in a Linux build made with CGO_ENABLED=1 and a C compiler")
}
