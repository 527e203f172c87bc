{{- if not .Values.keys.existingSecret }}
{{- $earlier := (lookup "v1" "Secret" .Release.Namespace (include "inktrace.keysSecret" .)).data | default dict }}
apiVersion: v1
kind: Secret
{{ include "inktrace.metadata" (list . "keys") }}
data:
  keys: {{ $earlier.keys | default (randAlphaNum 40 | b64enc) }}
  internal: {{ $earlier.internal | default (randAlphaNum 40 | b64enc) }}
{{- end }}
