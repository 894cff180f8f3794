"""The arguments that the Python interfaces accept beyond those of the remote code."""

from __future__ import annotations

import os
from typing import Any


def resolve_topics(topics: Any) -> Any:
    """Read `topics` if it is a path, or a one-line string that names a file or a built-in list. Else return it."""
    if isinstance(topics, os.PathLike) or (isinstance(topics, str) and "\n" not in topics):
        from lagcn.preprocess.readers.topics import read_topics

        return read_topics(os.fspath(topics))
    return topics
