"""Writes the scorer's reference values, from transformers in fp32.

Usage: python tools/golden/scorer.py CORPUS
"""

import gzip
import hashlib
import json
import struct
import subprocess
import sys
import zlib
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM, LlamaConfig, LlamaForCausalLM

ROOT = Path(__file__).parents[2]
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
TINY_TEXT = "A tiny model reads bytes: naïve café, 你好, 12345. " * 3
HARD_TEXTS = [
    "<|endoftext|> and <|im_start|>user <think> are only text.",
    "  two spaces,\ttab,\r\nCRLF,\n\n\n  indented, trailing   ",
    "It's 3.14159, ½ or ²; I'LL say they've ٣ and ⅷ.",
    "e\u0301 é 👩\u200d💻 \u00a0\u2003\u0085\u001c\u0004 \ufeff \U0010ffff",
    "模型按字节切分汉字，没有空格。Русский текст. اردو",
    "a" * 300 + "=" * 77,
]


def rounded(values: torch.Tensor) -> list[float]:
    return [round(value, 3) for value in values.tolist()]


def score(model: Any, ids: list[int]) -> dict[str, Any]:
    """Returns the four statistics of every token but the first, and a few states."""
    with torch.inference_mode():
        output = model(torch.tensor([ids]), output_hidden_states=True)
    logp = output.logits[0, :-1].double().log_softmax(-1)
    observed = logp.gather(1, torch.tensor(ids[1:])[:, None])
    entropy = -(logp.exp() * logp).sum(-1)
    return {
        "logprobs": rounded(observed[:, 0]),
        "ranks": (1 + (logp > observed).sum(-1)).tolist(),
        "entropies": rounded(entropy),
        "variances": rounded((logp.exp() * logp**2).sum(-1) - entropy**2),
        "last_state_at_layer_3": rounded(output.hidden_states[3][0, -1]),
    }


def tiny_model() -> Any:
    """Builds the model of fixture.TinyModel."""
    config: dict[str, Any] = {
        "vocab_size": 258,
        "hidden_size": 72,
        "intermediate_size": 100,
        "num_hidden_layers": 4,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "head_dim": 24,
        "rms_norm_eps": 1e-5,
        "rope_theta": 500.0,
    }
    model = LlamaForCausalLM(LlamaConfig(**config))
    for name, weight in model.named_parameters():
        state, values = zlib.crc32(name.removesuffix(".weight").encode()), []
        for _ in range(weight.numel()):
            state = (state * 1664525 + 1013904223) % 2**32
            values.append((weight.dim() == 1) + ((state >> 16) / 65536 - 0.5) / 4)
        weight.data = torch.tensor(values).reshape(weight.shape)
    return model


def real_texts() -> dict[str, str]:
    """Returns texts by names that tell the test where to find them."""
    texts = {path.name: path.read_text() for path in sorted((ROOT / "examples").iterdir())}
    goroot = subprocess.check_output(["go", "env", "GOROOT"], text=True).strip()
    book = Path(goroot, "src/testdata/Isaac.Newton-Opticks.txt").read_bytes()
    for start in range(50_000, 500_000, 90_000):
        texts[f"opticks {start} 500"] = book[start : start + 500].decode(errors="ignore")
    return texts


def main() -> None:
    # AutoTokenizer in transformers 5 drops this model's rule that digits stand alone.
    tokenizer = Tokenizer.from_pretrained(MODEL, revision=REVISION)
    tokenizer.encode_special_tokens = True
    model = AutoModelForCausalLM.from_pretrained(MODEL, revision=REVISION, dtype=torch.float32)
    corpus, digests = Path(sys.argv[1]), {}
    for path in sorted(corpus.glob("*/*.jsonl.gz")):
        digest = hashlib.sha256()
        with gzip.open(path) as lines:
            for tokens in tokenizer.encode_batch([json.loads(line)["text"] for line in lines]):
                digest.update(struct.pack(f"<{len(tokens)}I", *tokens.ids))
        digests[path.relative_to(corpus).as_posix()] = digest.hexdigest()

    tiny, tiny_ids = tiny_model(), list(TINY_TEXT.encode())
    real = {name: score(model, tokenizer.encode(text).ids) for name, text in real_texts().items()}
    files = {
        "testdata/real.json": real,
        "testdata/tiny.json": {
            "text": TINY_TEXT,
            "plain": score(tiny, tiny_ids),
            "bos": score(tiny, [256, *tiny_ids]),
        },
        "testdata/tokens.json": {
            "texts": {text: tokenizer.encode(text).ids for text in HARD_TEXTS},
            "corpus": digests,
        },
    }
    for name, values in files.items():
        (ROOT / "services/scorer" / name).write_text(json.dumps(values, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
