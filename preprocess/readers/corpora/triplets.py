"""The `sentence####[annotations]` formats: ASTE, DMASTE, M-ABSA, OATS and Phone."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from itertools import product

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.corpora.annotations import Annotation, build_aspects, build_tokenized_record
from lagcn.preprocess.readers.corpora.offsets import convert_token_range, find_phrase_spans, find_token_spans
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.results import ReadResult, try_build_record
from lagcn.preprocess.readers.source import Source
from lagcn.records_lagcn import Record
from lagcn.tasks_lagcn import LABELS
from lagcn.text_lagcn import Span

SEPARATOR = "####"
_NULL = "NULL"
_INDICES = r"\[\s*(-1|\d{1,9}(?:\s*,\s*\d{1,9})*)\s*\]"
_WORD = r"""['"]([^'"]{0,100})['"]"""
_OFFSETS = r"""['"](-1,-1|\d{1,9},\d{1,9})['"]"""
_ESCAPE = r"""\\(?:['"\\t]|x[0-9a-f]{2}|u[0-9a-f]{4})"""
_STRING = rf"""('(?:[^'\\\0]|{_ESCAPE})*'|"(?:[^"\\\0]|{_ESCAPE})*")"""  # a valid Python literal
_COMMA = r"\s*,\s*"
_ASTE = re.compile(rf"\(\s*{_INDICES}{_COMMA}{_INDICES}{_COMMA}{_WORD}\s*\)")
_PHONE = re.compile(rf"""[\[(]\s*{_STRING}{_COMMA}{_OFFSETS}{_COMMA}{_OFFSETS}{_COMMA}['"]([012])['"]\s*[\])]""")
_OATS = re.compile(rf"[\[(]\s*{_STRING}{_COMMA}{_WORD}{_COMMA}{_WORD}{_COMMA}{_STRING}\s*[\])]")
# The term is not `_STRING`: M-ABSA leaves the apostrophe of a term such as 'Ray's' unescaped.
_MABSA = re.compile(rf"""[\[(]\s*['"](.{{0,500}}?)['"]{_COMMA}{_WORD}{_COMMA}{_WORD}\s*[\])]""")

_Tuples = list[tuple[str, ...]]


def read_triplets(source: Source, labels: LabelReader) -> Iterator[ReadResult]:
    """Read a file of `####` triplets or quadruples; each line's form identifies its corpus.

    Args:
        source: The open file.
        labels: Converts the polarities.

    Returns:
        A record or an error for each line.
    """
    # An empty list means "no opinion" in OATS but not in Phone, whose labels are incomplete.
    is_phone = _PHONE.search(source.head) is not None
    for line_number, line in source.read_lines():
        yield try_build_record(source.get_origin(line_number), _parse_line, line, labels, is_phone)


def _parse_line(line: str, labels: LabelReader, is_phone: bool) -> Record:
    text, separator, listing = line.rpartition(SEPARATOR)
    if not separator:
        raise InputError(f"the line has no {SEPARATOR} between its sentence and its triplets")
    if SEPARATOR in text and not listing.lstrip().startswith("["):
        domain = listing.strip()
        text, _, listing = text.rpartition(SEPARATOR)
        if (tuples := _match_tuples(_ASTE, listing)) is not None:
            return build_tokenized_record(text, _parse_token_triplets(text, tuples, labels), domain=domain)
    else:
        for pattern, build_record in (
            (_PHONE, _build_phone_record) if is_phone else (_OATS, _build_oats_record),
            (_MABSA, _build_mabsa_record),
            (_ASTE, _build_aste_record),
        ):
            if (tuples := _match_tuples(pattern, listing)) is not None:
                return build_record(text, tuples, labels)
    raise InputError(
        f"the list after {SEPARATOR} is not in the form of ASTE, DMASTE, M-ABSA, OATS or Phone: {listing[:80]!r}"
    )


def _match_tuples(pattern: re.Pattern[str], listing: str) -> _Tuples | None:
    """Return the groups of each match, or None unless the matches make up the whole list."""
    return pattern.findall(listing) if re.fullmatch(r"\s*\[[\s,]*\]\s*", pattern.sub("", listing)) else None


def _parse_token_triplets(text: str, tuples: _Tuples, labels: LabelReader) -> list[Annotation]:
    token_spans = find_token_spans(text)

    def parse_indices(listed: str) -> Span | None:
        indices = [int(index) for index in listed.split(",")]
        return convert_token_range(token_spans, indices[0], indices[-1])

    return [
        Annotation(parse_indices(aspect), parse_indices(opinion), labels.read(label))
        for aspect, opinion, label in tuples
    ]


def _build_aste_record(text: str, tuples: _Tuples, labels: LabelReader) -> Record:
    return Record(text, build_aspects(text, _parse_token_triplets(text, tuples, labels), has_opinions=True))


def _build_mabsa_record(text: str, tuples: _Tuples, labels: LabelReader) -> Record:
    annotations = []
    for term, category, label in tuples:
        annotation = Annotation(None, None, labels.read(label), category)
        if term != _NULL:
            if not term.strip():
                raise InputError("an aspect is empty")
            match = re.search(rf"(?<!\w){re.escape(term.strip())}(?!\w)", text, re.IGNORECASE)
            annotation = annotation._replace(aspect=match.span()) if match else annotation._replace(term=term.strip())
        annotations.append(annotation)
    complete = all(annotation.term is None for annotation in annotations)
    return Record(text, build_aspects(text, annotations, has_opinions=False), complete, implicit_complete=True)


def _build_oats_record(text: str, tuples: _Tuples, labels: LabelReader) -> Record:
    def find_candidates(literal: str) -> list[Span] | list[None]:
        phrase = ast.literal_eval(literal)
        return [None] if phrase in (_NULL, "T_NULL", "O_NULL") else find_phrase_spans(text, phrase)

    annotations = []
    for term, category, label, phrase in tuples:
        # OATS has no offsets, so a repeated word is resolved to the closest pair of aspect and opinion.
        aspect, opinion = min(product(find_candidates(term), find_candidates(phrase)), key=_compute_distance)
        annotations.append(Annotation(aspect, opinion, labels.read(label), category))
    return build_tokenized_record(text, annotations)


def _compute_distance(spans: tuple[Span | None, Span | None]) -> int:
    aspect, opinion = spans
    return max(aspect[0] - opinion[1], opinion[0] - aspect[1], 0) if aspect and opinion else 0


def _build_phone_record(text: str, tuples: _Tuples, labels: LabelReader) -> Record:
    def parse_offsets(listed: str) -> Span | None:
        start, end = map(int, listed.split(","))
        return None if start == -1 else (start, end)

    annotations = (
        Annotation(
            parse_offsets(aspect),
            parse_offsets(opinion),
            labels.read(LABELS[int(polarity)]),
            ast.literal_eval(category),
        )
        for category, aspect, opinion, polarity in tuples
    )
    return Record(text, build_aspects(text, annotations, has_opinions=True))
