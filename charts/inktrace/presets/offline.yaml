# For a cluster with no internet. The claim holds a model's folder.
model:
  name: /models/SmolLM2-135M-Instruct
  volume:
    persistentVolumeClaim: {claimName: models, readOnly: true}
