"""Builds the models of fixture.TinyModel in transformers."""

import zlib
from copy import deepcopy
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM

SIZES = {
    "model_type": "llama",
    "vocab_size": 258,
    "hidden_size": 72,
    "intermediate_size": 100,
    "num_hidden_layers": 4,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 24,
    "max_position_embeddings": 8192,
    "rms_norm_eps": 1e-5,
    "rope_theta": 500.0,
}


def tiny_model(changes: dict[str, Any]) -> Any:
    if changes.get("model_type") == "qwen2":
        changes = changes | {"head_dim": 18}
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(**deepcopy(SIZES | changes)), dtype=torch.float32)
    for name, weight in model.named_parameters():
        state, values = zlib.crc32(name.removesuffix(".weight").encode()), []
        centre, spread = (0, 1) if name.endswith(".bias") else (weight.dim() == 1, 0.25)
        for _ in range(weight.numel()):
            state = (state * 1664525 + 1013904223) % 2**32
            values.append(centre + ((state >> 16) / 65536 - 0.5) * spread)
        weight.data = torch.tensor(values).reshape(weight.shape)
    return model.eval()
