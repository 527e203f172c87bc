version: v2
modules:
  - path: proto
    lint:
      use: [STANDARD, COMMENTS]
  # Google's HTTP annotations (Apache-2.0), kept here so that no registry is needed.
  - path: third_party/googleapis
    lint:
      ignore: [third_party/googleapis]
