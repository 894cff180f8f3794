"""Atomic file writes: a reader sees the old content or the new, never a part."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO


def copy_permissions(source: Path, destination: Path) -> None:
    """Give `destination` the mode of `source`, if that exists, so that a private file stays private when replaced."""
    if source.exists():
        shutil.copymode(source, destination)


@contextmanager
def open_atomic(path: Path) -> Iterator[TextIO]:
    """Open a text stream whose content replaces `path` only if the block ends without an exception."""
    with (
        _replace_on_success(path) as temporary_path,
        temporary_path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream,
    ):
        copy_permissions(path, temporary_path)
        yield stream


def write_bytes_atomic(path: Path, content: bytes) -> None:
    """Replace `path` with a file that contains `content`."""
    with _replace_on_success(path) as temporary_path, temporary_path.open("wb") as stream:
        copy_permissions(path, temporary_path)
        stream.write(content)


@contextmanager
def _replace_on_success(path: Path) -> Iterator[Path]:
    temporary_path = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield temporary_path
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
