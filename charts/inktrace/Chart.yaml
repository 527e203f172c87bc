apiVersion: v2
name: inktrace
description: A self-hosted detector of LLM-written text.
version: 0.1.0
kubeVersion: ">=1.27.0-0"
