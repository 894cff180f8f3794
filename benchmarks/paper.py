"""The paper's table and ablations. Unknown flags go to `train.py`; finished runs are skipped.

Development and test data are scored at every checkpoint, so one run gives both our result, the checkpoint that is best
on development data, and the authors' protocol, the checkpoint that is best on test data.
"""

from __future__ import annotations

import argparse
import multiprocessing
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from lagcn.evaluation import EvaluationExample, compute_metrics
from lagcn.preprocess.parsers import Parser
from lagcn.preprocess.readers import read_records
from lagcn.records_lagcn import Record
from lagcn.training.arguments import parse_arguments
from lagcn.training.callbacks import EvaluationCallback
from lagcn.training.run import build_trainer
from lagcn.training.sources import parse_sources

from .experiment import RECIPES, attach_trees, format_mean, format_table, get_or_compute_result

DATA_SETS = ("restaurant", "laptop", "twitter")
ABLATIONS = ("pruning", "lexical_attention", "gcn", "fusion")
METRICS = ("accuracy", "macro_f1")


class HistoryCallback(TrainerCallback):
    """Records the metrics of each split every `eval_steps` steps, and at the end."""

    def __init__(self, evaluation: EvaluationCallback, splits: Mapping[str, Sequence[Record]]) -> None:
        self.evaluation, self.splits = evaluation, splits
        self.history: list[dict[str, Any]] = []

    def on_step_end(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any) -> None:
        if state.global_step % int(args.eval_steps or 1) == 0 or state.global_step == state.max_steps:
            predictor, entry = self.evaluation.create_predictor(), {}
            for name, references in self.splits.items():
                pairs = zip(references, predictor(references), strict=True)
                metrics = compute_metrics([EvaluationExample(r, p.aspects or ()) for r, p in pairs], predictor.labels)
                entry[name] = {metric: metrics[metric] for metric in METRICS}
            self.history.append(entry)


def train_with_history(argv: Sequence[str]) -> dict[str, Any]:
    """Train without saving, and return every checkpoint's development and test metrics, on the parser's trees."""
    arguments, data, training = parse_arguments([*argv, "--eval_strategy", "no", "--save_strategy", "no"])
    trainer, evaluation, corpus = build_trainer(arguments, data, training)
    evaluation.model.parser = None  # the trees are given, so the carried parser need not run
    parser = Parser(arguments.parser or arguments.model, arguments.model, str(training.device))
    [dev_records], [test_source] = corpus.dev.values(), parse_sources(data.test_file, data)
    splits = {"dev": dev_records, "test": list(read_records(test_source.path))}
    callback = HistoryCallback(evaluation, {name: attach_trees(records, parser) for name, records in splits.items()})
    trainer.add_callback(callback)
    trainer.train()
    return {"history": callback.history}


def run_variant(runs_directory: Path, flags: Sequence[str], variant: tuple[str, str, int]) -> dict[str, Any]:
    """Return the result of one (data set, removed part or "", seed)."""
    data_set, removed_part, seed = variant
    directory = runs_directory / f"{data_set}-{removed_part or 'full'}-{seed}"
    argv = [str(RECIPES / f"paper-{data_set}.yaml"), *flags, "--seed", str(seed), "--output_dir", str(directory)]
    argv += ["--model_config", f"{{use_{removed_part}: false}}"] if removed_part else []
    return get_or_compute_result(directory, partial(train_with_history, argv))


def summarize_runs(results: Sequence[Mapping[str, Any]]) -> list[str]:
    """Return the test metrics of the checkpoints that are best on development data, and on test data."""
    chosen_on_dev = [max(result["history"], key=lambda entry: sum(entry["dev"].values())) for result in results]
    best_on_test = [max(result["history"], key=lambda entry: entry["test"]["accuracy"]) for result in results]
    return [
        " / ".join(format_mean([entry["test"][metric] for entry in entries]) for metric in METRICS)
        for entries in (chosen_on_dev, best_on_test)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--sets", nargs="+", choices=DATA_SETS, default=list(DATA_SETS))
    parser.add_argument("--ablation_sets", nargs="*", choices=DATA_SETS, default=[])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3, 4, 5])
    parser.add_argument("--processes", type=int, default=1, help="how many runs share the device")
    parser.add_argument("--runs", type=Path, default=Path("runs/paper"))
    args, flags = parser.parse_known_args()
    rows = [(name, "") for name in args.sets] + [(name, part) for name in args.ablation_sets for part in ABLATIONS]
    variants = [(*row, seed) for seed in args.seeds for row in rows]
    with ProcessPoolExecutor(args.processes, multiprocessing.get_context("spawn")) as pool:
        results = list(pool.map(partial(run_variant, args.runs, flags), variants))
    lines = [
        [f"{name.title()}{part and f' without {part}'}", *summarize_runs(results[index :: len(rows)])]
        for index, (name, part) in enumerate(rows)
    ]
    print(format_table(["Accuracy / macro-F1", "Chosen on development data", "Best on test data"], lines))


if __name__ == "__main__":
    main()
