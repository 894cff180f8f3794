"""The options of reading."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from lagcn.errors_lagcn import LAGCNError
from lagcn.tasks_lagcn import LABELS


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file or a data set.

    Attributes:
        text_column: The column or key with the texts, or several. By default they are inferred.
        labels: The label set; any other label is an error. If it is empty, labels are taken as written.
        label_map: What the file's own labels mean, such as `{"0": "negative", "1": "positive"}`.
        split: The split of a data set that has several.
        on_skip: Called with the error of each invalid row, which is then omitted. If None, the first one is raised.
        for_prediction: If True, labels are not read, and `language` and `error` are the user's own fields.
        format: One of `FORMATS`. By default it is detected from the file's name and first lines.
        sheet: The only sheet to read. By default every visible sheet with a text column is read.
        encoding: The codec of a text file. By default it is UTF-8, UTF-16 or Windows-1252.
        on_delimiter: Called with the delimiter of each CSV or TSV file, before its first record.
    """

    text_column: str | Sequence[str] | None = None
    labels: tuple[str, ...] = LABELS
    label_map: Mapping[str, str] = field(default_factory=dict)
    split: str | None = None
    on_skip: Callable[[LAGCNError], None] | None = None
    for_prediction: bool = False
    format: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    on_delimiter: Callable[[str], None] | None = None

    @property
    def text_columns(self) -> tuple[str, ...]:
        """`text_column` as a tuple, which is empty if the columns are to be inferred."""
        return (self.text_column,) if isinstance(self.text_column, str) else tuple(self.text_column or ())


DEFAULT_READ_OPTIONS = ReadOptions()
