"""JSON Lines: the lossless format, and the intermediate file of the binary formats."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TextIO

from lagcn.records_lagcn import Record

encode_json = json.JSONEncoder(ensure_ascii=False).encode


class JsonLinesWriter:
    """One record a line."""

    def __init__(self, stream: TextIO, resumed: bool) -> None:
        self._stream = stream

    def write(self, number: int, record: Record) -> None:
        line = encode_json(record.to_dict())
        # UTF-8 cannot encode a lone surrogate, and Python's backslash escape for one is also JSON's.
        self._stream.write((line if line.isascii() else line.encode(errors="backslashreplace").decode()) + "\n")


@dataclass(frozen=True)
class SpooledRecords:
    """The records in a seekable stream that `JsonLinesWriter` wrote. Each iteration starts from the first."""

    stream: TextIO

    def __iter__(self) -> Iterator[Record]:
        self.stream.seek(0)
        for line in self.stream:
            data = json.loads(line)
            language, error = data.pop("language", None), data.pop("error", None)
            yield replace(Record.from_dict(data), language=language, error=error)
