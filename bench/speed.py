"""Times inktrace and tuned PyTorch in turn, on the same texts and cores.

Usage: python bench/speed.py [--precisions NAME...] [--tokens N] [--rounds N]

PyTorch is timed once it is loaded and warm. inktrace's commands are timed from
start to exit. Every figure is the median over the rounds.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import fmean, median

from peer import MODEL, REVISION
from tokenizers import Tokenizer

ROOT = Path(__file__).parents[1]
PRECISIONS = ["bfloat16", "float32"]
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**30), "MALLOC_TRIM_THRESHOLD_": str(2**32)}

Runner = Callable[[list[str]], object]


def real_texts(length: int, count: int) -> list[str]:
    """Cuts texts of the given number of tokens from a book that comes with Go."""
    goroot = subprocess.check_output(["go", "env", "GOROOT"], text=True).strip()
    book = " ".join(Path(goroot, "src/testdata/Isaac.Newton-Opticks.txt").read_text().split())
    tokenizer = Tokenizer.from_pretrained(MODEL, revision=REVISION)
    ids = tokenizer.encode(book[300_000:]).ids
    return [tokenizer.decode(ids[i * length : (i + 1) * length]) for i in range(count)]


@contextmanager
def peer(precision: str) -> Iterator[Callable[[list[str]], float]]:
    command = [sys.executable, str(ROOT / "bench/peer.py"), precision]
    environment = os.environ | KEEP_MEMORY | {"HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as child:

        def score(texts: list[str]) -> float:
            assert child.stdout
            print(json.dumps(texts), file=child.stdin, flush=True)
            return float(child.stdout.readline())

        yield score


@contextmanager
def server(binary: str) -> Iterator[list[str]]:
    """Yields the gRPC and HTTP addresses of a running server."""
    command = [binary, "serve", "--grpc", "127.0.0.1:0", "--http", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        try:
            assert child.stderr
            yield re.findall(r"=(\S+)", child.stderr.readline() + child.stderr.readline())
        finally:
            child.terminate()


def run(command: list[str], texts: list[str]) -> str:
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    return subprocess.check_output([*command, "--json", "--format", "jsonl"], input=lines, text=True)


def post(address: str, texts: list[str]) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def detect(text: str) -> None:
        with direct.open(f"http://{address}/v1/detect", json.dumps({"text": text}).encode()) as reply:
            reply.read()

    with ThreadPoolExecutor(32) as callers:
        list(callers.map(detect, texts))


def race(runners: dict[str, Runner], texts: list[str], rounds: int) -> dict[str, float]:
    """Returns each runner's median seconds."""
    seconds: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(rounds):
        for name, runner in runners.items():
            start = time.perf_counter()
            runner(texts)
            seconds[name].append(time.perf_counter() - start)
    return {name: median(times) for name, times in seconds.items()}


def throughput(binary: str, precisions: list[str], tokens: int, rounds: int) -> None:
    with ExitStack() as stack:
        peers = {f"PyTorch {precision}": stack.enter_context(peer(precision)) for precision in precisions}
        grpc, http = stack.enter_context(server(binary))
        sample = real_texts(100, 3)
        answers = map(json.loads, run([binary, "logprobs"], sample).splitlines())
        ours = fmean(logprob for answer in answers for logprob in answer["logprobs"])
        for name, score in peers.items():
            if abs(score(sample) - ours) > 0.05:
                raise SystemExit(f"{name} and inktrace disagree, so their speeds do not compare")

        runners: dict[str, Runner] = {
            **peers,
            "logprobs": partial(run, [binary, "logprobs"]),
            "detect": partial(run, [binary, "detect"]),
            "detect over gRPC": partial(run, [binary, "detect", "--server", grpc]),
            "detect over HTTP": partial(post, http),
            "detect --method fast": partial(run, [binary, "detect", "--method", "fast"]),
        }
        for length in (100, 500):
            texts = real_texts(length, tokens // length)
            seconds = race(runners, texts, rounds)
            print(f"\n{len(texts)} texts of {length} tokens: tokens a second, and the ratios to {' and '.join(peers)}")
            for name, taken in seconds.items():
                ratios = "".join(f"{seconds[other] / taken:7.2f}x" for other in peers)
                print(f"  {name:22}{len(texts) * length / taken:7.0f}{ratios}", flush=True)


def first_verdict(binary: str, precisions: list[str], rounds: int) -> None:
    def cold_peer(precision: str, texts: list[str]) -> None:
        with peer(precision) as score:
            score(texts)

    runners: dict[str, Runner] = {f"PyTorch {precision}": partial(cold_peer, precision) for precision in precisions}
    runners["detect"] = partial(run, [binary, "detect"])
    print("\nSeconds for a new process to answer for one text of 100 tokens")
    for name, taken in race(runners, real_texts(100, 1), rounds).items():
        print(f"  {name:22}{taken:7.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--precisions", nargs="+", choices=PRECISIONS, default=PRECISIONS, help="those of the peer")
    parser.add_argument("--tokens", type=int, default=10_000, help="how many each runner scores in a round")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        binary = str(Path(folder, "inktrace"))
        subprocess.check_call(["go", "build", "-o", binary, "./cmd/inktrace"], cwd=ROOT)
        subprocess.check_call([binary, "pull"])
        os.environ["HF_HUB_OFFLINE"] = "1"
        throughput(binary, options.precisions, options.tokens, options.rounds)
        first_verdict(binary, options.precisions, options.rounds)


if __name__ == "__main__":
    main()
