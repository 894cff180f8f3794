"""The bounded sample of reviews that a topic proposal is based on, and its polar entries."""

from __future__ import annotations

import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np
import regex

from lagcn.options_lagcn import PredictionOptions
from lagcn.predictor_lagcn import RecordPredictor
from lagcn.records_lagcn import Aspect, Record
from lagcn.runtime.router import Router
from lagcn.streaming_lagcn import split_into_chunks
from lagcn.tasks_lagcn import NEUTRAL
from lagcn.text_lagcn import replace_surrogates

MAX_SAMPLE_RECORDS = 2000
MAX_SAMPLE_CHARACTERS = 250_000
MAX_TEXT_CHARACTERS = 3000

# These patterns exclude the separators of a topics file, sentence boundaries, addresses and long numbers.
_WORD = r"(?:\p{L}[\p{L}\p{M}]*(?:['’-]\p{L}[\p{L}\p{M}]*)*|\d{1,3})"
_EXAMPLE = regex.compile(rf"{_WORD}(?: {_WORD}){{1,5}}")
_TERM = regex.compile(rf"(?=\p{{L}}{{2}}){_WORD}(?: {_WORD}){{0,2}}")


@dataclass(frozen=True)
class PolarEntry:
    """A positive or negative entry of the sample.

    Attributes:
        record_index: The index of its review in the sample.
        embedding: Its unit vector.
        term: The named aspect in lower case, if it can be a topic's name.
        example: The aspect with its nearest opinion, or the implicit phrase, if it can be a topic's example.
    """

    record_index: int
    embedding: np.ndarray
    term: str | None
    example: str | None


def sample_records(records: Iterable[Record]) -> list[Record]:
    """Return distinct texts, without their labels. Checksums select them, so the input's order has no effect."""
    sample: list[Record] = []
    for chunk in split_into_chunks(records):
        texts = (Record(r.text[:MAX_TEXT_CHARACTERS], heading_label=r.heading_label) for r in chunk if r.text.strip())
        record_by_key = {_get_sort_key(record): record for record in chain(sample, texts)}
        sample = [record_by_key[key] for key in sorted(record_by_key)[:MAX_SAMPLE_RECORDS]]
    totals = list(accumulate(len(record.text) for record in sample))
    return sample[: bisect_right(totals, MAX_SAMPLE_CHARACTERS)]


def _get_sort_key(record: Record) -> tuple[int, str, str]:
    return zlib.crc32(replace_surrogates(record.text).encode()), record.text, record.heading_label or ""


def select_predictor(router: Router, records: Sequence[Record]) -> tuple[RecordPredictor | None, list[Record]]:
    """Return the model that most records are routed to, and those records: two models' embeddings do not compare."""
    model_names = [router.select_model(record) for record in records]
    counts = Counter(name for name in model_names if name is not None)
    if not counts:
        return None, []
    [(model_name, _)] = counts.most_common(1)
    pairs = zip(records, model_names, strict=True)
    return router.get_predictor(model_name), [record for record, name in pairs if name == model_name]


def extract_polar_entries(predictor: RecordPredictor, records: Sequence[Record]) -> list[PolarEntry]:
    """Predict the records, and return their entries that are not neutral."""
    return [
        PolarEntry(index, aspect.embedding, _get_term(aspect), _get_example(record.text, aspect))
        for index, record in enumerate(predictor(records, PredictionOptions(return_embeddings=True)))
        for aspect in record.aspects or ()
        if aspect.label not in (None, NEUTRAL)
    ]


def stack_embeddings(entries: Sequence[PolarEntry]) -> np.ndarray:
    """Return the entries' unit vectors [entries, size]."""
    return np.array([entry.embedding for entry in entries])


def count_reviews(entries: Iterable[PolarEntry]) -> int:
    """Return the number of distinct reviews that the entries are from."""
    return len({entry.record_index for entry in entries})


def _get_term(aspect: Aspect) -> str | None:
    return aspect.aspect.lower() if not aspect.implicit and _TERM.fullmatch(aspect.aspect) else None


def _get_example(text: str, aspect: Aspect) -> str | None:
    if aspect.start is None or aspect.end is None:
        return None
    spans = (text[min(aspect.start, o.start) : max(aspect.end, o.end)] for o in aspect.opinions or ())
    phrase = min(spans, key=len, default="")
    return phrase.lower() if _EXAMPLE.fullmatch(phrase) else None
