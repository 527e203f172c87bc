"""Prints the model card's figures, from files that `inktrace eval --output` wrote for the corpus.

Usage: python bench/accuracy.py EVALUATION.json...
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

from sklearn.metrics import roc_auc_score

Row = dict[str, Any]
Choice = Callable[[Row], bool]

METHODS = ["fusion", "fast", "dk"]
FLAGGED = {"VERDICT_LLM", "VERDICT_MIXED"}
GENERATED = {"generate", "continue", "paraphrase-attack"}
EDITED = {"polish", "rewrite", "expand"}


def load(paths: list[str]) -> list[Row]:
    """Returns the rows of all the files, once each, with their fields at the top."""
    rows = (row for path in paths for row in json.loads(Path(path).read_text())["rows"])
    return list({row["name"]: row | row["fields"] for row in rows}.values())


def is_main(row: Row) -> bool:
    """Tells whether a row is English and by one author, and not from a base model or a set of rewrites."""
    source = row["source"]
    special = source == "lastde-base" or source.startswith("mixed-") or source.endswith("-rewrites")
    return row["language"] == "en" and not special


def is_long_enough(row: Row) -> bool:
    return not row["length"].startswith("short")


def auroc(rows: list[Row], method: str) -> float:
    return float(roc_auc_score([row["llm"] for row in rows], [row["results"][method]["score"] for row in rows]))


def share(rows: list[Row], method: str, verdicts: set[str]) -> str:
    return f"{fmean(row['results'][method]['verdict'] in verdicts for row in rows):.1%}"


def line(name: str, rows: list[Row], figure: Callable[[list[Row], str], str]) -> None:
    if rows:
        methods = [method for method in METHODS if method in rows[0]["results"]]
        print(f"| {name} | {len(rows)} | " + " | ".join(figure(rows, method) for method in methods) + " |")


def mean_auroc(rows: list[Row], method: str) -> str:
    sources = {row["source"] for row in rows}
    return f"{fmean(auroc([row for row in rows if row['source'] == source], method) for source in sources):.3f}"


def right_bytes(rows: list[Row], method: str) -> str:
    right, known = (sum(row["results"][method].get(key, 0) for row in rows) for key in ("right_bytes", "bytes"))
    return f"{right / known:.1%}" if known else ""


def headline(rows: list[Row]) -> None:
    main, humans = [row for row in rows if is_main(row)], [row for row in rows if not row["llm"]]
    english = [row for row in humans if row["language"] == "en"]
    line("mean AUROC over the main English sources", main, mean_auroc)
    flagged = {
        "generated texts of 80+ words": [r for r in main if r["task"] in GENERATED and is_long_enough(r)],
        "human texts": humans,
        **{
            f"English human texts, {length},": [r for r in english if r["length"] == length]
            for length in sorted({r["length"] for r in english})
        },
        "human texts of liang-toefl": [r for r in humans if r["source"] == "liang-toefl"],
        "TOEFL essays": [r for r in humans if r["domain"] == "toefl-nonnative"],
    }
    for name, chosen in flagged.items():
        line(f"{name} flagged", chosen, lambda rows, method: share(rows, method, FLAGGED))
    cleared = [row for row in english if is_long_enough(row)]
    line("English human texts of 80+ words called human", cleared, lambda r, m: share(r, m, {"VERDICT_HUMAN"}))
    for source in ("mixed-segmentation", "mixed-seqxgpt"):
        mixed = [row for row in rows if row["source"] == source and row["task"] == "mixed"]
        line(f"bytes given the right author in {source}", mixed, right_bytes)


def by_kind(rows: list[Row]) -> None:
    """Prints, for each kind of LLM text, AUROC against comparable humans and the share flagged."""

    def having(field: str, values: set[str], among: Choice) -> Choice:
        return lambda row: among(row) and row[field] in values

    def is_english(row: Row) -> bool:
        return bool(row["language"] == "en")

    kinds = {s: having("source", {s}, is_main) for s in sorted({row["source"] for row in rows if is_main(row)})}
    kinds["edited by an LLM"] = having("task", EDITED, is_main)
    kinds["paraphrase attacks"] = having("task", {"paraphrase-attack"}, is_main)
    kinds["base models"] = having("source", {"lastde-base"}, is_english)
    for language in sorted({row["language"] for row in rows} - {"en"}):
        kinds[language] = having("language", {language}, bool)

    def figure(rows: list[Row], method: str) -> str:
        return f"{auroc(rows, method):.3f}, {share([row for row in rows if row['llm']], method, FLAGGED)}"

    for name, choose in kinds.items():
        llms = [row for row in rows if row["llm"] and choose(row)]
        places = {(row["source"], row["language"]) for row in llms}
        line(name, llms + [r for r in rows if not r["llm"] and (r["source"], r["language"]) in places], figure)


def main() -> None:
    rows = load(sys.argv[1:])
    headline(rows)
    print()
    by_kind(rows)
    print()
    glimpse = [row for row in rows if row["source"] == "glimpse"]
    for name in glimpse[0]["results"] if glimpse else []:
        print(f"| {name} | {auroc(glimpse, name):.4f} |")


if __name__ == "__main__":
    main()
