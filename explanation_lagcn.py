"""The intermediate values behind a prediction."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .decoding_lagcn import TAGS
from .inference_lagcn import Predictions
from .mentions_lagcn import Mention
from .records_lagcn import Aspect, Tree
from .segments_lagcn import Segment
from .text_lagcn import Span


@dataclass(frozen=True)
class Explanation:
    """One mention with the values that the model used for it. Word indices are 0-based."""

    aspect: Aspect
    tree: Tree
    aspect_words: Span
    cut: int | None  # the word whose arc to the root was cut
    reached: tuple[bool, ...]
    lexical_weights: tuple[float, ...]


def build_explanation(aspect: Aspect, mention: Mention, predictions: Predictions) -> Explanation:
    """Return the explanation of `mention`, whose own prediction is `aspect`."""
    segment_prediction = predictions[mention.segment]
    prediction = segment_prediction.mentions[mention.words]
    words = slice(1, len(mention.segment.words) + 1)
    return Explanation(
        aspect,
        build_tree(mention.segment, segment_prediction.tags, segment_prediction.heads),
        mention.words,
        prediction.cut - 1 if prediction.cut else None,
        tuple(prediction.reached[words].tolist()),
        tuple(prediction.lexical_weights[words].tolist()),
    )


def build_tree(segment: Segment, tag_ids: np.ndarray, head_indices: np.ndarray) -> Tree:
    """Return a segment's tree, from arrays over 1 + words."""
    words = slice(1, len(segment.words) + 1)
    tags = tuple(TAGS[tag_id] for tag_id in tag_ids[words].tolist())
    return Tree(tuple(segment.words), tags, tuple(head_indices[words].tolist()))
