"""The JSON rows of ARTS, MEMD, OpeNER, TSA-MD, SemEval with biaffine parses, and the `gold` form."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from lagcn.errors_lagcn import InputError, LAGCNError
from lagcn.preprocess.readers.corpora.annotations import Annotation, build_aspects, build_tokenized_record, parse_span
from lagcn.preprocess.readers.corpora.offsets import convert_token_range, find_token_spans
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.spans import find_nearest_span, get_token_span, join_tokens, parse_integer
from lagcn.records_lagcn import Aspect, Record, Tree, rename_reserved_fields
from lagcn.text_lagcn import Span

PARSED_KEYS = frozenset({"token", "pos", "head", "aspects"})
_ARTS_KEYS = frozenset({"sentence", "term", "polarity", "from"})
_MEMD_KEYS = frozenset({"raw_words", "quadruples"})

_Row = Mapping[str, Any]
_RowParser = Callable[[_Row, LabelReader], Record]


def parse_corpus_row(key: str | None, row: _Row, labels: LabelReader, *, for_prediction: bool) -> Record | None:
    """Parse a JSON object if its keys identify a corpus.

    Args:
        key: The row's key, if the file is an object of rows.
        row: The JSON object.
        labels: Converts the polarities.
        for_prediction: If True, a row with a `text` field is not treated as a corpus row, so its labels pass through.

    Returns:
        The record, or None if the row belongs to no corpus.
    """
    if (parse_row := _select_parser(key, row, for_prediction)) is None:
        return None
    try:
        return parse_row(row, labels)
    except LAGCNError:
        raise
    except KeyError as missing:
        raise InputError(f"the field {missing} is missing from an annotation") from None
    except (TypeError, ValueError, IndexError, AttributeError) as error:
        raise InputError(f"the tokens or annotations have the wrong shape ({error})") from None


def _select_parser(key: str | None, row: _Row, for_prediction: bool) -> _RowParser | None:
    if row.keys() >= PARSED_KEYS:
        return _parse_biaffine_row
    if key is not None and row.keys() >= _ARTS_KEYS:
        return partial(_parse_arts_row, key)
    if row.keys() >= _MEMD_KEYS:
        return _parse_memd_row
    if for_prediction or not isinstance(row.get("text"), str) or row.keys() & {"aspect", "aspects"}:
        return None
    if _is_list_of(row.get("gold"), "label"):
        return _parse_gold_row
    if "sent_id" in row and _is_list_of(row.get("opinions"), "Polar_expression"):
        return _parse_opener_row
    return _parse_tsa_row if _is_list_of(row.get("targets"), "location") else None


def _is_list_of(value: object, key: str) -> bool:
    """Return whether `value` is a list that is empty or contains an object with `key`."""
    return isinstance(value, list) and (not value or any(isinstance(item, dict) and key in item for item in value))


def _get_other_fields(row: _Row, *parsed_names: str) -> dict[str, Any]:
    return rename_reserved_fields({name: value for name, value in row.items() if name not in parsed_names})


def _parse_biaffine_row(row: _Row, labels: LabelReader) -> Record:
    text, words = join_tokens(row["token"])
    tree = Tree(words, tuple(row["pos"]), tuple(parse_integer(head, "a head") for head in row["head"]))
    aspects = tuple(
        Aspect(*get_token_span(text, words, item["from"], item["to"] - 1), labels.read(item["polarity"]))
        for item in row["aspects"]
    )
    return Record(text, aspects, tree=tree)


def _parse_arts_row(key: str, row: _Row, labels: LabelReader) -> Record:
    text, term, start = str(row["sentence"]), str(row["term"]), parse_integer(row["from"], "'from'")
    text_at_offset = text[start : start + len(term)]
    # ARTS corrected the spelling in some sentences ("delivary") but not in their terms.
    if term not in text and SequenceMatcher(None, term, text_at_offset).ratio() > 0.85:
        term = text_at_offset
    aspect = Aspect(*find_nearest_span(text, term, start), labels.read(row["polarity"]))
    return Record(text, (aspect,), fields={"id": key, "arts_unit": re.sub(r"_adv[123]$", "", key)})


def _parse_memd_row(row: _Row, labels: LabelReader) -> Record:
    token_spans = find_token_spans(row["raw_words"])

    def parse_range(item: _Row) -> Span | None:
        return convert_token_range(token_spans, item["from"], item["to"] - 1)

    annotations = [
        Annotation(
            parse_range(item["aspect"]), parse_range(item["opinion"]), labels.read(item["sentiment"]), item["category"]
        )
        for item in row["quadruples"]
    ]
    return build_tokenized_record(row["raw_words"], annotations)


def _parse_opener_row(row: _Row, labels: LabelReader) -> Record:
    def parse_segments(field: list[list[str]]) -> Span | None:
        """Return the span that covers all of a discontinuous expression's `"start:end"` segments."""
        offsets = [int(offset) for segment in field[1] for offset in segment.split(":")]
        return (min(offsets), max(offsets)) if offsets else None

    annotations = [
        Annotation(
            parse_segments(item["Target"]), parse_segments(item["Polar_expression"]), labels.read(item["Polarity"])
        )
        for item in row["opinions"]
    ]
    return build_tokenized_record(row["text"], annotations, id=row["sent_id"])


def _parse_tsa_row(row: _Row, labels: LabelReader) -> Record:
    annotations = [
        Annotation(
            parse_span([item["location"]["begin"], item["location"]["end"]]),
            None,
            None if item["sentiment"] == "mixed" else labels.read(item["sentiment"]),
        )
        for item in row["targets"]
        if item["sentiment"] != "none"  # a candidate that the annotators rejected
    ]
    aspects = build_aspects(row["text"], annotations, has_opinions=False)
    return Record(row["text"], aspects, complete=True, fields=_get_other_fields(row, "text", "targets"))


def _parse_gold_row(row: _Row, labels: LabelReader) -> Record:
    annotations = [
        Annotation(
            parse_span(item["aspect"]),
            parse_span(item.get("opinion")),
            labels.read(item["label"]),
            None if item.get("topic") is None else str(item["topic"]),
        )
        for item in row["gold"]
    ]
    aspects = build_aspects(row["text"], annotations, has_opinions=any(item.opinion for item in annotations))
    fields = _get_other_fields(row, "text", "gold")
    return Record(row["text"], aspects, complete=True, implicit_complete=True, fields=fields)
