module github.com/inktrace/inktrace/gen/go

go 1.26.0
