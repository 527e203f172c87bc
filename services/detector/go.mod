module github.com/inktrace/inktrace/services/detector

go 1.26.0

require (
	github.com/inktrace/inktrace/gen/go v0.0.0
	github.com/inktrace/inktrace/internal v0.0.0
)

replace github.com/inktrace/inktrace/gen/go => ../../gen/go

replace github.com/inktrace/inktrace/internal => ../../internal
