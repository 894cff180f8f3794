"""Topic lists: a user's file, or a built-in list by name."""

from __future__ import annotations

from pathlib import Path

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.reading import read_lines
from lagcn.topics_lagcn import Topic, parse_topics
from lagcn.utils.paths import PACKAGE_DIRECTORY

TOPIC_LISTS_DIRECTORY = PACKAGE_DIRECTORY / "topic_lists"


def list_builtin_topic_lists() -> list[str]:
    """Return the sorted names of the built-in topic lists."""
    return sorted(path.stem for path in TOPIC_LISTS_DIRECTORY.glob("*.txt"))


def read_topics(name_or_path: str | Path) -> tuple[Topic, ...]:
    """Read a topic list.

    Args:
        name_or_path: A topics file or, if there is no such file, the name of a built-in list.

    Returns:
        The topics, in order.

    Raises:
        InputError: If there is no such file or list, or it is invalid.
    """
    path = Path(name_or_path)
    if path.is_dir() or not path.exists():
        names = list_builtin_topic_lists()
        if str(name_or_path).lower() not in names:
            raise InputError(
                f"`topics` is {str(name_or_path)!r}, which is neither a file nor a built-in list ({', '.join(names)})"
            )
        path = TOPIC_LISTS_DIRECTORY / f"{str(name_or_path).lower()}.txt"
    lines = read_lines(path)
    try:
        return parse_topics(lines)
    except InputError as error:
        raise InputError(f"{name_or_path}: {error}") from None
