"""The options of a prediction, which every interface passes down unchanged."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .errors_lagcn import InputError
from .topics_lagcn import Topic, parse_topics


@dataclass(frozen=True)
class PredictionOptions:
    """What to predict.

    Attributes:
        terms: The only aspects to search for, in records that have none.
        topics: The topics to assign.
        implicit: Whether to extract implicit aspects. None extracts them if the model can, and True requires it.
        return_embeddings: Whether each aspect gets its `embedding`.
        errors_as_records: Whether an invalid record is returned with its `error` instead of raising.
    """

    terms: tuple[str, ...] | None = None
    topics: tuple[Topic, ...] | None = None
    implicit: bool | None = None
    return_embeddings: bool = False
    errors_as_records: bool = False

    @classmethod
    def from_arguments(
        cls,
        *,
        terms: str | Iterable[str] | None = None,
        topics: Any = None,
        implicit: bool | None = None,
        **flags: bool,
    ) -> PredictionOptions:
        """Validate a caller's arguments.

        Args:
            terms: One term or several.
            topics: The content of a topics file, or anything that `parse_topics` takes.
            implicit: As the attribute.
            flags: The other attributes.

        Returns:
            The options.
        """
        if implicit is not None and not isinstance(implicit, bool):
            raise InputError(f"`implicit` must be true or false, not {implicit!r}")
        for name, value in (("terms", terms), ("topics", topics)):
            if value is not None and not isinstance(value, Iterable):
                raise InputError(f"`{name}` must be a list of strings, not {type(value).__name__}")
        term_list = None if terms is None else (terms,) if isinstance(terms, str) else tuple(terms)
        if not all(isinstance(term, str) for term in term_list or ()):
            raise InputError("each of `terms` must be a string")
        topic_list = (
            None if topics is None else parse_topics(topics.splitlines() if isinstance(topics, str) else topics)
        )
        return cls(term_list, topic_list, implicit, **flags)


DEFAULT_OPTIONS = PredictionOptions()
