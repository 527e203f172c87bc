# Run through tools/generate. No package has Google's messages for TypeScript, so they are generated too.
version: v2
inputs:
  - directory: .
plugins:
  - local: protoc-gen-es
    out: gen/typescript/src
    opt: [target=js+dts, import_extension=js]
