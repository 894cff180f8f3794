"""Reads request bodies within a size limit."""

from __future__ import annotations

from collections.abc import AsyncIterator

from starlette.exceptions import HTTPException
from starlette.requests import Request

_MAX_DISCARDED_BYTES = 64_000_000


async def stream_body(request: Request, max_bytes: int) -> AsyncIterator[bytes]:
    """Yield a body's chunks, counted as they arrive, since a chunked request states no length.

    Args:
        request: The request.
        max_bytes: The largest body.

    Raises:
        HTTPException: With status 413, if the body exceeds `max_bytes`.
    """
    size = 0
    async for chunk in request.stream():
        size += len(chunk)
        if size <= max_bytes:
            yield chunk
        # The excess is read and discarded, or a client that is still sending would get a reset instead of the status.
        elif size > max_bytes + _MAX_DISCARDED_BYTES:
            break
    if size > max_bytes:
        raise HTTPException(413, f"the request body exceeds the limit of {max_bytes:,} bytes")
