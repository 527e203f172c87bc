"""Draws the experiments' plots, from files that `inktrace eval --experiments --output` wrote.

Usage: python bench/plots.py DK.json VARYBALANCE.json FOLDER
"""

import json
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from sklearn.metrics import roc_curve

Evaluation = dict[str, Any]


def experiment(evaluation: Evaluation, title: str) -> list[list[Any]]:
    """Returns a table, whose first row is its header."""
    return next(list(e["rows"]) for e in evaluation["experiments"] if e["title"] == title)


def bars(axes: Any, evaluation: Evaluation, title: str) -> None:
    header, *rows = experiment(evaluation, title)
    drawn = axes.barh([row[0] for row in rows], [float(row[-1]) for row in rows])
    axes.bar_label(drawn, fmt="%.3f", padding=2)
    axes.set(title=title, xlabel=header[-1])
    axes.margins(x=0.25)
    axes.invert_yaxis()


def grid(axes: Any, evaluation: Evaluation, title: str, low: float) -> None:
    header, *rows = experiment(evaluation, title)
    values = np.array([row[1:] for row in rows], dtype=float)
    axes.imshow(values, vmin=low, vmax=1 + (1 - low) * 0.7, cmap="Blues", aspect="auto")
    for (y, x), value in np.ndenumerate(values):
        axes.text(x, y, f"{value:.2f}", ha="center", va="center")
    axes.set_xticks(range(len(header) - 1), header[1:], rotation=30, ha="right")
    axes.set_yticks(range(len(rows)), [row[0] for row in rows])
    axes.set_title(title)


def draw_dk(evaluation: Evaluation, path: Path) -> None:
    figure, axes = plt.subplots(3, 2, figsize=(12, 11), layout="constrained")
    bars(axes[0, 0], evaluation, "Dk against the baselines")
    bars(axes[1, 0], evaluation, "Dk: ablation")
    bars(axes[2, 0], evaluation, "Dk: one generator left out")
    bars(axes[0, 1], evaluation, "Dk: standardised coefficients")
    grid(axes[1, 1], evaluation, "Dk: correlation of the features", -1)
    grid(axes[2, 1], evaluation, "Dk: AUROC across domains", 0.5)
    axes[2, 1].set(ylabel="trained on", xlabel="tested on")
    figure.savefig(path, dpi=80)


def draw_varybalance(evaluation: Evaluation, path: Path) -> None:
    figure, (curves, spread) = plt.subplots(1, 2, figsize=(11, 4), layout="constrained")
    llm = np.array([row["llm"] for row in evaluation["rows"]])
    quantities = [row["results"]["varybalance"]["quantities"] for row in evaluation["rows"]]
    scores = {"plain": "log_perplexity", "base": "log_base_score", "expanded": "log_expanded_score"}
    for (name, key), style in zip(scores.items(), (":", "-", "--"), strict=True):
        curves.plot(*roc_curve(llm, [-q[key] for q in quantities])[:2], style, label=name)
    curves.set(title="VaryBalance: ROC", xlabel="human texts flagged", ylabel="LLM texts flagged")
    msd, edges = np.array([q["msd"] for q in quantities]).clip(1e-3, 10), np.logspace(-3, 1, 25)
    spread.hist(msd[~llm], edges, alpha=0.5, label="human")
    spread.hist(msd[llm], edges, histtype="step", linewidth=2, label="LLM")
    spread.set(title="VaryBalance: MSD", xscale="log", ylabel="texts")
    curves.legend()
    spread.legend()
    figure.savefig(path, dpi=80)


if __name__ == "__main__":
    dk, varybalance, folder = map(Path, sys.argv[1:])
    draw_dk(json.loads(dk.read_text()), folder / "dk.png")
    draw_varybalance(json.loads(varybalance.read_text()), folder / "varybalance.png")
