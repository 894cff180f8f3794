"""Runs one batch of segments through a backend's two stages, and decodes between them."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from .batching_lagcn import build_encoder_arrays, build_mention_arrays
from .decoding_lagcn import TAGS, decode_spans, decode_trees, get_tag_id, refine_phrases
from .segments_lagcn import Segment, Segmenter
from .text_lagcn import Span

_MAX_BARE_ITEM_WORDS = 4
_NON_ITEM_TAGS = frozenset(map(TAGS.index, ("PUNCT", "SYM", "DET")))


class EncoderOutput(NamedTuple):
    states: Any  # opaque: the backend's `classify` takes it back
    tag_scores: np.ndarray  # [B, N, tags]
    arc_scores: np.ndarray  # [B, N, N]
    span_scores: np.ndarray  # [B, N, 3]
    implicit_scores: np.ndarray | None = None  # [B, N, 3]
    phrase_embeddings: np.ndarray | None = None  # [B, topic_size]


class ClassifierOutput(NamedTuple):
    logits: np.ndarray  # [A, labels]
    opinion_scores: np.ndarray  # [A, N, 3]
    lexical_weights: np.ndarray  # [A, N]
    reached: np.ndarray  # [A, N]
    cut: np.ndarray  # [A]
    topic_embeddings: np.ndarray | None = None  # [A, topic_size]


class Backend(Protocol):
    """PyTorch or ONNX Runtime."""

    name: str
    max_batch_tokens: int
    allows_padding: bool

    @property
    def pool(self) -> Executor | None:
        """The executor that runs batches concurrently, if any."""

    def encode(self, arrays: dict[str, np.ndarray]) -> EncoderOutput:
        """Run the encoder on the result of `build_encoder_arrays`."""

    def classify(self, states: Any, arrays: dict[str, np.ndarray]) -> ClassifierOutput:
        """Run the per-aspect steps on `tags`, `heads`, `word_mask` and the result of `build_mention_arrays`."""


@dataclass(frozen=True, slots=True)
class MentionPrediction:
    """The model's output for one mention. Arrays are over 1 + words."""

    logits: list[float]
    opinions: list[Span]
    lexical_weights: np.ndarray
    reached: np.ndarray
    cut: int
    embedding: np.ndarray | None


@dataclass(frozen=True, slots=True)
class SegmentPrediction:
    """The model's output for one segment. `named` and `implicit` are the extracted word ranges, in order."""

    tags: np.ndarray
    heads: np.ndarray
    named: list[Span]
    implicit: list[Span]
    mentions: dict[Span, MentionPrediction]


Predictions = dict[Segment, SegmentPrediction]


def decode_syntax(
    segments: Sequence[Segment], encoded: EncoderOutput, word_mask: np.ndarray, rows: Sequence[int]
) -> tuple[np.ndarray, np.ndarray]:
    """Return tags and head indices [B, N]: a segment's given tree, or else the model's for the segments in `rows`."""
    tags, head_indices = encoded.tag_scores.argmax(-1), np.zeros(word_mask.shape, dtype=np.int64)
    if rows_to_parse := [row for row in rows if segments[row].tree is None]:
        head_indices[rows_to_parse] = decode_trees(encoded.arc_scores[rows_to_parse], word_mask[rows_to_parse])
    for row, segment in enumerate(segments):
        if segment.tree is not None:
            words = slice(1, len(segment.words) + 1)
            tags[row, words], head_indices[row, words] = list(map(get_tag_id, segment.tree.tags)), segment.tree.heads
    return tags, head_indices


def predict_batch(
    segments: Sequence[Segment], segmenter: Segmenter, backend: Backend, *, parse: bool, extract_implicit: bool
) -> Predictions:
    """Encode the segments once, extract mentions where none are given, and classify every mention.

    Args:
        segments: One batch.
        segmenter: The model's segmenter.
        backend: The model's backend.
        parse: Whether the model needs dependency trees.
        extract_implicit: Whether to extract opinion phrases as well as named aspects.

    Returns:
        Each segment's prediction.
    """
    arrays = build_encoder_arrays(segmenter, segments)
    encoded, word_mask = backend.encode(arrays), arrays["word_mask"]
    named = _extract_ranges(segments, encoded.span_scores, word_mask)
    implicit = _extract_ranges(segments, encoded.implicit_scores if extract_implicit else None, word_mask)
    for row, segment in enumerate(segments):
        if parse and implicit[row]:  # a model that parses has trained tags
            implicit[row] = refine_phrases(implicit[row], encoded.tag_scores[row, 1:].argmax(-1).tolist())
        if segment.heading_label and segment.mentions is None and not (named[row] or implicit[row]):
            named[row] = _find_bare_item(encoded.tag_scores[row, 1 : len(segment.words) + 1].argmax(-1).tolist())
    mentions = [
        (row, *word_range)
        for row, segment in enumerate(segments)
        for word_range in segment.mentions or dict.fromkeys(named[row] + implicit[row])
    ]
    rows_to_parse = sorted({row for row, _, _ in mentions}) if parse else ()
    tags, head_indices = decode_syntax(segments, encoded, word_mask, rows_to_parse)
    predictions = [SegmentPrediction(*columns, {}) for columns in zip(tags, head_indices, named, implicit, strict=True)]
    # Slices bound the memory when a batch has thousands of aspects.
    step = max(1, max(8192, 2 * backend.max_batch_tokens) // word_mask.shape[1])
    syntax_arrays = {"tags": tags, "heads": head_indices, "word_mask": word_mask}
    for first in range(0, len(mentions), step):
        part = mentions[first : first + step]
        results = _classify_mentions(part, encoded.states, syntax_arrays, backend)
        for (row, start, end), result in zip(part, results, strict=True):
            predictions[row].mentions[start, end] = result
    return dict(zip(segments, predictions, strict=True))


def _extract_ranges(segments: Sequence[Segment], scores: np.ndarray | None, word_mask: np.ndarray) -> list[list[Span]]:
    ranges: list[list[Span]] = [[] for _ in segments]
    if scores is not None and any(segment.mentions is None for segment in segments):
        for row, start, end in decode_spans(scores, word_mask):
            if segments[row].mentions is None and segments[row].core[0] <= start < segments[row].core[1]:
                ranges[row].append((start, end))
    return ranges


def _find_bare_item(tag_ids: list[int]) -> list[Span]:
    """Return a short list item under a polar heading as one range, without its marker, article and punctuation."""
    indices = [index for index, tag_id in enumerate(tag_ids) if tag_id not in _NON_ITEM_TAGS]
    return [(indices[0], indices[-1] + 1)] if 0 < len(indices) <= _MAX_BARE_ITEM_WORDS else []


def _classify_mentions(
    mentions: Sequence[tuple[int, int, int]], states: Any, syntax_arrays: dict[str, np.ndarray], backend: Backend
) -> list[MentionPrediction]:
    word_mask = syntax_arrays["word_mask"]
    mention_arrays = build_mention_arrays(mentions, word_mask.shape[1])
    output = backend.classify(states, syntax_arrays | mention_arrays)
    opinions: list[list[Span]] = [[] for _ in mentions]
    context_mask = word_mask[mention_arrays["mention_rows"]] & ~mention_arrays["aspect_mask"]
    for index, start, end in decode_spans(output.opinion_scores, context_mask):
        opinions[index].append((start, end))
    embeddings = [None] * len(mentions) if output.topic_embeddings is None else output.topic_embeddings
    columns = output.logits.tolist(), opinions, output.lexical_weights, output.reached, output.cut.tolist(), embeddings
    return [MentionPrediction(*values) for values in zip(*columns, strict=True)]
