{{- if .Values.networkPolicy.enabled }}
{{- $services := include "inktrace.services" . | splitList "," }}
{{- range $component := ternary (append $services "job") $services .Values.job.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "inktrace.metadata" (list $ $component) }}
spec:
  podSelector:
    matchLabels:
      {{- include "inktrace.labels" (list $ $component) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    # A rule with an empty list would let everyone in, so it is left out.
    {{- with $.Values.networkPolicy.monitors }}
    - from: {{ toJson . }}
      ports: [{port: admin}]
    {{- end }}
    {{- if eq $component "detector" }}
    {{- with $.Values.networkPolicy.callers }}
    - from: {{ toJson . }}
      ports: [{port: grpc}, {port: http}]
    {{- end }}
    {{- else }}
    - from:
        - podSelector:
            matchLabels:
              {{- include "inktrace.labels" (list $ "detector") | nindent 14 }}
      ports: [{port: grpc}]
    {{- end }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- if eq $component "detector" }}
    - to:
        {{- range rest $services }}
        - podSelector:
            matchLabels:
              {{- include "inktrace.labels" (list $ .) | nindent 14 }}
        {{- end }}
      ports: [{port: 50051}]
    {{- else if eq $component "rewriter" }}
    {{- $url := urlParse ($.Values.rewriter.url | default "https://provider") }}
    - ports: [{port: {{ regexFind ":[0-9]+$" $url.host | trimPrefix ":" | default (ternary 443 80 (eq $url.scheme "https")) }}}]
    {{- else if not $.Values.model.volume }}
    - ports: [{port: 443}] # for the model
    {{- end }}
    {{- range $.Values.networkPolicy.extraEgress }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
{{- end }}
