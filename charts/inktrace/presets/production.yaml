# Mutual TLS, autoscaling, monitoring and a rewriter. It needs the three Secrets, and the Prometheus operator and adapter.
keys:
  existingSecret: inktrace-keys
tls:
  secret: inktrace-tls
  mutual: true
scorer:
  autoscaling:
    mode: hpa
rewriter:
  provider: openai
  model: gpt-4o-mini
  keySecret: inktrace-chat
  replicas: 2
monitoring:
  serviceMonitor: true
  dashboard: true
