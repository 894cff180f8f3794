"""Ablations of the small model on Restaurant. Unknown flags go to `train.py`; finished runs are skipped."""

from __future__ import annotations

import argparse
import json
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from lagcn.evaluation import compute_metrics
from lagcn.evaluation.examples import EvaluationExample
from lagcn.preprocess.parsers import Parser
from lagcn.preprocess.readers.reading import read_records
from lagcn.runtime.loading import load_predictor
from lagcn.tasks_lagcn import LABELS
from lagcn.training.arguments import parse_arguments
from lagcn.training.run import train
from lagcn.training.sources import parse_sources

from .experiment import RECIPES, attach_trees, format_mean, format_table, get_or_compute_result
from .pair_classifier import train_and_test_pairs

PAIR_CLASSIFIER = "sentence-pair classifier"
_BIAFFINE = "{data}/parsed_biaffine/Restaurants"
VARIANTS = {
    "full model (shared pass, star graph)": [],
    "without pruning": ["--model_config", "{use_pruning: false}"],
    "without lexical attention": ["--model_config", "{use_lexical_attention: false}"],
    "without the GCN": ["--model_config", "{use_gcn: false}"],
    "without fusion": ["--model_config", "{use_fusion: false}"],
    "tree graph": ["--model_config", "{graph_shape: tree}"],
    "second pass": ["--model_config", "{global_features: second_pass}"],
    "biaffine trees": [
        *("--train_file", f"{_BIAFFINE}/train.json"),
        *("--test_file", f"{_BIAFFINE}/test.json", "{data}/arts/rest_test_enriched.json"),
    ],
    PAIR_CLASSIFIER: [],
}
METRICS = {"dev_accuracy": "Dev accuracy", "accuracy": "Test accuracy", "macro_f1": "Test macro-F1", "ars": "ARS"}


def train_and_test(argv: Sequence[str]) -> tuple[dict[str, Any], list[list[EvaluationExample]]]:
    """Train, and return the run's summary and the examples of each `test_file`, on the trees of the run's parser."""
    arguments, data, training = parse_arguments([*argv, "--overwrite_output_dir"])
    train(arguments, data, training)
    predictor = load_predictor(str(training.output_dir), runtime="torch", device=training.device)
    parser = Parser(arguments.parser or arguments.model, arguments.model, str(training.device))
    examples = []
    for source in parse_sources(data.test_file, data):
        references = attach_trees(list(read_records(source.path)), parser)
        examples.append(
            [EvaluationExample(r, p.aspects or ()) for r, p in zip(references, predictor(references), strict=True)]
        )
    summary = json.loads(Path(str(training.output_dir), "summary.json").read_text())
    [development] = summary["development"].values()
    return {"dev_accuracy": development["accuracy"], "seconds": summary["training_seconds"]}, examples


def run_variant(name: str, seed: int, directory: Path, flags: list[str]) -> dict[str, Any]:
    argv = [
        str(RECIPES / "ablation.yaml"),
        *flags,
        *VARIANTS[name],
        "--seed",
        str(seed),
        "--output_dir",
        str(directory / "model"),
    ]
    result, (test, arts) = (train_and_test_pairs if name == PAIR_CLASSIFIER else train_and_test)(argv)
    shutil.rmtree(directory / "model")
    return result | compute_metrics(test, LABELS) | {"ars": compute_metrics(arts, LABELS)["ars"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--runs", type=Path, default=Path("runs/ablations"))
    args, flags = parser.parse_known_args()
    results: dict[str, list[dict[str, Any]]] = {name: [] for name in VARIANTS}
    for seed in args.seeds:
        for name in VARIANTS:
            directory = args.runs / f"{name.partition(' (')[0].replace(' ', '-').lower()}-{seed}"
            results[name].append(get_or_compute_result(directory, partial(run_variant, name, seed, directory, flags)))
    rows = [
        [
            name,
            *(format_mean([r[metric] for r in runs]) for metric in METRICS),
            round(fmean(r["seconds"] for r in runs)),
        ]
        for name, runs in results.items()
    ]
    text = format_table(["", *METRICS.values(), "Training, s"], rows)
    (args.runs / "table.md").write_text(text)
    print(text)


if __name__ == "__main__":
    main()
