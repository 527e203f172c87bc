"""Times inktrace and its peers in turn, on the same texts and cores.

Peers and servers are timed warm, and commands from start to exit. Every figure is the median over the rounds.
llama.cpp and ONNX Runtime join in once `eval "$(.ci/install)"` has said where they are.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import fmean

from runners import ROOT, Options, Runner, command, go_benchmark, over_grpc, over_json, peer, race, server
from texts import DEFAULT_MODEL, REVISIONS, real_texts
from training import fit, lab
from transformers import AutoConfig


@contextmanager
def contestants(options: Options) -> Iterator[dict[str, Runner]]:
    """Yields every runner, warm. The first is the peer that the others are compared with."""
    with ExitStack() as stack:
        runners: dict[str, Runner] = {}
        sample = real_texts(100, 3)
        answers = map(json.loads, command(["logprobs"], "", sample).splitlines())
        ours = fmean(logprob for answer in answers for logprob in answer["logprobs"])
        for precision in options.precisions:
            runners[f"PyTorch {precision}"] = score = stack.enter_context(
                peer(options.model, precision, options.device)
            )
            if abs(score(sample) - ours) > 0.05:
                raise SystemExit(f"PyTorch {precision} and inktrace disagree, so their speeds do not compare")
        runners["RoBERTa-base"] = stack.enter_context(peer("roberta", options.precisions[0], options.device))
        if (exports := os.getenv("INKTRACE_TEST_EXPORTS")) and options.model == DEFAULT_MODEL and not options.gpu:
            for name, file in {"llama.cpp Q8_0": "q8_0.gguf", "ONNX Runtime float32": "onnx/model.onnx"}.items():
                at = stack.enter_context(
                    server(f"--model={exports}/{file}", f"--library={os.environ['INKTRACE_TEST_LIBRARIES']}")
                )
                runners[name] = partial(command, ["logprobs", "--server", at["grpc"]], "")

        at = stack.enter_context(server())
        runners["logprobs"] = partial(command, ["logprobs"], "")
        for method in options.methods:
            runners[f"{method}, command"] = partial(command, ["detect"], method)
            runners[f"{method}, gRPC"] = partial(over_grpc, at["grpc"], method)
            runners[f"{method}, JSON"] = partial(over_json, at["http"], method)
        race(runners, sample, 1)
        yield runners


def table(title: str, columns: dict[str, tuple[int, dict[str, float]]]) -> None:
    """Prints Markdown. Each column has its number of tokens, and each runner's seconds."""
    print(f"\n| {title} | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for name in next(iter(columns.values()))[1]:
        cells = (f"{tokens / s[name]:,.0f}, {next(iter(s.values())) / s[name]:.1f}x" for tokens, s in columns.values())
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def interfaces(options: Options) -> None:
    with contestants(options) as runners:
        columns = {}
        for length in options.lengths:
            for count in sorted({1, max(options.tokens // length, 1)}):
                columns[f"{count} of {length:,}"] = (
                    count * length,
                    race(runners, real_texts(length, count), options.rounds),
                )
        table("tokens a second, and ratio", columns)


def start(options: Options) -> None:
    def cold_peer(texts: list[str]) -> None:
        with peer(options.model, options.precisions[0], options.device) as score:
            score(texts)

    runners: dict[str, Runner] = {"PyTorch": cold_peer, "detect": partial(command, ["detect"], "")}
    for name, taken in race(runners, real_texts(100, 1), options.rounds).items():
        print(f"A new process of {name} answers for 100 tokens in {taken:.2f} s.")


def cores(options: Options) -> None:
    product = go_benchmark(options, "internal/kernel", "QuantizedProduct", "1s")
    c = AutoConfig.from_pretrained(options.model, revision=REVISIONS[options.model])
    heads = 2 * (c.num_attention_heads + c.num_key_value_heads) * c.head_dim
    operations = 2 * c.hidden_size * (c.num_hidden_layers * (heads + 3 * c.intermediate_size) + c.vocab_size)
    available, texts = len(os.sched_getaffinity(0)), real_texts(100, options.tokens // 100)
    counts = sorted({1, available, 16 * available})
    runners: dict[str, Runner] = {str(n): partial(command, ["logprobs", f"--threads={n}"], "") for n in counts}
    for threads, taken in race(runners, texts, options.rounds).items():
        rate, limit = 100 * len(texts) / taken, 1e9 * sum(product("Gop/s", min(int(threads), available)))
        share = f"{rate * operations / limit:.0%} of the kernel's {limit / 1e9:.0f} Gop/s"
        print(f"Threads: {threads}. {rate:,.0f} tokens a second, {share}.")


def long_text(options: Options) -> None:
    for length in (5_000, 50_000):
        with server("scorer") as scorer, server("detector", f"--scorer={scorer['grpc']}") as at:
            detect = partial(over_grpc, at["grpc"], "fusion")
            detect(real_texts(100, 1))
            taken = race({"": detect}, real_texts(length, 1), options.rounds)[""]
            peak = int(Path("/proc", scorer["pid"], "status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
        print(f"One text of {length:,} tokens takes {taken:.1f} s, and the scorer peaks at {peak:.0f} MB.")


PARTS: dict[str, Callable[[Options], None]] = {
    part.__name__: part for part in (interfaces, start, cores, long_text, lab, fit)
}


def parse() -> Options:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--model", choices=REVISIONS, default=DEFAULT_MODEL)
    parser.add_argument("--methods", nargs="+", default=["fusion", "fast", "dk"])
    parser.add_argument("--precisions", nargs="+", choices=["bfloat16", "float32"], default=["bfloat16", "float32"])
    parser.add_argument("--lengths", nargs="+", type=int, default=[50, 500, 2_000, 50_000], help="in tokens")
    parser.add_argument("--tokens", type=int, default=10_000, help="how many each runner scores in a round of bulk")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--corpus", nargs="+", help="labelled texts, without which the part lab is left out")
    parser.add_argument("--per-source", type=int, default=15, help="the smaller of lab's two sizes")
    parser.add_argument("--gpu", help="the index or UUID of the card that all run on")
    parser.add_argument("--avx2", action="store_true", help="keep inktrace and PyTorch from wider instructions")
    return parser.parse_args()


def main() -> None:
    options = parse()
    options.device = "cuda" if options.gpu else "cpu"
    os.environ["INKTRACE_MODEL"] = options.model
    if "binoculars" in options.methods:
        os.environ["INKTRACE_SIBLING_MODEL"] = options.model.removesuffix("-Instruct")
    if options.gpu:
        # Each program then sees one card, the same.
        os.environ |= {"CUDA_DEVICE_ORDER": "PCI_BUS_ID", "CUDA_VISIBLE_DEVICES": options.gpu, "INKTRACE_GPU": "0"}
    if options.avx2:
        os.environ |= {"GODEBUG": "cpu.avx512f=off", "ATEN_CPU_CAPABILITY": "avx2"}
        os.environ |= {"ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
    with tempfile.TemporaryDirectory() as options.folder:
        os.environ["PATH"] = options.folder + os.pathsep + os.environ["PATH"]
        subprocess.check_call(["go", "build", "-o", options.folder, "./cmd/inktrace"], cwd=ROOT)
        subprocess.check_call(["inktrace", "pull"])
        for part in options.parts:
            if part != "lab" or options.corpus:
                PARTS[part](options)


if __name__ == "__main__":
    main()
