"""Writes the scorer's reference values, from transformers in fp32.

Usage: python tools/golden/scorer.py CORPUS
"""

import gzip
import hashlib
import json
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

import torch
from tiny import tiny_model
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from transformers import AutoModelForCausalLM
from transformers.convert_slow_tokenizer import bytes_to_unicode
from transformers.models.qwen2.tokenization_qwen2 import PRETOKENIZE_REGEX

ROOT = Path(__file__).parents[2]
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
TINY_TEXT = "A tiny model reads bytes: naïve café, 你好, 12345. " * 3
LLAMA_3 = {"factor": 32.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0, "original_max_position_embeddings": 64}
TINY: dict[str, dict[str, Any]] = {
    "llama": {},
    "llama3": {"rope_scaling": {"rope_type": "llama3", **LLAMA_3}, "tie_word_embeddings": True},
    "qwen2": {"model_type": "qwen2"},
    "qwen3": {"model_type": "qwen3"},
}
SIBLING = {"model_type": "qwen2", "num_hidden_layers": 3}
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


def tiny_references() -> dict[str, Any]:
    ids = list(TINY_TEXT.encode())
    with torch.inference_mode():
        own, sibling = (tiny_model(changes)(torch.tensor([ids])).logits[0, :-1] for changes in ({}, SIBLING))
    return {
        "text": TINY_TEXT,
        "bos": score(tiny_model({}), [256, *ids]),
        "sibling": SIBLING,
        "cross_entropies": rounded(-(sibling.softmax(-1) * own.log_softmax(-1)).sum(-1)),
        "models": {name: {"changes": changes, **score(tiny_model(changes), ids)} for name, changes in TINY.items()},
    }


def family_tokens() -> dict[str, Any]:
    """Returns the ids from tokenizers with the rules of Qwen and of Llama 3, and a few merges."""
    alphabet = bytes_to_unicode()
    merges = [("Ġ", "t"), ("1", "2"), ("12", "3"), ("123", "4"), ("Ã", "©"), ("'", "L"), ("'L", "L"), ("č", "Ċ")]
    vocabulary = {alphabet[b]: b for b in range(256)} | {"".join(pair): 256 + i for i, pair in enumerate(merges)}
    vocabulary["Ġsay"] = len(vocabulary)
    results = {}
    for name, digits, nfc, whole_words in [("qwen2", "", True, False), ("llama-bpe", "{1,3}", False, True)]:
        tokenizer = Tokenizer(models.BPE(vocabulary, merges, ignore_merges=whole_words))
        if nfc:
            tokenizer.normalizer = normalizers.NFC()
        split = pre_tokenizers.Split(Regex(PRETOKENIZE_REGEX.replace(r"|\p{N}|", rf"|\p{{N}}{digits}|")), "isolated")
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([split, pre_tokenizers.ByteLevel(False, use_regex=False)])
        texts = {text: tokenizer.encode(text).ids for text in [*HARD_TEXTS, "12345 to \u212b, \u1112\u1161\u11ab"]}
        results[name] = {"tokenizer": json.loads(tokenizer.to_str()), "texts": texts}
    return results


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

    real = {name: score(model, tokenizer.encode(text).ids) for name, text in real_texts().items()}
    files = {
        "testdata/real.json": real,
        "testdata/tiny.json": tiny_references(),
        "internal/tokenizer/testdata/families.json": family_tokens(),
        "testdata/tokens.json": {
            "texts": {text: tokenizer.encode(text).ids for text in HARD_TEXTS},
            "corpus": digests,
        },
    }
    for name, values in files.items():
        (ROOT / "services/scorer" / name).write_text(json.dumps(values, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
