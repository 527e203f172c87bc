{{- if .Values.monitoring.serviceMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "inktrace.metadata" (list . "metrics") }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: inktrace
      app.kubernetes.io/instance: {{ .Release.Name | quote }}
  endpoints:
    - {port: admin, interval: 15s}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
{{ include "inktrace.metadata" (list . "dashboard") }}
    grafana_dashboard: "1"
data:
  inktrace.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
