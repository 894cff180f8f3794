"""How a reader reports an invalid row without stopping: it yields the error instead of the record.

An error in the whole file is raised instead, and so cannot be skipped.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import ParamSpec, TypeVar

from lagcn.errors_lagcn import InputError, LAGCNError
from lagcn.records_lagcn import Record

ReadResult = Record | LAGCNError
P = ParamSpec("P")
T = TypeVar("T")


def capture_error(origin: str, build: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | LAGCNError:
    """Return the result of `build`, or its error prefixed with `origin`."""
    try:
        return build(*args, **kwargs)
    except LAGCNError as error:
        return InputError(f"{origin}: {error}")


def try_build_record(origin: str, build: Callable[P, Record], *args: P.args, **kwargs: P.kwargs) -> ReadResult:
    """Return the validated record from `build`, or its error. Either one carries `origin`."""
    return capture_error(origin, lambda: replace(build(*args, **kwargs).validate(), origin=origin))


@contextmanager
def translate_library_errors(name: str, cause: str) -> Iterator[None]:
    """Convert any exception to `InputError`, since libraries raise many types for a corrupt file."""
    try:
        yield
    except Exception as error:
        raise InputError(f"{name}: {cause} ({error})") from None
