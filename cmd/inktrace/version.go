package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
)

// release is set by the linker for a release's archives.
var release string

// version says which inktrace this is, and whether it has what needs cgo.
func version() string {
	info, _ := debug.ReadBuildInfo()
	has := "backends native and llamacpp"
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "1"}) {
		if has = "backends native, llamacpp and onnx"; runtime.GOOS == "linux" {
			has += ", and NVML"
		}
	}
	return fmt.Sprintf("inktrace %s for %s/%s, with the %s", cmp.Or(release, info.Main.Version), runtime.GOOS, runtime.GOARCH, has)
}
