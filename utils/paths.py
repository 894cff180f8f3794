"""The directories that lagcn reads and writes."""

from __future__ import annotations

import os
from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).resolve().parent.parent
EXAMPLES_DIRECTORY = PACKAGE_DIRECTORY / "examples"
RECIPE_DATA_DIRECTORY = PACKAGE_DIRECTORY / "recipes" / "data"  # in a checkout only, not in the wheel


def get_cache_directory() -> Path:
    """Return `LAGCN_CACHE`, or else `lagcn` in the user's cache directory."""
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("LAGCN_CACHE") or user_cache / "lagcn")
