openapiOptions:
  file:
    - file: inktrace/detector/v1/detector.proto
      option:
        info:
          title: inktrace
          description: Tells whether a text, and which parts of it, were written by an LLM.
          version: v1
          license:
            name: Apache-2.0
        securityDefinitions:
          security:
            key:
              type: TYPE_API_KEY
              in: IN_HEADER
              name: Authorization
              description: '"Bearer" and a key, for a server that has keys.'
        security:
          - securityRequirement:
              key: {}
