"""The limits of the API and of the app."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class ApiLimits:
    """The limits of `POST /predict`, which `GET /info` reports.

    Attributes:
        max_body_bytes: Of one request.
        max_inputs: Of one request.
        max_text_characters: Of one input.
        max_concurrent_requests: Requests that are being received, queued or predicted.
        max_concurrent_bytes: The total size of those requests' bodies, which bounds the memory.
        body_timeout_seconds: The time within which a body must arrive, so that stalled clients free their slots.
    """

    max_body_bytes: int = 2_000_000
    max_inputs: int = 1_000
    max_text_characters: int = 200_000
    max_concurrent_requests: int = 512
    max_concurrent_bytes: int = 64_000_000
    body_timeout_seconds: float = 30


DEFAULT_API_LIMITS = ApiLimits()

# These are part of the OpenAPI schema.
MAX_ASPECTS, MAX_TERMS, MAX_TERM_CHARACTERS = 200, 5_000, 200
MAX_TOPICS, MAX_TOPIC_CHARACTERS = 200, 1_000

# The app's limits. A megabyte is 2**20 bytes here, so that a file fits whichever way its size is displayed.
MAX_FILE_MEGABYTES, MAX_REVIEWS, MAX_TYPED_CHARACTERS = 20, 20_000, 10_000
MAX_FILE_BYTES = MAX_FILE_MEGABYTES * 2**20
MAX_UNPACKED_BYTES = 10 * MAX_FILE_BYTES  # of a workbook's XML
MAX_FILE_CHARACTERS = 5 * MAX_FILE_BYTES  # of all cells, in which a workbook can repeat a string at no cost
MAX_TABLE_CHARACTERS = 1_000_000_000  # of a CSV or xlsx download, which repeats a review for each of its aspects
MAX_UPLOADS, UPLOAD_LIFETIME_SECONDS = 100, 2 * 3600
