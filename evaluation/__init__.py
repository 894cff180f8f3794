"""Metrics, the evaluator and error analysis. `docs/evaluation.md` defines each metric."""

from lagcn.evaluation.error_analysis import list_errors
from lagcn.evaluation.evaluator import compute_metrics, compute_term_metrics, predict_examples
from lagcn.evaluation.examples import EvaluationExample

__all__ = ["EvaluationExample", "compute_metrics", "compute_term_metrics", "list_errors", "predict_examples"]
