{{- $name := include "inktrace.name" (list . "scorer") }}
{{- with .Values.scorer.autoscaling }}
{{- if eq .mode "hpa" }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
{{ include "inktrace.metadata" (list $ "scorer") }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ $name }}}
  minReplicas: {{ .minReplicas }}
  maxReplicas: {{ .maxReplicas }}
  metrics:
    - type: Pods
      pods:
        metric: {name: inktrace_scorer_queued_tokens}
        target: {type: AverageValue, averageValue: {{ int .queuedTokens | quote }}}
{{- else if eq .mode "keda" }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
{{ include "inktrace.metadata" (list $ "scorer") }}
spec:
  scaleTargetRef: {name: {{ $name }}}
  minReplicaCount: {{ .minReplicas }}
  maxReplicaCount: {{ .maxReplicas }}
  triggers:
    - type: prometheus
      metadata:
        serverAddress: {{ required "scorer.autoscaling.prometheus must be the address of one, for keda" .prometheus | quote }}
        query: sum(avg_over_time(inktrace_scorer_queued_tokens{namespace="{{ $.Release.Namespace }}", service="{{ $name }}"}[1m]))
        threshold: {{ int .queuedTokens | quote }}
        ignoreNullValues: "false" # no data must not pass for no load
{{- end }}
{{- end }}
