"""What the benchmarks share: a run that is cached, parsed test files, and Markdown tables."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from lagcn.preprocess.parsers import Parser
from lagcn.records_lagcn import Record
from lagcn.text_lagcn import find_words
from lagcn.utils.paths import PACKAGE_DIRECTORY

RECIPES = PACKAGE_DIRECTORY / "recipes"


def get_or_compute_result(directory: Path, run: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Return the result of `run`, from `directory` if it has finished before."""
    path = directory / "result.json"
    if not path.exists():
        directory.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(run()))
    return json.loads(path.read_text())


def attach_trees(records: Sequence[Record], parser: Parser) -> list[Record]:
    """Return the records, each with its own tree or the parser's."""
    trees = iter(parser([(record.text, find_words(record.text)) for record in records if record.tree is None]))
    return [replace(record, tree=record.tree or next(trees)) for record in records]


def format_mean(fractions: Sequence[float]) -> str:
    """Return the mean in percent, with the standard deviation if there are several values."""
    return f"{100 * fmean(fractions):.1f}" + (f" ± {100 * stdev(fractions):.1f}" if len(fractions) > 1 else "")


def format_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Return a Markdown table."""
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(map(str, line)) + " |\n" for line in lines)
