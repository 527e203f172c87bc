"""Writes the detector's reference values, from NumPy, SciPy and scikit-learn.

Usage: python tools/golden/detector.py
"""

import json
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
    }
    for name, values in files.items():
        (PACKAGES / name).parent.mkdir(exist_ok=True)
        (PACKAGES / name).write_text(json.dumps(values, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
