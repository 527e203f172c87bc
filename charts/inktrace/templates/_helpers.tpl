{{/* Templates that take a list get the root context and a component's name. */}}

{{- define "inktrace.prefix" -}}
{{- ternary .Release.Name (printf "%s-inktrace" .Release.Name) (contains "inktrace" .Release.Name) | trunc 45 | trimSuffix "-" -}}
{{- end -}}

{{- define "inktrace.name" -}}
{{ include "inktrace.prefix" (first .) }}-{{ last . }}
{{- end -}}

{{- define "inktrace.labels" -}}
app.kubernetes.io/name: inktrace
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "inktrace.metadata" -}}
metadata:
  name: {{ include "inktrace.name" . }}
  namespace: {{ (first .).Release.Namespace | quote }}
  labels:
    {{- include "inktrace.labels" . | nindent 4 }}
{{- end -}}

{{/* The services that run, with commas between them. */}}
{{- define "inktrace.services" -}}
detector,scorer{{ if .Values.rewriter.model }},rewriter{{ end }}
{{- end -}}

{{- define "inktrace.keysSecret" -}}
{{ .Values.keys.existingSecret | default (include "inktrace.name" (list . "keys")) }}
{{- end -}}

{{/* What every pod has, up to its container's own fields. The third item is the values that it takes its settings from. */}}
{{- define "inktrace.pod" -}}
{{- $root := first . }}{{ $own := last . }}
{{- $image := merge (dict) ($own.image | default dict) $root.Values.image -}}
automountServiceAccountToken: false
enableServiceLinks: false # their variables could pass for flags
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
imagePullSecrets: {{ toJson $root.Values.imagePullSecrets }}
nodeSelector: {{ toJson $own.nodeSelector }}
tolerations: {{ toJson $own.tolerations }}
{{- with $own.runtimeClassName }}
runtimeClassName: {{ . | quote }}
{{- end }}
containers:
  - name: {{ index . 1 }}
    image: {{ printf "%s:%v" $image.repository $image.tag | quote }}
    imagePullPolicy: {{ $image.pullPolicy }}
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: {drop: [ALL]}
    {{- $gpu := ternary (dict "limits" (dict "nvidia.com/gpu" 1)) (dict) ($own.gpu | default false) }}
    resources: {{ merge (deepCopy $own.resources) $gpu | toJson }}
{{- end -}}

{{/* The next two are for a container that runs the model. */}}

{{- define "inktrace.modelArgs" -}}
- {{ printf "--model=%s" .Values.model.name | quote }}
- --backend={{ .Values.scorer.backend }}
{{- with .Values.model.sibling }}
- {{ printf "--sibling-model=%s" . | quote }}
{{- end }}
{{- if .Values.scorer.gpu }}
- --gpu=0 # the device plugin has chosen the card, and no other is visible
{{- end }}
{{- end -}}

{{- define "inktrace.modelEnv" -}}
{{- if .Values.model.volume }}
- {name: HF_HUB_OFFLINE, value: "1"}
{{- end }}
{{- with .Values.model.tokenSecret }}
- name: HF_TOKEN
  valueFrom: {secretKeyRef: {name: {{ . | quote }}, key: token}}
{{- end }}
{{- end -}}

{{/* These two take a dict of name to volume. Each is mounted at /NAME, and empty ones are left out. */}}

{{- define "inktrace.mounts" -}}
{{- range $name, $volume := . }}{{ if $volume }}
- {name: {{ $name }}, mountPath: /{{ $name }}, readOnly: {{ not (has $name (list "cache" "data")) }}}
{{- end }}{{ end }}
{{- end -}}

{{- define "inktrace.volumes" -}}
{{- range $name, $volume := . }}{{ if $volume }}
- {{ merge (dict "name" $name) $volume | toJson }}
{{- end }}{{ end }}
{{- end -}}

{{- define "inktrace.env" -}}
{{- range concat (list (dict "name" "XDG_CACHE_HOME" "value" "/cache")) (first .).Values.env (last .).env }}
- {{ toJson . }}
{{- end }}
{{- end -}}
