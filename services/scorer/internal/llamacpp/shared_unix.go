//go:build !windows

package llamacpp

import "github.com/ebitengine/purego"

// openShared returns a way to find the functions of a library, and of those that it needs.
func openShared(path string) (find func(name string) (uintptr, error), err error) {
	handle, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	return func(name string) (uintptr, error) { return purego.Dlsym(handle, name) }, err
}
