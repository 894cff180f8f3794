"""Converts between a corpus's annotations (aspect, opinion, label, category) and a record's aspects."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.spans import parse_integer
from lagcn.records_lagcn import Aspect, Opinion, Record
from lagcn.text_lagcn import Span

ANNOTATIONS_FIELD = "annotations"
_SPLIT_CONTRACTION = re.compile(
    r"(?<=\w) n ?['’] ?t\b|(?<=n) ?['’] ?t\b|(?<=\bi) ?['’] ?m\b|(?<=\w) ?['’] ?(?:s|d|re|ve|ll)\b", re.IGNORECASE
)


class Annotation(NamedTuple):
    """One labelled opinion, with character offsets.

    Attributes:
        term: The aspect's text, for a named aspect that has no offsets.
    """

    aspect: Span | None
    opinion: Span | None
    label: str | None
    topic: str | None = None
    term: str | None = None

    @property
    def implicit(self) -> bool:
        """Whether the opinion names no aspect."""
        return self.aspect is None and self.term is None


def build_aspects(text: str, annotations: Iterable[Annotation], *, has_opinions: bool) -> tuple[Aspect, ...]:
    """Merge annotations into one aspect per span.

    A span whose labels disagree gets no label, and one with several categories gets the first as its `topic`. If
    merging loses information, the span's annotations are kept in the aspect's `annotations` field.

    Args:
        text: The text that the offsets refer to.
        annotations: The text's annotations.
        has_opinions: Whether the format labels opinion spans, so that a missing span means that there is none.

    Returns:
        The aspects, in order of first annotation.
    """
    groups: dict[object, list[Annotation]] = {}
    for index, annotation in enumerate(annotations):
        _validate_spans(text, annotation)
        key = annotation.aspect or annotation.term or annotation.opinion or index
        groups.setdefault((annotation.implicit, key), []).append(annotation)
    return tuple(_merge_annotations(text, group, has_opinions) for group in groups.values())


def get_annotations(aspect: Aspect) -> list[Annotation]:
    """Return the annotations that an aspect represents: the inverse of `build_aspects`.

    Args:
        aspect: A labelled or predicted aspect.

    Returns:
        One annotation per opinion span, or a single one if the aspect has none.
    """
    span = None if aspect.start is None or aspect.end is None else (aspect.start, aspect.end)
    if aspect.implicit:
        template = Annotation(None, span, aspect.label, aspect.topic)
    else:
        template = Annotation(span, None, aspect.label, aspect.topic, None if span else aspect.aspect)
    if stored := _get_stored_annotations(aspect):
        return [
            template._replace(opinion=parse_span(item["opinion"]), label=item["label"], topic=item["topic"])
            for item in stored
        ]
    if aspect.implicit or not aspect.opinions:
        return [template]
    return [template._replace(opinion=(opinion.start, opinion.end)) for opinion in aspect.opinions]


def build_tokenized_record(text: str, annotations: Iterable[Annotation], **fields: Any) -> Record:
    """Build the record of a tokenised corpus that lists every opinion, and rejoin its contractions.

    Args:
        text: The tokenised text, such as "I could n't sleep".
        annotations: Annotations whose offsets refer to `text`.
        fields: The record's pass-through fields.

    Returns:
        A record that is marked `complete` and `implicit_complete`.
    """
    space_offsets = [
        offset for match in _SPLIT_CONTRACTION.finditer(text) for offset in range(*match.span()) if text[offset] == " "
    ]

    def shift_span(span: Span | None) -> Span | None:
        return span and (span[0] - bisect_left(space_offsets, span[0]), span[1] - bisect_left(space_offsets, span[1]))

    joined_text = _SPLIT_CONTRACTION.sub(lambda match: match[0].replace(" ", ""), text)
    shifted = (item._replace(aspect=shift_span(item.aspect), opinion=shift_span(item.opinion)) for item in annotations)
    aspects = build_aspects(joined_text, shifted, has_opinions=True)
    return Record(joined_text, aspects, complete=True, implicit_complete=True, fields=fields)


def parse_span(value: object) -> Span | None:
    """Parse the JSON form of a span.

    Args:
        value: `[start, end]` or None.

    Returns:
        The offsets, or None.
    """
    match value:
        case None:
            return None
        case [start, end]:
            return parse_integer(start, "a span's start"), parse_integer(end, "a span's end")
    raise InputError(f"a span must be [start, end] or null, not {str(value)[:40]}")


def _get_stored_annotations(aspect: Aspect) -> list[dict[str, Any]]:
    """Return the `annotations` field, unless it is a user's own, or a new label or topic has outdated it."""
    stored = (aspect.fields or {}).get(ANNOTATIONS_FIELD)
    if not isinstance(stored, list) or not stored:
        return []
    if not all(isinstance(item, dict) and item.keys() == {"opinion", "label", "topic"} for item in stored):
        return []
    merged = _merge_labels([item["label"] for item in stored], [item["topic"] for item in stored])
    return stored if merged == (aspect.label, aspect.topic) else []


def _merge_labels(labels: Sequence[str | None], topics: Iterable[str | None]) -> tuple[str | None, str | None]:
    """Return the label if all agree, and the first topic."""
    label = labels[0] if labels.count(labels[0]) == len(labels) else None
    return label, next((topic for topic in topics if topic is not None), None)


def _validate_spans(text: str, annotation: Annotation) -> None:
    for kind, span in (("aspect", annotation.aspect), ("opinion", annotation.opinion)):
        if span and not 0 <= span[0] < span[1] <= len(text):
            raise InputError(f"an {kind} has offsets {span[0]} to {span[1]}, in a text of {len(text)} characters")


def _merge_annotations(text: str, group: Sequence[Annotation], has_opinions: bool) -> Aspect:
    first = group[0]
    span = first.opinion if first.implicit else first.aspect
    opinion_spans = sorted({item.opinion for item in group if item.opinion})
    opinions = tuple(Opinion(text[start:end], start, end) for start, end in opinion_spans)
    label, topic = _merge_labels([item.label for item in group], [item.topic for item in group])
    aspect = Aspect(
        text[slice(*span)] if span else first.term or "",
        start=span[0] if span else None,
        end=span[1] if span else None,
        label=label,
        opinions=opinions or (() if has_opinions and span else None),
        implicit=first.implicit or None,
        topic=topic,
    )
    # Opinion F1 counts each implicit annotation, but a repeated annotation of a named aspect only once.
    distinct = group if first.implicit else list(dict.fromkeys(group))
    if Counter(get_annotations(aspect)) == Counter(distinct):
        return aspect
    stored = [
        {"opinion": item.opinion and list(item.opinion), "label": item.label, "topic": item.topic} for item in distinct
    ]
    return replace(aspect, fields={ANNOTATIONS_FIELD: stored})
