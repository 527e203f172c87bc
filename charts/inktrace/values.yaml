# No image is published. Build one from deploy/Dockerfile, and name it here.
image:
  repository: inktrace
  tag: cpu
  pullPolicy: IfNotPresent
imagePullSecrets: []

keys:
  # A Secret whose entry `keys` lists the callers' API keys, and whose entry `internal` is the key that
  # the detector shows the other two services. Empty makes one, which lasts across upgrades.
  existingSecret: ""
  # The most texts a minute for each key, at each detector replica. 0 is no limit.
  rate: 6000

tls:
  # A kubernetes.io/tls Secret with a ca.crt, for the names of all three services. Empty serves plain text.
  secret: ""
  # Whether every caller must show a certificate from that authority too.
  mutual: false

model:
  # A Hugging Face name, or a path under /models.
  name: HuggingFaceTB/SmolLM2-135M-Instruct
  # A second model, for binoculars.
  sibling: ""
  # A volume to mount read-only at /models, such as {persistentVolumeClaim: {claimName: models}}. With it nothing is downloaded.
  volume: {}
  # A Secret whose entry `token` is for a gated model.
  tokenSecret: ""

# A volume with files from train or calibrate, in place of the shipped weights.
weights:
  volume: {}

# Variables for every container, such as OTEL_EXPORTER_OTLP_ENDPOINT.
env: []
logLevel: info

drain:
  # How long a pod goes on taking calls after SIGTERM.
  delaySeconds: 5
  # How long it then has to finish them.
  graceSeconds: 300

detector:
  replicas: 2
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 3Gi}
  service:
    type: ClusterIP
  env: []
  nodeSelector: {}
  tolerations: []

scorer:
  replicas: 2
  # Overrides the fields of `image`.
  image: {}
  backend: native
  # Whether each replica gets a GPU of its own.
  gpu: false
  runtimeClassName: ""
  # 0 means eight passes' worth.
  maxQueuedTokens: 0
  # The limit on CPU sets the number of threads.
  resources:
    requests: {cpu: "1", memory: 1Gi}
    limits: {cpu: "2", memory: 2Gi}
  autoscaling:
    # hpa needs an adapter that serves the metric inktrace_scorer_queued_tokens for pods. keda needs prometheus.
    mode: none
    minReplicas: 2
    maxReplicas: 8
    queuedTokens: 4096
    prometheus: ""
  env: []
  nodeSelector: {}
  tolerations: []

# It runs only once `model` is set, since it sends texts to someone else.
rewriter:
  model: ""
  provider: ""
  url: ""
  # A Secret whose entry `key` is the provider's.
  keySecret: ""
  # These hold for each replica.
  concurrency: 8
  rate: 600
  replicas: 1
  resources:
    requests: {cpu: 50m, memory: 64Mi}
    limits: {memory: 512Mi}
  env: []
  nodeSelector: {}
  tolerations: []

networkPolicy:
  enabled: true
  # Who may call the detector. The default is any pod in this namespace.
  callers:
    - podSelector: {}
  # Who may read the metrics.
  monitors:
    - namespaceSelector: {}
  # More that every pod may reach, such as a telemetry collector.
  extraEgress: []

monitoring:
  serviceMonitor: false
  # A ConfigMap for Grafana's sidecar.
  dashboard: false
  # For the ServiceMonitor, so that a Prometheus selects it.
  labels: {}

# An Indexed Job that judges a corpus. Each pod runs a model of its own, with the scorer's settings.
job:
  enabled: false
  shards: 4
  # A volume that all the pods can write to, mounted at /data.
  volume: {}
  input: /data/input
  # Each shard writes OUTPUT/INDEX.jsonl.
  output: /data/output
  args: []
