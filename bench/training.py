"""The parts of speed.py that time work on labelled texts."""

import json
import os
import subprocess
import time
import warnings
from functools import partial
from pathlib import Path
from statistics import fmean, median

import numpy as np
from runners import Options, Runner, go_benchmark, race
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier


def lab(options: Options) -> None:
    def step(name: str, size: int, _: list[str]) -> None:
        flags = [f"--per-source={size}", f"--cache={options.folder}/{size}", f"--output={options.folder}/{name}"]
        subprocess.run(["inktrace", name, *options.corpus, *flags, "--fpr=0.05"], check=True, capture_output=True)

    for size in (options.per_source, 10 * options.per_source):
        # eval scores every text in full, which leaves train only its splices to score.
        runs = ["eval with an empty cache", "train after that", "train cached", "calibrate cached", "eval cached"]
        runners: dict[str, Runner] = {run: partial(step, run.split()[0], size) for run in runs}
        seconds = ", ".join(f"{run} {taken:.1f} s" for run, taken in race(runners, [], 1).items())
        texts = len(json.loads(Path(options.folder, "eval").read_text())["rows"])
        print(f"{texts:,} texts: {seconds}.", flush=True)


def fit(options: Options) -> None:
    """Times a step of fusion's network. train runs a fit on each core, and scikit-learn spreads one over them all."""
    steps, epochs, rows, features, cores = 200, 10, 32 * 52, 1744, len(os.sched_getaffinity(0))
    network_step = go_benchmark(options, "services/detector/internal/fit", "NetworkStep", f"{steps}x")
    x = np.random.default_rng(1).standard_normal((steps // epochs * rows, features), dtype=np.float32)
    warnings.simplefilter("ignore", ConvergenceWarning)
    ours, theirs = [], []
    for _ in range(options.rounds):
        ours.append(fmean(network_step("ns/op", cores)) / 1e6 / cores)
        start = time.perf_counter()
        MLPClassifier((128,), batch_size=rows, max_iter=epochs).fit(x, x[:, 0] > 0)
        theirs.append((time.perf_counter() - start) * 1e3 / steps)
    print(f"A step takes {median(ours):.1f} ms, against {median(theirs):.1f} ms for scikit-learn.")
