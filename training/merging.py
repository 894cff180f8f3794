"""Merges copies of a text, so that a sentence is one training row with all its labels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from lagcn.records_lagcn import Opinion, Record
from lagcn.training.held_out import compute_record_key


def merge_duplicates(files: Sequence[Sequence[Record]]) -> list[list[Record]]:
    """Return each file's records, with later copies of a text merged into the first unless they conflict."""
    merged: list[list[Record]] = [[] for _ in files]
    first_copies: dict[str, tuple[list[Record], int]] = {}
    for records, kept in zip(files, merged, strict=True):
        for record in records:
            owner, index = first_copies.setdefault(compute_record_key(record), (kept, len(kept)))
            # A topic is relative to its own file's topic list, so it cannot move to another file.
            can_move = owner is kept or not any(aspect.topic for aspect in record.aspects or ())
            if index < len(owner) and can_move and (combined := _combine_records(owner[index], record)) is not None:
                owner[index] = combined
            else:
                kept.append(record)
    return merged


def _combine_records(first: Record, second: Record) -> Record | None:
    """Return `first` with what `second` adds to it, or None if they disagree or their texts cannot be aligned."""
    first_offsets, second_offsets = ([i for i, c in enumerate(r.text) if c.isalnum()] for r in (first, second))
    adds_task = any(
        getattr(second, name) and not getattr(first, name) for name in ("tree", "complete", "implicit_complete")
    )
    if len(first_offsets) != len(second_offsets) or adds_task:
        return None
    offset_map = dict(zip(second_offsets, first_offsets, strict=True))

    def align_span(start: int, end: int) -> tuple[str, int, int] | None:
        if first.text == second.text:
            return first.text[start:end], start, end
        offsets = [offset_map[i] for i in range(start, end) if i in offset_map]
        return (first.text[offsets[0] : offsets[-1] + 1], offsets[0], offsets[-1] + 1) if offsets else None

    aspects = {(a.aspect, a.start, a.end): a for a in first.aspects or ()}
    for other in second.aspects or ():
        key = (
            (other.aspect, None, None)
            if other.start is None or other.end is None
            else align_span(other.start, other.end)
        )
        is_unlisted = key not in aspects and (first.implicit_complete if other.implicit else first.complete)
        if is_unlisted and other.start is None:
            return None
        if key is None or is_unlisted:
            continue  # a data set with another span convention
        own = aspects.get(key) or replace(other, aspect=key[0], start=key[1], end=key[2], opinions=None)
        if None not in (own.label, other.label) and own.label != other.label:
            return None
        opinions = other.opinions and tuple(
            Opinion(*span) for o in other.opinions if (span := align_span(o.start, o.end))
        )
        opinions = opinions if own.opinions is None else own.opinions
        aspects[key] = replace(own, label=own.label or other.label, opinions=opinions, topic=own.topic or other.topic)
    return replace(first, aspects=tuple(aspects.values()) if aspects else first.aspects)
