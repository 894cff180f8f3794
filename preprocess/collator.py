"""Pads training rows to their batch."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
import torch

from lagcn.batching_lagcn import build_encoder_arrays, build_mention_arrays
from lagcn.preprocess.features import UNLABELLED
from lagcn.preprocess.topic_targets import TopicTargets
from lagcn.segments_lagcn import Segment, Segmenter

# The `forward` argument, the row's column and the task of each kind of label over words.
_WORD_LABELS = (
    ("tag_labels", "tags", "syntax"),
    ("head_labels", "heads", "syntax"),
    ("span_labels", "span_labels", "spans"),
    ("implicit_labels", "implicit_labels", "implicit"),
)


@dataclass(frozen=True)
class Collator:
    """The data collator for the rows of `Featurizer`. Without `topic_targets`, the topic head is not trained."""

    segmenter: Segmenter
    num_labels: int
    topic_targets: TopicTargets | None = None

    def __call__(self, rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
        """Return the arguments of `LAGCNModel.forward` for one batch of rows."""
        arrays = build_encoder_arrays(self.segmenter, [Segment.from_token_ids(row["token_ids"]) for row in rows])
        node_count = arrays["word_mask"].shape[1]
        group_offsets = [0, *accumulate(len(row["labels"]) for row in rows)]
        mentions = [(index, *mention) for index, row in enumerate(rows) for mention in row["mentions"]]
        arrays |= build_mention_arrays([(index, start, end) for index, _, start, end in mentions], node_count)
        arrays["mention_groups"] = np.array([group_offsets[i] + group for i, group, _, _ in mentions], dtype=np.int64)

        graphs = [(len(row["tags"]), flat_indices) for row in rows for flat_indices in row["adjacency"]]
        arrays["adjacency"] = np.zeros((len(mentions), node_count, node_count), dtype=np.float32)
        for matrix, (size, flat_indices) in zip(arrays["adjacency"], graphs, strict=True):
            matrix[np.divmod(flat_indices, size)] = 1
        weights = [mention_weights for row in rows for mention_weights in row["lexical_weights"]]
        arrays["lexical_weights"] = _pad_lists(weights, node_count, np.float32(0))

        for name, column, task in _WORD_LABELS:
            labels: list[Any] = [row[column] if task in row["tasks"] else [] for row in rows]
            arrays[name] = _pad_lists(labels, node_count, np.int64(UNLABELLED))
            arrays[name][:, 0] = UNLABELLED
        for name, task, width, padding in (
            ("opinion_labels", "opinions", node_count, np.int64(UNLABELLED)),
            ("labels", "polarity", self.num_labels, np.float32(0)),
        ):
            arrays[name] = _pad_lists(
                [item if task in row["tasks"] else [] for row in rows for item in row[name]], width, padding
            )
        batch: dict[str, Any] = _convert_to_tensors(arrays)
        if self.topic_targets is not None:
            topic_rows = np.array([rows[i]["topic_rows"][group] for i, group, _, _ in mentions], dtype=np.int64)
            # Seeded by the batch, so that a resumed run samples the same phrases.
            rng = random.Random(arrays["input_ids"].tobytes())
            batch["topic_inputs"] = _convert_to_tensors(
                self.topic_targets.sample_inputs(topic_rows, self.segmenter, rng)
            )
        return batch


def _convert_to_tensors(arrays: dict[str, np.ndarray]) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def _pad_lists(lists: Sequence[Sequence[float]], width: int, padding: np.generic) -> np.ndarray:
    table = np.full((len(lists), width), padding)
    for row, values in zip(table, lists, strict=True):
        row[: len(values)] = values
    return table
