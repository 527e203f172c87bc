"""The ways to have texts scored, and how they are timed against each other."""

import argparse
import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import grpc
from inktrace.detector.v1 import detector_pb2, detector_pb2_grpc

ROOT = Path(__file__).parents[1]
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**30), "MALLOC_TRIM_THRESHOLD_": str(2**32)}
REWRITING = {"varybalance", "varybalance-expanded", "detectgpt-variant", "npr-variant", "raidar"}

Options = argparse.Namespace
Runner = Callable[[list[str]], object]


def race(runners: dict[str, Runner], texts: list[str], rounds: int) -> dict[str, float]:
    """Has the runners take turns, and returns each one's median seconds."""
    seconds: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(rounds):
        for name, runner in runners.items():
            start = time.perf_counter()
            runner(texts)
            seconds[name].append(time.perf_counter() - start)
    return {name: median(times) for name, times in seconds.items()}


def go_benchmark(options: Options, package: str, name: str, length: str) -> Callable[[str, int], list[float]]:
    """Builds a benchmark. The result runs several copies at once, and gives the highest figure of each."""
    program = f"{options.folder}/{name}"
    subprocess.check_call(["go", "test", "-c", "-o", program, f"./{package}"], cwd=ROOT)

    def run(unit: str, copies: int) -> list[float]:
        command = [program, "-test.run=^$", f"-test.bench={name}", f"-test.benchtime={length}"]
        children = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(copies)]
        return [max(map(float, re.findall(rf"([\d.]+) {unit}", child.communicate()[0]))) for child in children]

    return run


@contextmanager
def peer(model: str, precision: str, device: str) -> Iterator[Callable[[list[str]], float]]:
    command = [sys.executable, str(Path(__file__).with_name("peer.py")), model, precision, device]
    environment = os.environ | KEEP_MEMORY | {"HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as child:

        def score(texts: list[str]) -> float:
            assert child.stdout
            print(json.dumps(texts), file=child.stdin, flush=True)
            return float(child.stdout.readline())

        yield score


@contextmanager
def server(*flags: str) -> Iterator[dict[str, str]]:
    """Yields the addresses of a running server, under "grpc" and "http", and its "pid"."""
    command = ["inktrace", "serve", "--grpc=127.0.0.1:0", "--http=127.0.0.1:0", "--log-format=json", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        try:
            assert child.stderr
            logged = {"pid": str(child.pid)}
            while ("grpc" if "scorer" in flags else "http") not in logged:
                logged |= json.loads(child.stderr.readline())
            yield logged
        finally:
            child.terminate()


def request(method: str, text: str) -> dict[str, Any]:
    """Gives a method that needs rewrites three of the text's length, so that no chat API is timed."""
    rewrites = [{"text": text[cut:], "model": "none"} for cut in (1, 2, 3) if method in REWRITING]
    return {"text": text, "method": method, "rewrites": rewrites}


def command(arguments: list[str], method: str, texts: list[str]) -> str:
    lines = "".join(json.dumps(request(method, text)) + "\n" for text in texts)
    chosen = ["--method", method] if method else []
    return subprocess.check_output(
        ["inktrace", *arguments, *chosen, "--json", "--format=jsonl"], input=lines, text=True
    )


def over_grpc(address: str, method: str, texts: list[str]) -> None:
    requests = (detector_pb2.DetectStreamRequest(request=request(method, text)) for text in texts)
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        for reply in detector_pb2_grpc.DetectorServiceStub(channel).DetectStream(requests):
            if reply.result.HasField("error"):
                raise SystemExit(reply.result.error.message)


def over_json(address: str, method: str, texts: list[str]) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def detect(text: str) -> None:
        with direct.open(f"http://{address}/v1/detect", json.dumps(request(method, text)).encode()) as reply:
            reply.read()

    with ThreadPoolExecutor(8) as callers:
        list(callers.map(detect, texts))
