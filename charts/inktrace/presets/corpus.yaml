# Judges every text under input/ on the claim, in four shards.
job:
  enabled: true
  volume:
    persistentVolumeClaim: {claimName: corpus}
