"""Locates a record's given aspects in its segments."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from .records_lagcn import Aspect, Record
from .segments_lagcn import MAX_TOKENS_PER_WORD, MAX_TREE_TOKENS, Segment, Segmenter
from .terms_lagcn import TermIndex
from .text_lagcn import Span


class Mention(NamedTuple):
    segment: Segment
    words: Span


@dataclass(frozen=True, slots=True)
class Document:
    """A record with its segments and, for each given aspect, its mentions."""

    record: Record
    segments: list[Segment]
    mentions: list[list[Mention]] = field(default_factory=list)


def build_document(segmenter: Segmenter, record: Record, terms: tuple[str, ...] | None = None) -> Document:
    """Split a record and locate its aspects.

    Args:
        segmenter: The model's segmenter.
        record: The record.
        terms: If given, a record without aspects gets those of these terms that it mentions.

    Returns:
        The document. Its record has no aspects only if they are to be extracted.
    """
    segments = segmenter.split(record)
    if record.aspects is None and terms is None:
        return Document(record, segments)
    locator = _MentionLocator(segmenter, record.text, segments)
    if record.aspects is None:
        mentioned_terms = locator.term_index.select_mentioned(terms or ())
        record = replace(record, aspects=tuple(Aspect(term, term=term) for term in mentioned_terms))
    mentions = [locator.locate_aspect(aspect) for aspect in record.aspects or ()]
    return Document(record, [*segments, *locator.spanning_segments.values()], mentions)


def find_overlapping_words(words: Sequence[Span], start: int, end: int) -> Span:
    """Return the index range of the `words` that overlap the characters from `start` to `end`."""
    return bisect_right(words, start, key=lambda word: word[1]), bisect_left(words, end, key=lambda word: word[0])


class _MentionLocator:
    """Locates one text's given aspects. No aspect changes the segment in which another is classified."""

    def __init__(self, segmenter: Segmenter, text: str, segments: list[Segment]) -> None:
        self._segmenter, self._text, self._segments = segmenter, text, segments
        self._words = [word for segment in segments for word in segment.words[slice(*segment.core)]]
        self._core_starts = [0, *accumulate(segment.core[1] - segment.core[0] for segment in segments)]
        self._mentions_by_term: dict[str, list[Mention]] = {}
        self.spanning_segments: dict[Span, Segment] = {}
        for segment in segments:
            segment.mentions = {}

    @cached_property
    def term_index(self) -> TermIndex:
        return TermIndex(self._text, self._words, self._segmenter.settings.plurals)

    def locate_aspect(self, aspect: Aspect) -> list[Mention]:
        if aspect.start is not None and aspect.end is not None:
            start, end = find_overlapping_words(self._words, aspect.start, aspect.end)
            return [self._add_mention(start, end)] if start < end else []
        term = aspect.aspect
        if term not in self._mentions_by_term:
            # An implicit entry without a phrase refers to every sentence.
            ranges = self.term_index.find(term) if term else pairwise(self._core_starts)
            self._mentions_by_term[term] = [self._add_mention(*word_range) for word_range in ranges]
        return self._mentions_by_term[term]

    def _add_mention(self, start: int, end: int) -> Mention:
        index = bisect_right(self._core_starts, start) - 1
        segment = self._segments[index]
        offset = self._core_starts[index] - segment.core[0]
        if end - offset > len(segment.words):
            segment, offset = self._get_spanning_segment(start, end)
        word_range = (start - offset, min(end - offset, len(segment.words)))
        segment.mentions = segment.mentions or {}
        segment.mentions[word_range] = None
        return Mention(segment, word_range)

    def _get_spanning_segment(self, start: int, end: int) -> tuple[Segment, int]:
        """Return a separate segment for a mention that crosses a sentence or window boundary, and its word offset."""
        max_words = MAX_TREE_TOKENS // MAX_TOKENS_PER_WORD
        first = max(self._core_starts[bisect_right(self._core_starts, start) - 1], start - max_words // 3)
        last = min(self._core_starts[bisect_left(self._core_starts, end)], first + max_words)
        if (first, last) not in self.spanning_segments:
            self.spanning_segments[first, last] = self._segmenter.build_segment(self._text, self._words[first:last])
            self.spanning_segments[first, last].core = (0, 0)
        return self.spanning_segments[first, last], first
