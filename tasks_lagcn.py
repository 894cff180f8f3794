"""The tasks and labels that a model can have, and the checkpoint format version."""

from __future__ import annotations

from collections.abc import Collection

from .errors_lagcn import ModelError

FORMAT_VERSION = 2  # increment it with any checkpoint change that older releases would misread
NEGATIVE, NEUTRAL, POSITIVE = LABELS = ("negative", "neutral", "positive")
MIN_MENTION_WEIGHT = 1e-3  # of a fully neutral mention, in the weighted mean over a term's mentions
TASK_NAMES = ("syntax", "spans", "polarity", "opinions", "implicit", "topics")


def require_tasks(trained_tasks: Collection[str], *required_tasks: str) -> None:
    """Check that a model's heads were trained.

    Args:
        trained_tasks: The config's `trained_heads`.
        required_tasks: The tasks that the caller needs.

    Raises:
        ModelError: If a required task is not in `trained_tasks`.
    """
    for task in required_tasks:
        if task not in trained_tasks:
            advice = "pass the aspects to classify" if task == "spans" else "train it on data with such labels"
            raise ModelError(
                f"this model's {task} head was never trained (it has: {', '.join(trained_tasks)}); {advice}"
            )
