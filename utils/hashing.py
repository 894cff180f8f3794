"""Content digests, for cache keys."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from pathlib import Path


def compute_digest(paths: Iterable[Path], *strings: str) -> str:
    """Return a hexadecimal digest of the content of `paths` and of `strings`."""
    digest = hashlib.sha256("\0".join(strings).encode())
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:32]
