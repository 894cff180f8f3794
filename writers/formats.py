"""The output formats. Each writer is imported on first use, so that this module loads instantly."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Protocol, TextIO

from lagcn.errors_lagcn import OutputError

if TYPE_CHECKING:
    from lagcn.records_lagcn import Record


class Writer(Protocol):
    """Writes records to a text stream that was opened as UTF-8 with `newline=""`."""

    def write(self, number: int, record: Record) -> None:
        """Write a record. `number` is its 1-based position in the input."""


@dataclass(frozen=True)
class OutputFormat:
    """An output format.

    Attributes:
        implementation: "module:name" in this package. A text format has a `Writer` class. A binary format has a
            function of a re-iterable collection of records and a binary stream.
        suffixes: The file name suffixes that select it.
        is_binary: Whether it is written only after the last record, because its columns depend on all of them.
    """

    implementation: str
    suffixes: tuple[str, ...] = ()
    is_binary: bool = False

    def load_implementation(self) -> Any:
        """Import and return the writer class or function, or raise `OutputError` if its library is missing."""
        try:
            return resolve_name(f"lagcn.writers.{self.implementation}")
        except ModuleNotFoundError as error:
            raise OutputError(f"this output format needs {error.name}: run pip install {error.name}") from None


OUTPUT_FORMATS = {
    "jsonl": OutputFormat("json_lines:JsonLinesWriter", (".jsonl", ".ndjson")),
    "csv": OutputFormat("delimited:CsvWriter", (".csv",)),
    "csv-semicolon": OutputFormat("delimited:SemicolonCsvWriter"),
    "xlsx": OutputFormat("workbook:write_workbook", (".xlsx",), is_binary=True),
    "parquet": OutputFormat("parquet:write_parquet", (".parquet",), is_binary=True),
    "table": OutputFormat("terminal:TerminalWriter", (".txt",)),
    "absapt1": OutputFormat("absapt:AbsaptTermWriter"),
    "absapt2": OutputFormat("absapt:AbsaptPolarityWriter"),
}
FORMAT_BY_SUFFIX = {suffix: name for name, entry in OUTPUT_FORMATS.items() for suffix in entry.suffixes}


def get_output_format(name: str) -> OutputFormat:
    """Return the format called `name`, or raise `OutputError`."""
    if name not in OUTPUT_FORMATS:
        raise OutputError(f"`output_format` is {name!r}; the formats are {', '.join(OUTPUT_FORMATS)}")
    return OUTPUT_FORMATS[name]


def infer_output_format(path: str | Path) -> str:
    """Return the name of the format that the suffix of `path` selects, or raise `OutputError`."""
    if (suffix := Path(path).suffix.lower()) not in FORMAT_BY_SUFFIX:
        raise OutputError(f"{path}: the output's name must end in one of {', '.join(FORMAT_BY_SUFFIX)}")
    return FORMAT_BY_SUFFIX[suffix]


def make_writer(output_format: str, stream: TextIO, *, resumed: bool = False) -> Writer:
    """Create the writer of a text format.

    Args:
        output_format: A key of `OUTPUT_FORMATS`.
        stream: The destination.
        resumed: Whether to continue the content of `stream`, which must then be readable.

    Returns:
        The writer.
    """
    if (entry := get_output_format(output_format)).is_binary:
        raise OutputError(f"{output_format} is a binary format; use `save_records`")
    writer: Writer = entry.load_implementation()(stream, resumed)
    return writer
