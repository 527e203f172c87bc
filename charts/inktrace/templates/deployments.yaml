{{- range $service := include "inktrace.services" . | splitList "," }}
{{- $it := list $ $service }}
{{- $own := index $.Values $service }}
{{- $isDetector := eq $service "detector" }}

{{- /* The scorer and the rewriter never see the callers' keys, and take only the detector's. */}}
{{- $items := list (dict "key" "internal" "path" "internal") }}
{{- if $isDetector }}{{ $items = append $items (dict "key" "keys" "path" "keys") }}{{ end }}
{{- $volumes := dict "cache" (dict "emptyDir" dict) "keys" (dict "secret" (dict "secretName" (include "inktrace.keysSecret" $) "items" $items)) }}
{{- with $.Values.tls.secret }}{{ $_ := set $volumes "tls" (dict "secret" (dict "secretName" .)) }}{{ end }}
{{- if $isDetector }}{{ $_ := set $volumes "weights" $.Values.weights.volume }}{{ end }}
{{- if eq $service "scorer" }}{{ $_ := set $volumes "models" $.Values.model.volume }}{{ end }}
{{- with $own.keySecret }}{{ $_ := set $volumes "chat" (dict "secret" (dict "secretName" .)) }}{{ end }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "inktrace.metadata" $it }}
spec:
  {{- if eq (dig "autoscaling" "mode" "none" $own) "none" }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    # A cluster may have no GPU to spare for a further pod.
    rollingUpdate: {{ ternary "{maxUnavailable: 1, maxSurge: 1}" "{maxUnavailable: 0, maxSurge: 1}" ($own.gpu | default false) }}
  selector:
    matchLabels:
      {{- include "inktrace.labels" $it | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "inktrace.labels" $it | nindent 8 }}
    spec:
      terminationGracePeriodSeconds: {{ add $.Values.drain.delaySeconds $.Values.drain.graceSeconds }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "inktrace.labels" $it | nindent 14 }}
      volumes:
        {{- include "inktrace.volumes" $volumes | indent 8 }}
      {{- include "inktrace.pod" (append $it $own) | nindent 6 }}
          volumeMounts:
            {{- include "inktrace.mounts" $volumes | indent 12 }}
          args:
            - serve
            - {{ $service }}
            - --grpc=:50051
            - --admin=:9090
            - --log-format=json
            - --log-level={{ $.Values.logLevel }}
            - --drain-delay={{ $.Values.drain.delaySeconds }}s
            {{- if $.Values.tls.secret }}
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
            - --tls-ca=/tls/ca.crt
            {{- if $.Values.tls.mutual }}
            - --tls-client-ca=/tls/ca.crt
            {{- end }}
            {{- end }}
            {{- if $isDetector }}
            - --http=:8080
            - --api-keys-file=/keys/keys
            - --key-rate={{ int $.Values.keys.rate }}
            - --api-key-file=/keys/internal
            - --scorer=dns:///{{ include "inktrace.name" (list $ "scorer") }}.{{ $.Release.Namespace }}.svc:50051
            {{- if $.Values.rewriter.model }}
            - --rewriter=dns:///{{ include "inktrace.name" (list $ "rewriter") }}.{{ $.Release.Namespace }}.svc:50051
            {{- end }}
            {{- if $.Values.weights.volume }}
            - --weights=/weights
            {{- end }}
            {{- else }}
            - --api-keys-file=/keys/internal
            - --key-rate=0
            {{- end }}
            {{- if eq $service "scorer" }}
            - --max-queued-tokens={{ int $own.maxQueuedTokens }}
            {{- include "inktrace.modelArgs" $ | nindent 12 }}
            {{- else if eq $service "rewriter" }}
            - {{ printf "--rewriter-model=%s" $own.model | quote }}
            - {{ printf "--rewriter-provider=%s" $own.provider | quote }}
            - {{ printf "--rewriter-url=%s" $own.url | quote }}
            - --rewriter-concurrency={{ int $own.concurrency }}
            - --rewriter-rate={{ int $own.rate }}
            {{- if $own.keySecret }}
            - --rewriter-key-file=/chat/key
            {{- end }}
            {{- end }}
          env:
            {{- include "inktrace.env" (list $ $own) | indent 12 }}
            {{- if eq $service "scorer" }}
            {{- include "inktrace.modelEnv" $ | indent 12 }}
            {{- end }}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: admin, containerPort: 9090}
            {{- if $isDetector }}
            - {name: http, containerPort: 8080}
            {{- end }}
          # The admin port answers while a model loads, so being alive depends on neither that, the load nor another service.
          startupProbe:
            httpGet: {path: /livez, port: admin}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /livez, port: admin}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "inktrace.metadata" $it }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "inktrace.labels" $it | nindent 6 }}
{{- end }}
