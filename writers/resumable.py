"""An output file that appears only when it is complete, and that an interrupted job can continue."""

from __future__ import annotations

import json
import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import TextIO

from filelock import FileLock, Timeout

from lagcn.errors_lagcn import OutputError
from lagcn.records_lagcn import Record
from lagcn.utils.atomic import copy_permissions, open_atomic
from lagcn.writers.formats import get_output_format, make_writer
from lagcn.writers.json_lines import SpooledRecords

logger = logging.getLogger(__name__)

_SAVE_INTERVAL_SECONDS = 0.5
_RESTART_ADVICE = "run without `resume` to start again"


class ResumableOutput:
    """Records go to `OUT.partial`, which becomes `OUT` at the end. For a binary format, it contains JSON Lines.

    `OUT.progress` stores the number of records and bytes that are written, a digest of those records' input,
    and `settings_digest`, so that resuming never joins the output of two different jobs.

    Args:
        path: The output file.
        output_format: A key of `OUTPUT_FORMATS`.
        settings_digest: A digest of everything but the input that affects the output.
    """

    def __init__(self, path: Path, output_format: str, settings_digest: str) -> None:
        self.path, self._settings_digest = path, settings_digest
        self._format = get_output_format(output_format)
        self._format.load_implementation()  # a missing library is reported before the job, not after it
        self._partial_format = "jsonl" if self._format.is_binary else output_format
        self.partial_path = path.with_name(f"{path.name}.partial")
        self._progress_path = path.with_name(f"{path.name}.progress")
        self.record_count, self._byte_count, self._input_digest = 0, 0, sha256()

    @contextmanager
    def acquire_lock(self) -> Iterator[None]:
        """Exclude other jobs with the same output, or raise `OutputError` if one is running."""
        lock = FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise OutputError(f"another job is writing {self.path}") from None
        try:
            yield
        finally:
            lock.release()
            Path(lock.lock_file).unlink(missing_ok=True)

    def skip_finished_records(self, records: Iterator[Record]) -> None:
        """Consume from `records` those that an interrupted run wrote."""
        if not (self._progress_path.exists() and self.partial_path.exists()):
            return
        try:
            progress = json.loads(self._progress_path.read_bytes())
            record_count, byte_count = int(progress["records"]), int(progress["bytes"])
            input_digest, settings_digest = progress["input"], progress["settings"]
        except (ValueError, KeyError, TypeError):
            raise OutputError(f"{self._progress_path} is corrupt; {_RESTART_ADVICE}") from None
        if settings_digest != self._settings_digest:
            raise OutputError(f"{self.partial_path} was made with another model or other options; {_RESTART_ADVICE}")
        for record in islice(records, record_count):
            self._count_input(record)
        if input_digest != self._input_digest.hexdigest() or self.partial_path.stat().st_size < byte_count:
            raise OutputError(
                f"the input's first {record_count} records, or {self.partial_path}, have changed; {_RESTART_ADVICE}"
            )
        self._byte_count = byte_count

    def write(self, pairs: Iterable[tuple[Record, Record]]) -> None:
        """Write the second record of each (input, output) pair, then move the finished file to `path`."""
        if not self.record_count:
            self._progress_path.unlink(missing_ok=True)
        with self.partial_path.open("a+", encoding="utf-8", newline="") as stream:
            copy_permissions(self.path, self.partial_path)
            stream.truncate(self._byte_count)
            try:
                self._append_records(pairs, stream)
                if self._format.is_binary:
                    self._save_progress(stream)
                    with open_atomic(self.path) as output_stream:
                        self._format.load_implementation()(SpooledRecords(stream), output_stream.buffer)
            except BaseException:
                if self._progress_path.exists():
                    logger.warning("Finished rows are in %s; add `resume` to continue.", self.partial_path)
                else:
                    self.partial_path.unlink()
                raise
        if self._format.is_binary:
            self.partial_path.unlink()
        else:
            self.partial_path.replace(self.path)
        self._progress_path.unlink(missing_ok=True)

    def _append_records(self, pairs: Iterable[tuple[Record, Record]], stream: TextIO) -> None:
        writer, last_save_time = make_writer(self._partial_format, stream, resumed=self.record_count > 0), 0.0
        for input_record, output_record in self._save_progress_on_failure(pairs, stream):
            writer.write(self.record_count + 1, output_record)
            self._count_input(input_record)
            if time.monotonic() > last_save_time + _SAVE_INTERVAL_SECONDS:
                self._save_progress(stream)
                last_save_time = time.monotonic()

    def _count_input(self, record: Record) -> None:
        self.record_count += 1
        content = record.text, record.aspects, record.tree, record.fields, record.heading_label
        self._input_digest.update(repr(content).encode())

    def _save_progress_on_failure(
        self, pairs: Iterable[tuple[Record, Record]], stream: TextIO
    ) -> Iterator[tuple[Record, Record]]:
        """An exception from `pairs` occurs between two records, so everything that is written can be kept."""
        try:
            yield from pairs
        except (Exception, KeyboardInterrupt):
            if self.record_count:
                self._save_progress(stream)
            raise

    def _save_progress(self, stream: TextIO) -> None:
        stream.flush()
        progress = {
            "records": self.record_count,
            "bytes": self.partial_path.stat().st_size,
            "input": self._input_digest.hexdigest(),
            "settings": self._settings_digest,
        }
        with open_atomic(self._progress_path) as progress_stream:
            json.dump(progress, progress_stream)
