"""The models and texts that the benchmarks share."""

import subprocess
from functools import cache
from pathlib import Path

from tokenizers import Tokenizer

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISIONS = {
    DEFAULT_MODEL: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "HuggingFaceTB/SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
}


@cache
def tokenizer(model: str) -> Tokenizer:
    return Tokenizer.from_pretrained(model, revision=REVISIONS[model])


@cache
def book() -> list[int]:
    """Returns the tokens of a book that comes with Go. The shipped models share their tokenizer."""
    goroot = subprocess.check_output(["go", "env", "GOROOT"], text=True).strip()
    words = Path(goroot, "src/testdata/Isaac.Newton-Opticks.txt").read_text().split()
    return list(tokenizer(DEFAULT_MODEL).encode(" ".join(words)[100_000:]).ids)


def real_texts(length: int, count: int) -> list[str]:
    """Cuts texts of the given number of tokens from the book."""
    starts = (i * length % (len(book()) - length) for i in range(count))
    return [tokenizer(DEFAULT_MODEL).decode(book()[start : start + length]) for start in starts]
