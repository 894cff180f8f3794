"""Scores development data during training, to select the checkpoint."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from lagcn.evaluation import compute_metrics, predict_examples
from lagcn.modeling_lagcn import LAGCNModel
from lagcn.predictor_lagcn import RecordPredictor
from lagcn.records_lagcn import Record
from lagcn.runtime.loading import load_predictor
from lagcn.segments_lagcn import Segmenter

logger = logging.getLogger(__name__)

FileMetrics = dict[str, dict[str, float]]
SELECTION_METRICS = ("accuracy", "macro_f1", "span_f1", "uas", "opinion_f1", "topic_f1")
LOGGED_METRICS = (
    *SELECTION_METRICS,
    *("balanced_accuracy", "end_to_end_f1", "triplet_f1", "opinion_precision", "topic_accuracy"),
)


class EvaluationCallback(TrainerCallback):
    """Scores the development texts through the raw-text path, which a tensor-level `compute_metrics` cannot."""

    def __init__(
        self, model: LAGCNModel, segmenter: Segmenter, files: Mapping[str, Sequence[Record]], bf16: bool
    ) -> None:
        self.model, self.segmenter, self.files = model, segmenter, files
        self.dtype = "bfloat16" if bf16 else None
        self.log_metrics: Callable[[dict[str, float]], None] = lambda _: None  # `Trainer.log`, once there is a Trainer

    def create_predictor(self) -> RecordPredictor:
        """Return a predictor that runs the model's current weights."""
        return load_predictor(self.model, segmenter=self.segmenter, runtime="torch", dtype=self.dtype)

    def on_evaluate(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: Any) -> None:
        file_metrics = compute_file_metrics(self.create_predictor(), self.files)
        means = {
            m: fmean(values) for m in LOGGED_METRICS if (values := [f[m] for f in file_metrics.values() if m in f])
        }
        metrics = {f"eval_{name}": value for name, value in (means | {"score": compute_score(file_metrics)}).items()}
        kwargs["metrics"].update(metrics)
        # The Trainer logs its own metrics before this call, so TensorBoard and W&B need a second entry.
        self.log_metrics(metrics)
        if state.is_world_process_zero:
            lines = "".join(f"\n  {name}: {values}" for name, values in file_metrics.items())
            logger.info("Development score %.4f%s", metrics["eval_score"], lines)


def compute_file_metrics(predictor: RecordPredictor, files: Mapping[str, Sequence[Record]]) -> FileMetrics:
    """Return the `LOGGED_METRICS` of each development file."""
    file_metrics = {}
    for name, references in files.items():
        metrics = compute_metrics(predict_examples(predictor, references), predictor.labels)
        file_metrics[name] = {metric: round(metrics[metric], 4) for metric in LOGGED_METRICS if metric in metrics}
    return file_metrics


def compute_score(file_metrics: FileMetrics) -> float:
    """Return the mean over the files of each file's mean of `SELECTION_METRICS`."""
    values_by_file = [[metrics[m] for m in SELECTION_METRICS if m in metrics] for metrics in file_metrics.values()]
    return fmean([fmean(values) for values in values_by_file if values] or [0.0])


def compare_with_initial_model(initial_metrics: FileMetrics, final_metrics: FileMetrics) -> None:
    """Log both models' metrics on the same development texts, and warn if training made the score worse."""
    before, after = (
        {
            name: {m: metrics[name][m] for m in initial if m in final_metrics[name]}
            for name, initial in initial_metrics.items()
        }
        for metrics in (initial_metrics, final_metrics)
    )
    for name, metrics in before.items():
        changes = ", ".join(f"{metric} {value:.3f} -> {after[name][metric]:.3f}" for metric, value in metrics.items())
        logger.info("%s, initial model -> new model: %s", name, changes)
    if compute_score(after) < compute_score(before):
        logger.warning(
            "The new model is worse than the initial one on the held-out texts: score %.4f against %.4f",
            compute_score(after),
            compute_score(before),
        )
