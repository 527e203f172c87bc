"""Writes the detector's reference values, from NumPy, SciPy and scikit-learn.

Usage: python tools/golden/detector.py
"""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import skew
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.preprocessing import StandardScaler

PACKAGES = Path(__file__).parents[2] / "services/detector/internal"
VOCABULARY, ALPHA, BETA = 49152, 0.7, 10
random = np.random.default_rng(1)


def dk_case(length: int) -> dict[str, Any]:
    """Returns made-up token statistics, and Dk's features of the first 511."""
    logprobs = -random.exponential(3, length).round(2)
    entropies = random.uniform(0, 8, length).round(2)
    ranks = random.zipf(1.4, length).clip(1, VOCABULARY)
    n = min(length, 511)
    r = (ranks[:n] - 1) / (VOCABULARY - 1) * 100
    weights = np.maximum(np.cos(np.pi * np.arange(1, n + 1) / (2 * n)), 0.1)
    features = [
        -logprobs[:n].mean() + ALPHA / np.log10(n + BETA) * entropies[:n].mean(),
        weights @ logprobs[:n],
        *np.percentile(r, [25, 50, 75]),
        skew(r),
        np.abs(np.diff(r)).mean() / r.mean(),
    ]
    return {
        "logprobs": logprobs.tolist(),
        "entropies": entropies.tolist(),
        "ranks": ranks.tolist(),
        "features": [float(value) for value in features],
    }


TEXTS = [
    "The ferry was late again, so we walked round by the old mill. It's 3 miles.",
    "The ferry was delayed again, so we walked by the old mill. It's 3 miles!",
    "Because the ferry was late, we went round by the old mill (3 miles).",
    "We walked round, as the ferry was late again.",
]


def scored(text: str, length: int) -> dict[str, Any]:
    """Returns made-up statistics for a text."""
    return {
        "text": text,
        "logprobs": -random.exponential(3, length).round(2),
        "entropies": random.uniform(0, 8, length).round(2),
        "variances": random.uniform(0, 9, length).round(2),
        "crossentropies": random.uniform(1, 8, length).round(2),
        "ranks": random.zipf(1.3, length).clip(1, VOCABULARY),
    }


def edit_distance(a: str, b: str) -> int:
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def raidar(text: str, rewrite: str) -> list[float]:
    def grams(text: str, n: int) -> list[tuple[str, ...]]:
        words = re.findall(r"[\w']+", text.lower())
        return [tuple(words[i : i + n]) for i in range(len(words) - n + 1)]

    overlaps = [np.mean([gram in grams(rewrite, n) for gram in grams(text, n)]) for n in range(1, 5)]
    return [*overlaps, 1 - edit_distance(text, rewrite) / max(len(text), len(rewrite))]


def published_case(length: int) -> dict[str, Any]:
    """Returns a text with three rewrites, and each method's score followed by its quantities."""
    text, *rewrites = texts = [scored(words, length + i) for i, words in enumerate(TEXTS)]
    logp, entropy, rank = (text[name][:511] for name in ("logprobs", "entropies", "ranks"))
    l0, li = -text["logprobs"].mean(), np.array([-rewrite["logprobs"].mean() for rewrite in rewrites])
    msd, sign = ((li - l0) ** 2).mean(), np.sign(l0 - li.mean())
    rho = msd / li.var()
    gltr = np.histogram(rank, [1, 11, 101, 1001, VOCABULARY + 1])[0] / len(rank)
    similarity = np.mean([raidar(text["text"], rewrite["text"]) for rewrite in rewrites], axis=0)
    methods = {
        "varybalance": [-np.log(np.exp(sign * msd) * l0), l0, msd, rho, *li],
        "varybalance-expanded": [-np.log(np.exp(sign * rho * msd) * l0), l0, msd, rho, *li],
        "log-likelihood": [logp.mean()],
        "rank": [-rank.mean()],
        "log-rank": [-np.log(rank).mean()],
        "entropy": [-entropy.mean()],
        "gltr": [gltr.sum(), *gltr],
        "lrr": [-logp.sum() / np.log(rank).sum()],
        "fast-detectgpt": [(logp.sum() + entropy.sum()) / np.sqrt(text["variances"][:511].sum())],
        "binoculars": [logp.mean() / text["crossentropies"][:511].mean()],
        "detectgpt-variant": [(li.mean() - l0) / li.std()],
        "npr-variant": [np.mean([np.log(r["ranks"]).mean() for r in rewrites]) / np.log(text["ranks"]).mean()],
        "raidar": [similarity.sum(), *similarity],
    }
    return {"texts": texts, "methods": methods}


def regression() -> dict[str, Any]:
    x = random.normal(size=(200, 7))
    x[:, 1] += x[:, 0]
    y = x @ [1, -1, 0.5, 0, 0, 0, 2] + random.logistic(size=len(x)) > 1
    x = (x * [1, 100, 0.01, 1, 0, 3, 1] + [0, -400, 0, 5, 2, 0, 0]).round(4)
    standard = StandardScaler().fit_transform(x)
    fits = []
    for c in [0.01, 0.1, 1, 10, 100]:
        model = LogisticRegression(C=c, tol=1e-10).fit(standard, y)
        logits = model.decision_function(standard[:10])
        fits.append({"c": c, "weights": model.coef_[0].tolist(), "logits": logits.tolist()})
    return {"x": x.tolist(), "y": y.tolist(), "fits": fits}


def ranking() -> dict[str, Any]:
    human, llm = random.normal(0, 1, 250).round(1), random.normal(2, 1, 150).round(1)
    labels, scores = [0] * len(human) + [1] * len(llm), np.concatenate([human, llm])
    fpr, tpr, _ = roc_curve(labels, scores, drop_intermediate=False)
    wins = (llm[:, None] > human) + (llm[:, None] == human) / 2
    variance = wins.mean(1).var(ddof=1) / len(llm) + wins.mean(0).var(ddof=1) / len(human)
    auroc = roc_auc_score(labels, scores)
    logits = np.log(auroc / (1 - auroc)) + np.array([-1.96, 1.96]) * variance**0.5 / (auroc * (1 - auroc))
    return {
        "human": human.tolist(),
        "llm": llm.tolist(),
        "figures": [auroc, *(1 / (1 + np.exp(-logits))), tpr[fpr <= 0.01].max(), tpr[fpr <= 0.05].max()],
    }


def main() -> None:
    files = {
        "method/testdata/dk.json": [dk_case(length) for length in (5, 100, 600)],
        "fit/testdata/logistic.json": regression(),
        "metrics/testdata/ranking.json": ranking(),
        "method/testdata/published.json": [published_case(length) for length in (12, 540)],
    }
    for name, values in files.items():
        (PACKAGES / name).parent.mkdir(exist_ok=True)
        (PACKAGES / name).write_text(json.dumps(values, separators=(",", ":"), default=np.ndarray.tolist) + "\n")


if __name__ == "__main__":
    main()
