"""The ACOS format: a sentence, then a tab-separated `a,b CATEGORY polarity c,d` for each quadruple."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.corpora.annotations import Annotation, build_tokenized_record
from lagcn.preprocess.readers.corpora.offsets import convert_token_range, find_token_spans
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.results import ReadResult, try_build_record
from lagcn.preprocess.readers.source import Source
from lagcn.records_lagcn import Record
from lagcn.tasks_lagcn import LABELS

_TOKEN_RANGE = r"(-1|\d{1,9}),(-1|\d{1,9})"
_QUADRUPLE = re.compile(rf"{_TOKEN_RANGE} (\S+) ([012]) {_TOKEN_RANGE}")
ACOS_LINE = re.compile(rf"[^\t\n]+\t{_QUADRUPLE.pattern}")


def read_acos(source: Source, labels: LabelReader) -> Iterator[ReadResult]:
    """Read an ACOS file.

    Args:
        source: The open file.
        labels: Converts the polarities.

    Returns:
        A record or an error for each line.
    """
    for line_number, line in source.read_lines():
        yield try_build_record(source.get_origin(line_number), _parse_line, line, labels)


def _parse_line(line: str, labels: LabelReader) -> Record:
    text, *cells = line.rstrip().split("\t")
    token_spans = find_token_spans(text)
    annotations = []
    for cell in cells:
        if (match := _QUADRUPLE.fullmatch(cell.strip())) is None:
            raise InputError(f"a quadruple must be 'start,end CATEGORY polarity start,end', not {cell[:80]!r}")
        aspect_start, aspect_end, polarity, opinion_start, opinion_end = map(int, match.group(1, 2, 4, 5, 6))
        aspect = convert_token_range(token_spans, aspect_start, aspect_end - 1)
        opinion = convert_token_range(token_spans, opinion_start, opinion_end - 1)
        annotations.append(Annotation(aspect, opinion, labels.read(LABELS[polarity]), match[3]))
    return build_tokenized_record(text, annotations)
