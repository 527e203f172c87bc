# Run through tools/generate, which builds these plugins.
version: v2
inputs:
  - directory: proto
plugins:
  - local: protoc-gen-go
    out: gen/go
    opt: paths=source_relative
  - local: protoc-gen-go-grpc
    out: gen/go
    opt: paths=source_relative
  # The gateway stays out of gen/go, so that Go clients do not compile its runtime.
  - local: protoc-gen-grpc-gateway
    out: services/detector/internal/gateway
    opt: [standalone=true, module=github.com/inktrace/inktrace/gen/go/inktrace/detector]
  - local: protoc-gen-openapiv2
    out: services/detector/internal/web/static
    strategy: all
    types: [inktrace.detector.v1.DetectorService]
    opt:
      - allow_merge=true
      - merge_file_name=openapi
      - json_names_for_fields=false
      - openapi_configuration=proto/openapi.yaml
  - protoc_builtin: java
    out: gen/java/src/main/java
  - local: protoc-gen-grpc-java
    out: gen/java/src/main/java
