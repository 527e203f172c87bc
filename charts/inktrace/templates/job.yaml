{{- if .Values.job.enabled }}
{{- if not .Values.job.volume }}{{ fail "job.volume must hold the corpus" }}{{ end }}
{{- $it := list . "job" }}
{{- $volumes := dict "cache" (dict "emptyDir" dict) "data" .Values.job.volume "models" .Values.model.volume "weights" .Values.weights.volume }}
apiVersion: batch/v1
kind: Job
{{ include "inktrace.metadata" $it }}
spec:
  completionMode: Indexed
  completions: {{ .Values.job.shards }}
  parallelism: {{ .Values.job.shards }}
  backoffLimit: {{ mul 3 .Values.job.shards }}
  podFailurePolicy:
    rules:
      # An evicted pod's successor goes on where it stopped.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
  template:
    metadata:
      labels:
        {{- include "inktrace.labels" $it | nindent 8 }}
    spec:
      restartPolicy: Never
      volumes:
        {{- include "inktrace.volumes" $volumes | indent 8 }}
      {{- include "inktrace.pod" (append $it .Values.scorer) | nindent 6 }}
          volumeMounts:
            {{- include "inktrace.mounts" $volumes | indent 12 }}
          args:
            - detect
            - {{ .Values.job.input | quote }}
            - --shard=$(INDEX)/{{ .Values.job.shards }}
            - {{ printf "--output=%s/$(INDEX).jsonl" .Values.job.output | quote }}
            - --allow-failures
            {{- include "inktrace.modelArgs" . | nindent 12 }}
            {{- if .Values.weights.volume }}
            - --weights=/weights
            {{- end }}
            {{- range .Values.job.args }}
            - {{ . | quote }}
            {{- end }}
          env:
            - name: INDEX
              valueFrom: {fieldRef: {fieldPath: "metadata.annotations['batch.kubernetes.io/job-completion-index']"}}
            {{- include "inktrace.env" (list . .Values.scorer) | indent 12 }}
            {{- include "inktrace.modelEnv" . | indent 12 }}
{{- end }}
