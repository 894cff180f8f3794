"""Selecting a file's reader, from its first bytes, its name and its first lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.corpora.acos import ACOS_LINE, read_acos
from lagcn.preprocess.readers.corpora.conllu import read_conllu
from lagcn.preprocess.readers.corpora.marked import INLINE_ASPECT, MARK, read_atepc, read_inline, read_three_lines
from lagcn.preprocess.readers.corpora.semeval import read_xml
from lagcn.preprocess.readers.corpora.triplets import SEPARATOR, read_triplets
from lagcn.preprocess.readers.labels import LabelReader
from lagcn.preprocess.readers.options import ReadOptions
from lagcn.preprocess.readers.results import try_build_record
from lagcn.preprocess.readers.source import Source, open_source
from lagcn.preprocess.readers.tabular.delimited import is_delimited, read_delimited
from lagcn.preprocess.readers.tabular.json_files import read_json, read_json_lines
from lagcn.preprocess.readers.tabular.table import ReadItem
from lagcn.records_lagcn import Record

_TABLE_READERS = {"csv": read_delimited, "json": read_json, "jsonl": read_json_lines}
_CORPUS_READERS = {
    "xml": read_xml,
    "seg": read_three_lines,
    "inference": read_inline,
    "atepc": read_atepc,
    "triplets": read_triplets,
    "acos": read_acos,
}
FORMATS = ("text", *_TABLE_READERS, "xlsx", "parquet", *_CORPUS_READERS, "conllu")

_FORMAT_BY_SUFFIX = {f".{name}": name for name in FORMATS if name != "text"} | {".tsv": "csv", ".ndjson": "jsonl"}
_TEXT_SUFFIXES = ("", ".txt", ".text")
_FORMAT_BY_MAGIC = {b"PK\x03\x04": "xlsx", b"PAR1\x15": "parquet"}
_OLE_MAGIC = b"\xd0\xcf\x11\xe0"
_FIRST_LINE_PATTERNS = {
    "json": re.compile(r'\[\s*\{\s*"|\[\s*\n\s*"|\{[ \t]*[\r\n]'),
    "jsonl": re.compile(r'\{\s*"'),
    "xml": re.compile(r"<(?:\?xml|!DOCTYPE (?:sentences|Reviews)|sentences\b|Reviews\b)"),
    "conllu": re.compile(r"(?:#.*\n)*1(?:-\d+)?(?:\t[^\t\n]*){9}\n"),
    "triplets": re.compile(rf".*{SEPARATOR}\s*\["),
    "seg": re.compile(rf".*{re.escape(MARK)}"),
    "inference": re.compile(rf".*?{INLINE_ASPECT.pattern}"),
    "atepc": re.compile(r"(?:\S+ (?:O|[BI]-ASP) \S+[ \r]*\n){2}"),
}
_OBJECT_PER_LINE = re.compile(r"\{.*\}\s*\n\s*\{")


def read_file(path: str | Path, options: ReadOptions, labels: LabelReader) -> Iterator[ReadItem]:
    """Yield the results of a text or corpus file, or the tables of any other."""
    with open_source(path, options.encoding) as source:
        match options.format or _detect_format(source, options):
            case "text":
                yield from (
                    try_build_record(source.get_origin(number), Record, line) for number, line in source.read_lines()
                )
            case "conllu":
                yield from read_conllu(source)
            case "xlsx":  # imported here, like Parquet, because its library is slow to load
                from lagcn.preprocess.readers.tabular.workbook import read_workbook

                yield from read_workbook(source, options, labels)
            case "parquet":
                require_pyarrow(source.name)
                from lagcn.preprocess.readers.tabular.parquet import read_parquet

                yield from read_parquet(source, options, labels)
            case name if name in _TABLE_READERS:
                yield from _TABLE_READERS[name](source, options, labels)
            case name if name in _CORPUS_READERS:
                yield from _CORPUS_READERS[name](source, labels)
            case name:
                raise InputError(f"`format` is {name!r}; the formats are {', '.join(FORMATS)}")


def require_pyarrow(name: str) -> None:
    """Raise `InputError` for the Parquet input `name` if pyarrow is missing, as it is in the light install."""
    if find_spec("pyarrow") is None:
        raise InputError(f"{name}: reading Parquet needs pyarrow: run pip install pyarrow")


def _detect_format(source: Source, options: ReadOptions) -> str:
    if binary_format := next(
        (name for magic, name in _FORMAT_BY_MAGIC.items() if source.first_block.startswith(magic)), None
    ):
        return binary_format
    if source.first_block.startswith(_OLE_MAGIC):
        raise InputError(f"{source.name}: this is an old .xls or a password-protected file; save it as .xlsx or CSV")
    suffix = Path(source.name.lower().removesuffix(".gz")).suffix
    suffix_format = _FORMAT_BY_SUFFIX.get(suffix)
    if suffix in (".tsv", *_TEXT_SUFFIXES) and ACOS_LINE.match(source.head.lstrip()):
        return "acos"
    if suffix_format not in (None, "json", "jsonl"):
        return str(suffix_format)
    head = source.head.lstrip()
    content_format = next((name for name, pattern in _FIRST_LINE_PATTERNS.items() if pattern.match(head)), None)
    if suffix_format is not None:  # people use either suffix for either form
        return "jsonl" if _OBJECT_PER_LINE.match(head) else "json" if content_format == "json" else suffix_format
    if content_format is not None:
        return content_format
    if options.text_columns or is_delimited(head):
        return "csv"
    if suffix in _TEXT_SUFFIXES:
        return "text"
    raise InputError(
        f"{source.name}: neither the suffix {suffix!r} nor the first lines show a known format; "
        f"name one with `format`: {', '.join(FORMATS)}"
    )
