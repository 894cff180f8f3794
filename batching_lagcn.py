"""From segments to batches of arrays.

In every array over words, position 0 represents the special tokens and is the tree's root, so word positions are
1-based, as head indices are.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from .segments_lagcn import Segment, Segmenter


def split_into_batches(segments: Iterable[Segment], max_tokens: int, *, allow_padding: bool) -> Iterator[list[Segment]]:
    """Group segments by length.

    Args:
        segments: The segments, in any order.
        max_tokens: The largest token count of a batch, padding included. A longer segment is a batch by itself.
        allow_padding: Whether segments of different lengths may share a batch.

    Returns:
        The batches, longest segments first.
    """
    batch: list[Segment] = []
    for segment in sorted(segments, key=lambda segment: -segment.token_count):
        if batch:
            length = batch[0].token_count
            if (len(batch) + 1) * length > max_tokens or (segment.token_count != length and not allow_padding):
                yield batch
                batch = []
        batch.append(segment)
    if batch:
        yield batch


def build_encoder_arrays(segmenter: Segmenter, segments: Sequence[Segment]) -> dict[str, np.ndarray]:
    """Build the encoder's inputs: `[CLS] tokens [SEP]`, padded to the longest segment.

    Args:
        segmenter: The source of the special token ids.
        segments: One batch.

    Returns:
        `input_ids`, `attention_mask` and `word_ids` [B, L], and `word_mask` [B, N].
    """
    token_counts = np.array([segment.token_count for segment in segments])[:, None]
    word_counts = np.array([len(segment.token_ids) for segment in segments])[:, None]
    positions, nodes = np.arange(token_counts.max() + 2), np.arange(word_counts.max() + 1)
    is_text, word_mask = (positions > 0) & (positions <= token_counts), (nodes > 0) & (nodes <= word_counts)
    words = list(chain.from_iterable(segment.token_ids for segment in segments))
    input_ids = np.where(
        positions == token_counts + 1, segmenter.sep_id, np.where(positions == 0, segmenter.cls_id, segmenter.pad_id)
    )
    input_ids[is_text] = list(chain.from_iterable(words))
    attention_mask = (positions <= token_counts + 1).astype(np.int64)
    word_ids = attention_mask - 1
    word_ids[is_text] = np.repeat(word_mask.nonzero()[1], list(map(len, words)))
    return {"input_ids": input_ids, "attention_mask": attention_mask, "word_ids": word_ids, "word_mask": word_mask}


def build_mention_arrays(mentions: Sequence[tuple[int, int, int]], node_count: int) -> dict[str, np.ndarray]:
    """Build the classifier's inputs.

    Args:
        mentions: (row in the batch, start word, end word) of each mention.
        node_count: N, the batch's largest word count plus one.

    Returns:
        `mention_rows` [A] and `aspect_mask` [A, N].
    """
    table = np.array(mentions, dtype=np.int64).reshape(-1, 3)
    nodes = np.arange(node_count)
    return {"mention_rows": table[:, 0].copy(), "aspect_mask": (nodes > table[:, 1:2]) & (nodes <= table[:, 2:3])}
