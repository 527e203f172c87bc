# tools/release runs this, on Linux amd64.
version: 2
project_name: inktrace

builds:
  - &build
    id: cgo
    main: ./cmd/inktrace
    binary: inktrace
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    # NVML and the ONNX backend need cgo, which other targets would need a cross-compiler for.
    env: [CGO_ENABLED=1]
    targets: [linux_amd64]
  - <<: *build
    id: plain
    env: [CGO_ENABLED=0]
    targets: [linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files: [LICENSE, README.md, CHANGELOG.md, docs, examples/*.txt]

checksum:
  name_template: checksums.txt
changelog:
  disable: true
release:
  disable: true
