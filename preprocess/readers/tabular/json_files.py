"""JSON Lines, and JSON documents that contain a list of rows, rows by their ids, or columns."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from lagcn.errors_lagcn import InputError, LAGCNError
from lagcn.preprocess.readers.corpora.json_corpora import PARSED_KEYS, parse_corpus_row
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.options import ReadOptions
from lagcn.preprocess.readers.results import ReadResult, try_build_record
from lagcn.preprocess.readers.source import Source
from lagcn.preprocess.readers.tabular.column_roles import PARENT_PREFIX, Role, get_role
from lagcn.preprocess.readers.tabular.columns import normalize_column_name
from lagcn.preprocess.readers.tabular.rows import Row, flatten_cells
from lagcn.preprocess.readers.tabular.table import ReadItem, Table
from lagcn.preprocess.readers.tabular.values import is_prose
from lagcn.records_lagcn import Record

_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # pandas writes an empty cell as NaN, which is not JSON
_SEPARATORS = re.compile(r"[\s,:]*")

_Member = tuple[int, str | None, Any]  # a value's offset in the document, its key if it is in an object, and the value


def read_json_lines(source: Source, options: ReadOptions, labels: LabelReader) -> Iterator[ReadItem]:
    """Yield the file's one table, with a row for each line."""

    def read_rows() -> Iterator[Row | ReadResult]:
        for line_number, line in source.read_lines():
            try:
                value = _DECODER.decode(line.removeprefix("\ufeff"))  # concatenated files keep their byte-order marks
            except (ValueError, RecursionError) as error:
                yield InputError(f"{source.get_origin(line_number)}: {_describe_error(error)}")
            else:
                yield from _convert_value(source.get_origin(line_number), None, value, options, labels)

    yield [Table(source.name, read_rows(), is_typed=True)]


def read_json(source: Source, options: ReadOptions, labels: LabelReader) -> Iterator[ReadItem]:
    """Yield the document's one table."""

    def read_rows() -> Iterator[Row | ReadResult]:
        document = "".join(source.read_blocks())
        line_number, previous_offset = 1, 0
        for item_number, (offset, key, value) in enumerate(_parse_document(source, document, options), 1):
            line_number, previous_offset = line_number + document.count("\n", previous_offset, offset), offset
            yield from _convert_value(
                f"{source.get_origin(line_number)}, item {item_number}", key, value, options, labels
            )

    yield [Table(source.name, read_rows(), is_typed=True)]


def _parse_document(source: Source, document: str, options: ReadOptions) -> Iterator[_Member]:
    """Yield the rows of every top-level value; `jq` prints several."""
    offset = _skip_separators(document, 0)
    while offset < len(document):
        try:
            value, end = _DECODER.raw_decode(document, offset)
        except (ValueError, RecursionError) as error:
            origin = source.get_origin(error.lineno) if isinstance(error, json.JSONDecodeError) else source.name
            raise InputError(f"{origin}: {_describe_error(error)}") from None
        yield from _find_rows(document, offset, value, options)
        offset = _skip_separators(document, end)


def _find_rows(document: str, offset: int, value: Any, options: ReadOptions) -> Iterable[_Member]:
    if isinstance(value, list):
        return _iterate_members(document, offset)
    if not isinstance(value, dict) or not value or "aspects" in value or value.keys() >= PARSED_KEYS:
        return [(offset, None, value)]
    text_keys = [key for key in value if _is_text_key(key, options)]
    if text_keys and (rows := _transpose_columns(value)):
        return [(offset, None, row) for row in rows]
    if any(isinstance(value[key], str) for key in text_keys):
        return [(offset, None, value)]
    is_keyed = all(isinstance(item, dict) for item in value.values())
    if is_keyed and not text_keys and any(_has_own_text(item, options) for item in value.values()):
        return _iterate_members(document, offset)  # {"id1": {...}, "id2": {...}}
    list_keys = [
        key for key, item in value.items() if _is_object_list(item) or (key in text_keys and isinstance(item, list))
    ]
    if len(list_keys) == 1 and not _find_review_lists(value, options).keys() - set(list_keys):  # {"data": [...]}
        start = next(start for start, key, _ in _iterate_members(document, offset) if key == list_keys[0])
        return _iterate_members(document, start)
    if is_keyed and not text_keys and len(_find_review_lists(value, options)) != 1:
        return _iterate_members(document, offset)
    return [(offset, None, value)]


