# Each scorer on an NVIDIA GPU of its own, with llama.cpp. The cluster needs NVIDIA's device plugin.
scorer:
  image:
    tag: gpu
  backend: llamacpp
  gpu: true
  replicas: 1
  resources:
    requests: {cpu: "2", memory: 4Gi}
    limits: {cpu: "4", memory: 8Gi}
  tolerations:
    - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
