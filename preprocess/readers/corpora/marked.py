"""Formats that mark the aspect inside the sentence: three-line `$T$`, and PyABSA's `.inference` and `.atepc`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.results import ReadResult, try_build_record
from lagcn.preprocess.readers.source import Source
from lagcn.preprocess.readers.spans import get_token_span, join_tokens
from lagcn.records_lagcn import Aspect, Record

MARK = "$T$"
INLINE_ASPECT = re.compile(r"\[(?:B-)?ASP\](.{1,500}?)\[(?:E-)?ASP\]")
_INLINE_LABELS = re.compile(r"\$LABEL\$|!sent!")
_NO_POLARITY = ("-100", "-999")


def read_three_lines(source: Source, labels: LabelReader) -> Iterator[ReadResult]:
    """Read examples of three lines: a sentence with `$T$`, its aspect and a label.

    Args:
        source: The open file.
        labels: Converts the polarities.

    Returns:
        A record or an error for each example.
    """
    labels.expect_signed_numbers()
    # Each `$T$` starts an example, so one with a line missing does not misalign the following ones.
    first_line_number, example = 0, list[str]()
    for line_number, line in source.read_lines():
        if example and MARK in line:
            yield try_build_record(source.get_origin(first_line_number), _parse_example, example, labels)
            example = []
        if not example:
            first_line_number = line_number
        example.append(line.strip())
    if example:
        yield try_build_record(source.get_origin(first_line_number), _parse_example, example, labels)


def _parse_example(lines: list[str], labels: LabelReader) -> Record:
    if len(lines) != 3 or MARK not in lines[0]:
        raise InputError(f"an example is 3 lines (a sentence with {MARK}, its aspect, a label); found {len(lines)}")
    sentence, term, label = lines
    offset = sentence.index(MARK)
    start, end = (offset, offset + len(term)) if sentence.count(MARK) == 1 else (None, None)
    return Record(sentence.replace(MARK, term), (Aspect(term, start, end, labels.read(label)),))


def read_inline(source: Source, labels: LabelReader) -> Iterator[ReadResult]:
    """Read lines such as `The [B-ASP]screen[E-ASP] is dim $LABEL$ Negative`, with one label per aspect or none.

    Args:
        source: The open file.
        labels: Converts the polarities.

    Returns:
        A record or an error for each line.
    """
    for line_number, line in source.read_lines():
        yield try_build_record(source.get_origin(line_number), _parse_inline_line, line, labels)


def _parse_inline_line(line: str, labels: LabelReader) -> Record:
    sentence, *label_lists = _INLINE_LABELS.split(line, maxsplit=1)
    parts = INLINE_ASPECT.split(sentence.strip())
    terms = parts[1::2]
    raw_labels = label_lists[0].split(",") if label_lists else [""] * len(terms)
    if len(raw_labels) != len(terms):
        raise InputError(f"the line marks {len(terms)} aspects but has {len(raw_labels)} labels")
    starts = list(accumulate(map(len, parts)))[::2]
    aspects = tuple(
        Aspect(term, start, start + len(term), labels.read(label))
        for term, start, label in zip(terms, starts, raw_labels, strict=False)
    )
    return Record("".join(parts), aspects or None)


def read_atepc(source: Source, labels: LabelReader) -> Iterator[ReadResult]:
    """Read lines of a token, a BIO tag and a polarity. A sentence is repeated for each aspect that it labels.

    Args:
        source: The open file.
        labels: Converts the polarities.

    Returns:
        A record or an error for each sentence.
    """
    for first_line_number, lines in source.read_paragraphs():
        yield try_build_record(
            source.get_origin(first_line_number),
            _parse_atepc_sentence,
            [line.rsplit(maxsplit=2) for line in lines],
            labels,
        )


def _parse_atepc_sentence(rows: list[list[str]], labels: LabelReader) -> Record:
    ranges: list[list[int]] = []
    for index, row in enumerate(rows):
        if len(row) != 3 or row[1] not in ("O", "B-ASP", "I-ASP"):
            raise InputError(f"{' '.join(row)[:80]!r} is not a token, then O, B-ASP or I-ASP, then a polarity")
        if row[1] == "I-ASP" and ranges and ranges[-1][1] == index - 1:
            ranges[-1][1] = index
        elif row[1] != "O":
            ranges.append([index, index])
    text, words = join_tokens([row[0] for row in rows])
    aspects = tuple(
        Aspect(*get_token_span(text, words, first, last), labels.read(rows[first][2]))
        for first, last in ranges
        if rows[first][2] not in _NO_POLARITY
    )
    return Record(text, aspects)