def _transpose_columns(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return the rows of {"text": [...], "id": [...]}, or of pandas' default {"text": {"0": ...}, "id": {"0": ...}}."""
    first_column = next(iter(columns.values()))
    if all(isinstance(column, dict) and column.keys() == first_column.keys() for column in columns.values()):
        if not all(map(str.isdecimal, first_column)):
            return []
        value_lists = [[column[key] for key in first_column] for column in columns.values()]
    elif all(isinstance(column, list) and len(column) == len(first_column) for column in columns.values()):
        value_lists = list(columns.values())
    else:
        return []
    if any(isinstance(value, dict) for values in value_lists for value in values):
        return []
    return [dict(zip(columns, values, strict=True)) for values in zip(*value_lists, strict=True)]


def _iterate_members(document: str, start: int) -> Iterator[_Member]:
    """Walk a list or an object that is known to be valid, since `json` does not report a value's offset."""
    offset, key = _skip_separators(document, start + 1), None
    while document[offset] not in "]}":
        if document[start] == "{":
            key, offset = _DECODER.raw_decode(document, offset)
            offset = _skip_separators(document, offset)
        value, end = _DECODER.raw_decode(document, offset)
        yield offset, key, value
        offset = _skip_separators(document, end)


def _skip_separators(document: str, offset: int) -> int:
    match = _SEPARATORS.match(document, offset)
    return match.end() if match else offset


def _describe_error(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return "not readable JSON: it is nested too deeply, or has a number with thousands of digits"


def _convert_value(
    origin: str, key: str | None, value: Any, options: ReadOptions, labels: LabelReader
) -> Iterable[Row | ReadResult]:
    if isinstance(value, str):
        return [try_build_record(origin, Record, value)]
    if not isinstance(value, dict):
        return [InputError(f"{origin}: a record must be an object or a string, not {json.dumps(value)[:40]}")]
    try:
        if (record := parse_corpus_row(key, value, labels, for_prediction=options.for_prediction)) is not None:
            return [replace(record.validate(), origin=origin)]
    except LAGCNError as error:
        return [InputError(f"{origin}: {error}")]
    if key is not None:
        value = {"key" if "id" in value else "id": key} | value
    return _expand_review_lists(origin, value, options)


def _expand_review_lists(origin: str, cells: dict[str, Any], options: ReadOptions) -> Iterator[Row]:
    """Yield the object, or the reviews nested in it if it is a product or a page. They inherit its other values."""
    is_review = "text" in cells or _has_own_text(cells, options) or (not options.text_columns and _has_comment(cells))
    review_lists = {} if is_review else _find_review_lists(cells, options)
    if not review_lists:
        if is_review or cells.get("reviews") != []:
            yield Row(origin, cells)
        return
    # The prefix keeps a product's title or rating apart from a review's.
    parent_cells = {
        PARENT_PREFIX + key: value for key, value in flatten_cells(cells).items() if not isinstance(value, list)
    }
    for path, reviews in review_lists.items():
        for index, review in enumerate(reviews):
            if not all(get_role(key) is Role.REPLY for key in review):
                yield from _expand_review_lists(f"{origin}, {path}[{index}]", parent_cells | review, options)


def _find_review_lists(cells: Mapping[str, Any], options: ReadOptions) -> dict[str, list[dict[str, Any]]]:
    """Return the lists of objects with a text, at any depth, by their dotted paths."""

    def has_review(item: dict[str, Any]) -> bool:
        members = flatten_cells(item)
        return _has_comment(members) or _has_own_text(members, options) or bool(_find_review_lists(item, options))

    return {
        path: value
        for path, value in flatten_cells(cells).items()
        if _is_object_list(value)
        and get_role(path.rpartition(".")[2]) is not Role.REPLY
        and (any(map(has_review, value)) or (get_role(path) is Role.BODY and any(map(_has_prose, value))))
    }


def _is_object_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _has_prose(cells: Mapping[str, Any]) -> bool:
    return any(map(is_prose, cells.values()))


def _has_comment(cells: Mapping[str, Any]) -> bool:
    return any(get_role(key) is Role.COMMENT and is_prose(value) for key, value in cells.items())


def _has_own_text(cells: Mapping[str, Any], options: ReadOptions) -> bool:
    return any(isinstance(value, str) and _is_text_key(key, options) for key, value in cells.items())


def _is_text_key(key: str, options: ReadOptions) -> bool:
    if options.text_columns:
        keys = {normalize_column_name(key), normalize_column_name(key.rpartition(".")[2])}
        return not keys.isdisjoint(map(normalize_column_name, options.text_columns))
    return get_role(key) in (Role.BODY, Role.POLAR)
