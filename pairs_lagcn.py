"""The one-row-per-example encoding of (text, aspect) pairs, which stock padding, collators and pipelines can batch.

A row is `[CLS] sentence [SEP]` once for each mention of the aspect. Its `token_type_ids` mark where words begin and
which of them are the mention, so the row needs no key that transformers does not pad.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .errors_lagcn import InputError
from .mentions_lagcn import Mention
from .segments_lagcn import Segmenter

SEPARATOR = "[SEP]"
# A token's type is the sum of its flags. Special tokens and padding have none.
_IN_WORD, _WORD_START, _IN_ASPECT = 1, 2, 4


def unpack_pair(item: Any) -> tuple[Any, Any]:
    """Return the text and the aspect, or None, of "text [SEP] aspect", `(text, aspect)` or `[[text, aspect]]`."""
    match item:
        case str() if SEPARATOR in item:
            text, _, term = item.removesuffix(SEPARATOR).rpartition(SEPARATOR)
            return (text, term.strip() or None) if text else (term, None)
        case [text, term] | [[text, term]]:
            return text, term
    return item, None


def zip_pairs(texts: Iterable[Any], terms: Iterable[Any]) -> list[tuple[Any, Any]]:
    """Return (text, aspect) pairs, or raise `InputError` if the counts differ."""
    texts, terms = list(texts), list(terms)
    if len(texts) != len(terms):
        raise InputError(f"`text_pair` has {len(terms)} aspects for {len(texts)} texts; give one per text")
    return list(zip(texts, terms, strict=True))


def encode_mentions(segmenter: Segmenter, mentions: Sequence[Mention]) -> dict[str, list[int]]:
    """Return the `input_ids` and `token_type_ids` of one aspect's row."""
    input_ids, token_type_ids = [], []
    for segment, (start, end) in mentions:
        input_ids.append(segmenter.cls_id)
        token_type_ids.append(0)
        for index, word_token_ids in enumerate(segment.token_ids):
            flags = _IN_WORD + _IN_ASPECT * (start <= index < end)
            input_ids += word_token_ids
            token_type_ids += [flags + _WORD_START] + [flags] * (len(word_token_ids) - 1)
        input_ids.append(segmenter.sep_id)
        token_type_ids.append(0)
    return {"input_ids": input_ids, "token_type_ids": token_type_ids}


class PairLayout(NamedTuple):
    """For each token of the rows [G, L], the index of its sentence and its position there, and whether it is real."""

    sentence_indices: Tensor
    positions: Tensor
    mask: Tensor

    def pack_states(self, states: Tensor) -> Tensor:
        """Rearrange the sentences' states [A, S, H] as [G, L, H], with zeros for padding."""
        return states[self.sentence_indices, self.positions] * self.mask[..., None]

    def pack_attentions(self, attentions: Tensor) -> Tensor:
        """Rearrange the sentences' attention weights [A, heads, S, S] as block-diagonal [G, heads, L, L]."""
        indices, positions = self.sentence_indices, self.positions
        mask = (indices[:, :, None] == indices[:, None]) & self.mask[:, :, None] & self.mask[:, None]
        weights = attentions[indices[:, :, None], :, positions[:, :, None], positions[:, None]]
        return weights.permute(0, 3, 1, 2) * mask[:, None]


def split_rows(
    input_ids: Tensor, attention_mask: Tensor | None, token_type_ids: Tensor | None, pad_token_id: int
) -> tuple[dict[str, Tensor], PairLayout]:
    """Convert rows of pairs to one sentence per mention.

    Args:
        input_ids, attention_mask, token_type_ids: [G, L], from the tokenizer.
        pad_token_id: The encoder's padding token.

    Returns:
        The sentence-level arguments of `LAGCNModel.forward`, and the layout that maps them back to the rows.
    """
    if token_type_ids is None or not (token_type_ids >= _IN_ASPECT).any(-1).all():
        raise InputError(
            "each input needs an aspect and its `token_type_ids`: "
            f'call tokenizer(text, aspect) or tokenizer("text {SEPARATOR} aspect")'
        )
    mask = input_ids != pad_token_id if attention_mask is None else attention_mask.bool()
    # [T] each, over the real tokens of all rows. Special tokens alternate between [CLS] and [SEP].
    types = token_type_ids[mask]
    is_special = types == 0
    is_first = is_special & (is_special.cumsum(0) % 2 == 1)
    first_indices, sentence_indices = is_first.nonzero()[:, 0], is_first.cumsum(0) - 1
    positions = torch.arange(len(types), device=types.device) - first_indices[sentence_indices]
    word_counts = (types & _WORD_START > 0).cumsum(0)
    word_ids = (word_counts - word_counts[first_indices][sentence_indices]).masked_fill(is_special, 0)

    def scatter(values: Tensor, columns: Tensor, padding: int) -> Tensor:
        table = values.new_full((len(first_indices), int(columns.max()) + 1), padding)
        return table.index_put((sentence_indices, columns), values)

    arguments = {
        "input_ids": scatter(input_ids[mask], positions, pad_token_id),
        "attention_mask": scatter(torch.ones_like(positions), positions, 0),
        "word_ids": scatter(word_ids, positions, -1),
        "word_mask": scatter(~is_special, word_ids, 0),
        "aspect_mask": scatter(types >= _IN_ASPECT, word_ids, 0),
        "mention_rows": torch.arange(len(first_indices), device=types.device),
        "mention_groups": mask.nonzero()[first_indices, 0],
    }
    zeros = torch.zeros_like(mask, dtype=torch.long)
    return arguments, PairLayout(
        zeros.masked_scatter(mask, sentence_indices), zeros.masked_scatter(mask, positions), mask
    )
