"""Reads an uploaded file within the app's limits."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from lagcn.analytics.reviews import group_into_reviews
from lagcn.errors_lagcn import InputError, LAGCNError
from lagcn.preprocess.readers import FilePreview, ReadOptions, preview_file, read_records
from lagcn.records_lagcn import Record
from lagcn.serving.limits import MAX_FILE_CHARACTERS, MAX_REVIEWS, MAX_UNPACKED_BYTES
from lagcn.serving.messages import collect_reader_messages
from lagcn.serving.uploads import Upload

FILE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".json", ".txt")
_PREVIEW_ROW_COUNT = 1000  # from which the date and rating columns are inferred
_LIMIT_ADVICE = "split it, or use the command lagcn report, which has no such limit"


@dataclass(frozen=True)
class UploadContent:
    """A whole file.

    Attributes:
        review_count: The valid rows. A row with several text columns has several records.
        skipped_rows: The error message of each invalid row.
        notes: What the readers logged, such as an omitted sheet.
        delimiter: The delimiter of a CSV or TSV file.
    """

    records: list[Record]
    review_count: int
    skipped_rows: list[str]
    notes: list[str]
    delimiter: str | None


def preview_upload(upload: Upload, options: ReadOptions) -> FilePreview:
    """Return the file's first rows, or raise `InputError`."""
    with _open_upload(upload):
        preview = preview_file(upload.path, options, row_count=_PREVIEW_ROW_COUNT)
    return replace(preview, error=preview.error and _restore_name(upload, preview.error))


def read_upload(upload: Upload, options: ReadOptions) -> UploadContent:
    """Read a whole file, skipping invalid rows.

    Args:
        upload: The file.
        options: The user's choices.

    Returns:
        The content, with the user's name for the file in every origin and message.

    Raises:
        InputError: If the file is unreadable, has no reviews or exceeds a limit.
    """
    records: list[Record] = []
    skipped_rows: list[str] = []
    delimiters: list[str] = []
    review_count = character_count = 0

    def skip_row(error: LAGCNError) -> None:
        skipped_rows.append(_restore_name(upload, str(error)))
        if len(skipped_rows) > MAX_REVIEWS:
            raise InputError(f"more than {MAX_REVIEWS:,} rows are invalid; the first is {skipped_rows[0]}")

    options = replace(options, on_skip=skip_row, on_delimiter=delimiters.append)
    with _open_upload(upload), collect_reader_messages() as messages:
        for review in group_into_reviews(read_records(upload.path, options)):
            review_count += 1
            character_count += sum(len(record.text) for record in review) + len(str(review[0].fields))
            if review_count > MAX_REVIEWS:
                raise InputError(f"{upload.name} has more than {MAX_REVIEWS:,} reviews; {_LIMIT_ADVICE}")
            if character_count > MAX_FILE_CHARACTERS:
                raise InputError(f"{upload.name} has more than {MAX_FILE_CHARACTERS:,} characters; {_LIMIT_ADVICE}")
            records += (replace(record, origin=_restore_name(upload, record.origin)) for record in review)
    if not any(record.text.strip() for record in records):
        cause = f"; the first invalid row is {skipped_rows[0]}" if skipped_rows else ""
        raise InputError(f"{upload.name} has no review text{cause}")
    notes = [_restore_name(upload, message) for message in dict.fromkeys(messages)]
    return UploadContent(records, review_count, skipped_rows, notes, next(iter(delimiters), None))


@contextmanager
def _open_upload(upload: Upload) -> Iterator[None]:
    """Refuse a file that could unpack to any size, and keep the server's path out of errors."""
    if upload.path.suffix not in FILE_SUFFIXES:
        raise InputError(f"{upload.name}: choose a file whose name ends in one of {', '.join(FILE_SUFFIXES)}")
    with upload.path.open("rb") as file:
        if file.read(5).startswith((b"\x1f\x8b", b"PAR1\x15")):
            raise InputError(f"{upload.name} is a gzip or Parquet file; save it as CSV or .xlsx")
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(upload.path) as workbook:
        if sum(member.file_size for member in workbook.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{upload.name} unpacks to more than {MAX_UNPACKED_BYTES:,} bytes; {_LIMIT_ADVICE}")
    try:
        yield
    except LAGCNError as error:
        raise InputError(_restore_name(upload, str(error))) from None


def _restore_name(upload: Upload, message: str) -> str:
    return message.replace(str(upload.path), upload.name)
