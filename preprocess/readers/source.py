"""From a path or standard input to bytes, and from bytes to numbered lines, a block at a time."""

from __future__ import annotations

import codecs
import gzip
import io
import logging
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes

from lagcn.errors_lagcn import InputError
from lagcn.records_lagcn import MAX_CHARACTERS

logger = logging.getLogger(__name__)

BLOCK_BYTES = 1 << 16
MAX_ROW_CHARACTERS = 32 * MAX_CHARACTERS  # room for the longest text, escaped, with all its aspects
_ENCODINGS = ["utf_16", "utf_8", "cp1252"]  # strictest first: nearly any bytes are valid Windows-1252
# ASCII is the same in UTF-8 and Windows-1252, so the sample is a byte-order mark or the first line that is not ASCII.
_ENCODING_SAMPLE = re.compile(rb"\A[\xfe\xff]{2}|[\x80-\xff][^\r\n]*")
_ENCODING_ADVICE = "save it as UTF-8, or set `encoding`"


def get_source_name(path: str | Path) -> str:
    """Return the name of an input for messages."""
    return "standard input" if str(path) == "-" else str(path)


@contextmanager
def open_source(path: str | Path, encoding: str | None = None) -> Iterator[Source]:
    """Open a file, or standard input for "-", and decompress it if it is gzip.

    Args:
        path: The file.
        encoding: Its codec, or None to detect it.

    Returns:
        A context manager that converts I/O errors to `InputError`.
    """
    name = get_source_name(path)
    try:
        with ExitStack() as stack:
            stream: IO[bytes] = sys.stdin.buffer if str(path) == "-" else stack.enter_context(Path(path).open("rb"))
            source = Source(name, stream, encoding)
            if source.first_block.startswith(b"\x1f\x8b"):
                compressed_stream = _PrefixedStream(source.first_block, stream)
                source = Source(name, stack.enter_context(gzip.open(compressed_stream)), encoding)  # type: ignore[arg-type]
            yield source
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name}: the gzip data is corrupt or truncated ({error})") from None
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror or error}") from None


class _PrefixedStream(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, prefix: bytes, stream: IO[bytes]) -> None:
        self._prefix, self._stream = io.BytesIO(prefix), stream

    def read(self, size: int = -1, /) -> bytes:
        return self._prefix.read(size) or self._stream.read(size)


class Source:
    """An input that is read once. `first_block` and `head` give its first bytes and text without consuming them."""

    def __init__(self, name: str, stream: IO[bytes], encoding: str | None = None) -> None:
        self.name, self._stream = name, stream
        self.first_block = self._read_block()
        self._text_blocks = self._decode_blocks(encoding)

    def get_origin(self, line_number: int) -> str:
        """Return a line's location for messages."""
        return f"{self.name}, line {line_number}"

    @cached_property
    def head(self) -> str:
        """The first block of text."""
        head = next(self._text_blocks, "").removeprefix("\ufeff")
        if head.count("\0") > len(head) / 4:
            raise InputError(f"{self.name}: this is binary, or UTF-16 with no byte-order mark; {_ENCODING_ADVICE}")
        return head

    def read_blocks(self) -> Iterator[str]:
        """Return the whole text, in blocks."""
        return chain([self.head], self._text_blocks)

    def read_raw_lines(self) -> Iterator[tuple[int, str]]:
        """Yield every line with its number and its ending. Only LF, CRLF and CR end a line, unlike in `splitlines`."""
        line_count, pending_blocks = 0, list[str]()
        for block in self.read_blocks():
            pending_blocks.append(block)
            if "\n" in block or "\r" in block:
                # The last line stays pending: the next block may contain more of it, or the LF of its CRLF.
                *lines, last_line = io.StringIO("".join(pending_blocks), newline="").readlines()
                yield from enumerate(lines, line_count + 1)
                line_count, pending_blocks = line_count + len(lines), [last_line]
            elif sum(map(len, pending_blocks)) > MAX_ROW_CHARACTERS:
                origin = self.get_origin(line_count + 1)
                raise InputError(f"{origin}: the line has more than {MAX_ROW_CHARACTERS:,} characters")
        yield from enumerate(io.StringIO("".join(pending_blocks), newline=""), line_count + 1)

    def read_lines(self) -> Iterator[tuple[int, str]]:
        """Return the lines that are not blank, numbered, without their endings."""
        return ((number, line.rstrip("\r\n")) for number, line in self.read_raw_lines() if not line.isspace())

    def read_paragraphs(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the runs of lines between blank ones, each with the number of its first."""
        first_number, lines = 0, list[str]()
        for number, line in self.read_lines():
            if lines and number != first_number + len(lines):
                yield first_number, lines
                lines = []
            if not lines:
                first_number = number
            lines.append(line)
        if lines:
            yield first_number, lines

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        """Provide the bytes as a seekable file, for the formats whose index is at the end."""
        if isinstance(self._stream, io.BufferedReader) and self._stream.seekable():
            self._stream.seek(0)
            yield self._stream
            return
        with tempfile.TemporaryFile() as copy:
            copy.write(self.first_block)
            shutil.copyfileobj(self._stream, copy)
            copy.seek(0)
            yield copy

    def _read_block(self) -> bytes:
        """Read `BLOCK_BYTES` and the rest of the line, so that an encoding sample never ends inside a character."""
        return self._stream.read(BLOCK_BYTES) + self._stream.readline(4 * MAX_ROW_CHARACTERS)

    def _decode_blocks(self, encoding: str | None) -> Iterator[str]:
        block, line_number = self.first_block, 1
        while block and encoding is None and block.isascii():
            yield block.decode("ascii")
            block, line_number = self._read_block(), line_number + block.count(b"\n")
        if not block:
            return
        encoding = encoding or self._detect_encoding(block)
        try:
            io.TextIOWrapper(io.BytesIO(), encoding)  # unlike `codecs`, it rejects binary codecs such as "zlib"
            decoder = codecs.getincrementaldecoder(encoding)()
            while block:
                yield (text := decoder.decode(block))
                block, line_number = self._stream.read(BLOCK_BYTES), line_number + text.count("\n")
            decoder.decode(b"", final=True)
        except LookupError:
            raise InputError(f"`encoding` is {encoding!r}, which is not a text codec such as utf-8 or cp850") from None
        except UnicodeDecodeError as error:
            origin = self.get_origin(line_number + error.object.count(b"\n", 0, error.start))
            cause = f"byte {error.object[error.start]:#04x} is not valid {codecs.lookup(encoding).name}"
            raise InputError(f"{origin}: {cause}; {_ENCODING_ADVICE}") from None
        except UnicodeError as error:
            raise InputError(f"{self.name}: {error}; {_ENCODING_ADVICE}") from None

    def _detect_encoding(self, block: bytes) -> str:
        sample = next(_ENCODING_SAMPLE.finditer(block))[0]
        # No threshold: a review full of emoji or symbols is no reason to reject an encoding that decodes it.
        matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
        if not matches:
            raise InputError(f"{self.name}: this is not text in UTF-8, UTF-16 or Windows-1252; {_ENCODING_ADVICE}")
        if (encoding := min((match.encoding for match in matches), key=_ENCODINGS.index)) == "cp1252":
            logger.info("%s: reading as Windows-1252; if accents are wrong, set `encoding`", self.name)
        return encoding
