"""From records to reviews. An input row with several text columns is one review with several records."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum

from lagcn.analytics.columns import get_cells
from lagcn.preprocess.readers.tabular.cells import ROW, TEXT_COLUMN
from lagcn.records_lagcn import Record
from lagcn.tasks_lagcn import NEUTRAL
from lagcn.text_lagcn import replace_surrogates


class ReviewStatus(IntEnum):
    """What became of a review. Shares are taken of the first two, the analysed reviews."""

    HAS_OPINION = 0
    NO_OPINION = 1
    NO_TEXT = 2
    FAILED = 3


def group_into_reviews(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Group consecutive records that come from different text columns of one row.

    Args:
        records: Records in input order.

    Returns:
        The records of each review.
    """
    review: list[Record] = []
    for record in records:
        if review and not _continues_review(review, record):
            yield review
            review = []
        review.append(record)
    if review:
        yield review


def _continues_review(review: Sequence[Record], record: Record) -> bool:
    columns = [member.fields.get(TEXT_COLUMN) for member in (*review, record)]
    is_same_row = ROW in record.fields and record.fields[ROW] == review[0].fields.get(ROW)
    return all(columns) and columns[-1] not in columns[:-1] and is_same_row


def has_predictions(record: Record) -> bool:
    """Return whether the record is a model's output or has labels, rather than being raw input."""
    return record.aspects == () or any(aspect.label or aspect.error for aspect in record.aspects or ())


def get_review_status(review: Sequence[Record]) -> ReviewStatus:
    """Return a review's status. One analysed text column is enough for the review to count as analysed."""
    labels = {aspect.label for record in review for aspect in record.aspects or () if aspect.label}
    if labels:
        return ReviewStatus.NO_OPINION if labels == {NEUTRAL} else ReviewStatus.HAS_OPINION
    with_text = [record for record in review if record.text.strip()]
    if any(record.aspects is not None and not record.error for record in with_text):
        return ReviewStatus.NO_OPINION
    return ReviewStatus.FAILED if with_text or any(record.error for record in review) else ReviewStatus.NO_TEXT


def get_review_cells(review: Sequence[Record]) -> dict[str, str]:
    """Return a review's own columns as text, without those that were analysed."""
    text_columns = [TEXT_COLUMN, *(record.fields.get(TEXT_COLUMN) for record in review)]
    longest = max(review, key=lambda record: len(record.text))  # its detected language is the most reliable
    cells = get_cells(longest).items()
    return {replace_surrogates(name): _format_cell(value) for name, value in cells if name not in text_columns}


def _format_cell(value: object) -> str:
    if value is None or value != value:  # NaN is pandas' missing value
        return ""
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return replace_surrogates(str(int(value) if isinstance(value, float) and value.is_integer() else value)).strip()
