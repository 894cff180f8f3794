"""Removes test and development sentences from training records."""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace

from lagcn.records_lagcn import Record
from lagcn.sentences_lagcn import TEXT_VERSION, find_sentences
from lagcn.terms_lagcn import find_term
from lagcn.text_lagcn import Span, compute_text_key, replace_surrogates


def compute_record_key(record: Record) -> str:
    """Return the key that all copies of the record's text share."""
    return compute_text_key(record.text) or replace_surrogates(record.text)


def collect_text_keys(records: Iterable[Record]) -> set[str]:
    """Return the keys of the texts, and of their sentences under each version of the text rules."""
    keys = set()
    for record in records:
        spans = {span for version in range(1, TEXT_VERSION + 1) for span in find_sentences(record.text, version)}
        keys |= {compute_record_key(record), *(compute_text_key(record.text[slice(*span)]) for span in spans)}
    return keys - {""}


def remove_held_out_sentences(records: Iterable[Record], keys: Set[str]) -> tuple[list[Record], int]:
    """Remove sentences from records.

    Args:
        records: The training records.
        keys: The result of `collect_text_keys` for the held-out records.

    Returns:
        The records, with spaces in place of those sentences so that offsets hold, and the number removed.
    """
    kept, removed_count = [], 0
    for record in records:
        if compute_record_key(record) in keys:
            removed_count += 1
            continue
        spans = [span for span in find_sentences(record.text) if compute_text_key(record.text[slice(*span)]) in keys]
        removed_count += len(spans)
        if not spans:
            kept.append(record)
        elif record.tree is None:
            kept.append(_blank_spans(record, spans))
    return kept, removed_count


def _blank_spans(record: Record, spans: Sequence[Span]) -> Record:
    characters, removed_text = list(record.text), " ".join(record.text[start:end] for start, end in spans)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    text = "".join(characters)
    aspects = record.aspects and tuple(
        replace(a, opinions=a.opinions and tuple(o for o in a.opinions if text[o.start : o.end] == o.text))
        for a in record.aspects
        if (not find_term(removed_text, a.aspect) if a.start is None else text[a.start : a.end] == a.aspect)
    )
    return replace(record, text=text, aspects=aspects)
