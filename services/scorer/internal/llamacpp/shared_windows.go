package llamacpp

import "golang.org/x/sys/windows"

// openShared returns a way to find the functions of a library, and of those that it needs.
func openShared(path string) (find func(name string) (uintptr, error), err error) {
	handle, err := windows.LoadLibraryEx(path, 0, windows.LOAD_WITH_ALTERED_SEARCH_PATH)
	return func(name string) (uintptr, error) {
		address, err := windows.GetProcAddress(handle, name)
		// Windows does not look in a library's dependencies by itself.
		for _, dependency := range []string{"ggml.dll", "ggml-base.dll"} {
			if loaded, loadErr := windows.LoadLibrary(dependency); err != nil && loadErr == nil {
				address, err = windows.GetProcAddress(loaded, name)
			}
		}
		return address, err
	}, err
}
