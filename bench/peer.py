"""The peers to beat, on tuned PyTorch.

Usage: python bench/peer.py MODEL|roberta bfloat16|float32 cpu|cuda

A causal model gives the four token statistics. roberta is a classifier of RoBERTa-base's shape, as most open
detectors are. Its weights are random, which makes no difference to its speed.

Each line of input is a JSON list of texts. It is answered by a line with their mean logprob, or mean logit.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any

import torch
from texts import DEFAULT_MODEL, REVISIONS, tokenizer
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, RobertaConfig

WINDOW, OVERLAP, CLASSIFIER_WINDOW = 2048, 256, 512
# A CPU does best with what stays in its caches, and a GPU with what keeps it busy.
BATCH_TOKENS = {"cpu": 1024, "cuda": 32768}
CHUNK_ROWS = {"cpu": 64, "cuda": 8192}


def windows(texts: list[list[int]], size: int, overlap: int) -> list[list[int]]:
    return [ids[at : at + size] for ids in texts for at in range(0, max(len(ids) - overlap, 1), size - overlap)]


def batches(texts: list[list[int]], budget: int) -> Iterator[list[list[int]]]:
    """Groups texts of similar length, longest first, so that little is padding."""
    batch: list[list[int]] = []
    for ids in sorted(texts, key=len, reverse=True):
        if batch and (len(batch) + 1) * len(batch[0]) > budget:
            yield batch
            batch = []
        batch.append(ids)
    yield batch


def padded(model: Any, batch: list[list[int]]) -> torch.Tensor:
    return torch.tensor([ids + [0] * (len(batch[0]) - len(ids)) for ids in batch], device=model.device)


def statistics(model: Any, batch: list[list[int]]) -> Iterator[torch.Tensor]:
    """Yields the logprobs, ranks, entropies and variances of a chunk of tokens at a time."""
    # Padding follows the text, so the causal mask already hides it.
    states = model.model(padded(model, batch), use_cache=False).last_hidden_state
    rows = torch.cat([states[i, : len(ids) - 1] for i, ids in enumerate(batch)])
    targets = torch.tensor([token for ids in batch for token in ids[1:]], device=model.device)
    size = CHUNK_ROWS[model.device.type]
    for chunk, target in zip(rows.split(size), targets.split(size), strict=True):
        logp = model.lm_head(chunk).log_softmax(-1, dtype=torch.float32)
        observed = logp.gather(1, target[:, None])
        weighted = logp.exp().mul_(logp)
        entropy = -weighted.sum(-1)
        variance = weighted.mul_(logp).sum(-1) - entropy**2
        yield torch.stack([observed[:, 0], 1 + logp.gt_(observed).sum(-1), entropy, variance])


def logits(model: Any, batch: list[list[int]]) -> Iterator[torch.Tensor]:
    yield model(padded(model, batch)).logits.T


def main() -> None:
    name, precision, device = sys.argv[1:]
    dtype = getattr(torch, precision)
    if name == "roberta":
        config = RobertaConfig(max_position_embeddings=CLASSIFIER_WINDOW + 2)
        model = AutoModelForSequenceClassification.from_config(config, dtype=dtype)
        score, size, overlap = logits, CLASSIFIER_WINDOW, 0
    else:
        model = AutoModelForCausalLM.from_pretrained(name, revision=REVISIONS[name], dtype=dtype)
        score, size, overlap = statistics, WINDOW, OVERLAP
    model.to(device).eval()
    encoder = tokenizer(DEFAULT_MODEL)
    for line in sys.stdin:
        texts = windows([encoding.ids for encoding in encoder.encode_batch(json.loads(line))], size, overlap)
        with torch.inference_mode():
            chunks = [chunk for batch in batches(texts, BATCH_TOKENS[device]) for chunk in score(model, batch)]
        print(torch.cat(chunks, dim=1)[0].mean().item(), flush=True)


if __name__ == "__main__":
    main()
