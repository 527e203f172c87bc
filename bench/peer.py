"""The peer to beat: the four token statistics from transformers, tuned for the CPU.

Usage: python bench/peer.py bfloat16|float32

Each line of input is a JSON list of texts. It is answered by a line with their
mean logprob. speed.py runs this with glibc's malloc told to keep its memory.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
BATCH_TOKENS = 1024
CHUNK_ROWS = 64


def batches(texts: list[list[int]]) -> Iterator[list[list[int]]]:
    """Groups texts of similar length, longest first, so that little is padding."""
    batch: list[list[int]] = []
    for ids in sorted(texts, key=len, reverse=True):
        if batch and (len(batch) + 1) * len(batch[0]) > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(ids)
    yield batch


def statistics(model: Any, batch: list[list[int]]) -> Iterator[torch.Tensor]:
    """Yields the logprobs, ranks, entropies and variances of a chunk of tokens at a time."""
    width = len(batch[0])
    # Padding follows the text, so the causal mask already hides it.
    padded = torch.tensor([ids + [0] * (width - len(ids)) for ids in batch])
    states = model.model(padded, use_cache=False).last_hidden_state
    rows = torch.cat([states[i, : len(ids) - 1] for i, ids in enumerate(batch)])
    targets = torch.tensor([token for ids in batch for token in ids[1:]])
    for chunk, target in zip(rows.split(CHUNK_ROWS), targets.split(CHUNK_ROWS), strict=True):
        logp = model.lm_head(chunk).log_softmax(-1, dtype=torch.float32)
        observed = logp.gather(1, target[:, None])
        weighted = logp.exp().mul_(logp)
        entropy = -weighted.sum(-1)
        variance = weighted.mul_(logp).sum(-1) - entropy**2
        yield torch.stack([observed[:, 0], 1 + logp.gt_(observed).sum(-1), entropy, variance])


def main() -> None:
    tokenizer = Tokenizer.from_pretrained(MODEL, revision=REVISION)
    model = AutoModelForCausalLM.from_pretrained(MODEL, revision=REVISION, dtype=getattr(torch, sys.argv[1]))
    for line in sys.stdin:
        texts = [encoding.ids for encoding in tokenizer.encode_batch(json.loads(line))]
        with torch.inference_mode():
            chunks = [chunk for batch in batches(texts) for chunk in statistics(model, batch)]
        print(torch.cat(chunks, dim=1)[0].mean().item(), flush=True)


if __name__ == "__main__":
    main()
