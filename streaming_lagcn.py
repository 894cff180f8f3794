"""Processes a stream of records in chunks, in order and in bounded memory."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, Protocol, TypeVar

from .errors_lagcn import LAGCNError
from .records_lagcn import Record

CHUNK_CHARACTERS = 400_000
PredictFunction = Callable[[Iterable[Record]], Iterator[Record]]
Chunk = TypeVar("Chunk")
Result = TypeVar("Result")


class Job(Protocol[Result]):
    """Work that has been started on one chunk."""

    def collect_results(self) -> list[Result]:
        """Wait for the work, and return one result per item."""


def split_into_chunks(records: Iterable[Record], characters: int | None = None) -> Iterator[list[Record]]:
    """Group consecutive records.

    Args:
        records: The stream. If it raises `LAGCNError`, the records before the error are yielded first.
        characters: The approximate size of a chunk, by default `CHUNK_CHARACTERS`.

    Returns:
        The chunks. The last may be empty.
    """
    chunk, size = [], 0
    try:
        for record in records:
            chunk.append(record)
            # Other fields cost memory but no time, so they count for a tenth.
            field_size = sum(len(str(value)) + 400 for value in record.fields.values()) // 10
            size += len(record.text) + 40 + 10 * len(record.aspects or ()) + field_size
            if size >= (characters or CHUNK_CHARACTERS):
                yield chunk
                chunk, size = [], 0
    except LAGCNError:
        yield chunk
        raise
    yield chunk


class Prefetcher(Generic[Chunk, Result]):
    """Yields the results of each chunk's job, after starting the next, so that text handling overlaps the model."""

    def __init__(self, start_job: Callable[[Chunk], Job[Result]], chunks: Iterable[Chunk]) -> None:
        self._start_job, self._chunks = start_job, chunks

    def __iter__(self) -> Iterator[Result]:
        jobs: list[Job[Result]] = []
        try:
            for chunk in self._chunks:
                jobs.append(self._start_job(chunk))
                if len(jobs) > 1:
                    yield from jobs.pop(0).collect_results()
        except LAGCNError:
            for job in jobs:
                yield from job.collect_results()
            raise
        for job in jobs:
            yield from job.collect_results()
