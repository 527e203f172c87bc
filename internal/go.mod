module github.com/inktrace/inktrace/internal

go 1.26.0

require (
	github.com/inktrace/inktrace/gen/go v0.0.0
	golang.org/x/sys v0.51.0 // indirect
)

replace github.com/inktrace/inktrace/gen/go => ../gen/go
