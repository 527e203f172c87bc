{{- range $service := include "inktrace.services" . | splitList "," }}
---
# It has no address of its own, so that a gRPC client sees every replica and balances its calls among them.
apiVersion: v1
kind: Service
{{ include "inktrace.metadata" (list $ $service) }}
spec:
  clusterIP: None
  selector:
    {{- include "inktrace.labels" (list $ $service) | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: admin, port: 9090, targetPort: admin}
{{- end }}
---
apiVersion: v1
kind: Service
{{ include "inktrace.metadata" (list . "api") }}
spec:
  type: {{ .Values.detector.service.type }}
  selector:
    {{- include "inktrace.labels" (list . "detector") | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
    - {name: grpc, port: 50051, targetPort: grpc}
