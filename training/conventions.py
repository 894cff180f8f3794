"""Converts corpora that label opinion targets to the model's conventions for named and implicit aspects."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Set
from dataclasses import replace

import regex

from lagcn.preprocess.features import APPROXIMATE_SPAN
from lagcn.records_lagcn import Aspect, Opinion, Record
from lagcn.sentences_lagcn import find_sentences
from lagcn.text_lagcn import Span

_DETERMINERS = regex.compile(r"(?:(?:the|an?|this|these|that|those|my|our|their|its|all)\s+)+(?=\S)", regex.IGNORECASE)
_MAX_PHRASE_WORDS = 12
_MAX_GAP_WORDS = 2


def convert_opinion_targets(record: Record, generic_targets: Set[str]) -> Record:
    """Convert a record whose aspects are opinion targets.

    Determiners are removed from targets. A generic target gives way to its opinion phrase as an implicit entry, and so
    does an opinion in another sentence than its target. An opinion with no span gets the whole text, if that is short.

    Args:
        record: A record whose aspects have offsets, apart from implicit ones.
        generic_targets: Lower-case words that name no aspect, such as "it", "product" and "works".

    Returns:
        The record, with its implicit spans marked as approximate.
    """
    sentence_ends = [end for _, end in find_sentences(record.text)]
    aspects = [
        converted
        for aspect in record.aspects or ()
        for converted in _convert_aspect(aspect, record.text, sentence_ends, generic_targets)
    ]
    if len(aspects) == 1 and aspects[0].start is None and len(record.text.split()) <= _MAX_PHRASE_WORDS:
        aspects = [_build_implicit_entry(aspects[0], record.text, (0, len(record.text.rstrip(".!? ")) or 1))]
    located = tuple(aspect for aspect in aspects if aspect.start is not None)
    return replace(record, aspects=located, implicit_complete=record.implicit_complete and len(located) == len(aspects))


def _convert_aspect(aspect: Aspect, text: str, sentence_ends: list[int], generic_targets: Set[str]) -> Iterator[Aspect]:
    if aspect.start is None or aspect.end is None:
        yield aspect
        return
    if aspect.implicit:
        yield _build_implicit_entry(aspect, text, (aspect.start, aspect.end))
        return
    determiners = _DETERMINERS.match(aspect.aspect)
    start, end = aspect.start + (determiners.end() if determiners else 0), aspect.end
    sentence_index = bisect_right(sentence_ends, start)
    opinions = [o for o in aspect.opinions or () if bisect_right(sentence_ends, o.start) == sentence_index]
    yield from (
        _build_implicit_entry(aspect, text, (o.start, o.end)) for o in aspect.opinions or () if o not in opinions
    )
    if aspect.opinions and not opinions:
        return
    if text[start:end].lower() not in generic_targets:
        yield replace(aspect, aspect=text[start:end], start=start, opinions=tuple(opinions))
    elif opinions:
        yield _build_implicit_entry(aspect, text, _find_phrase(text, (start, end), opinions))
    else:
        yield replace(aspect, aspect="", start=None, end=None, implicit=True)


def _find_phrase(text: str, target: Span, opinions: list[Opinion]) -> Span:
    """Return one span for a generic target's opinions. It includes the target if that follows, as in "love it"."""
    start, end = min(opinion.start for opinion in opinions), max(opinion.end for opinion in opinions)
    if len(text[start:end].split()) > _MAX_PHRASE_WORDS:
        nearest = min(opinions, key=lambda opinion: abs(opinion.start - target[0]))
        start, end = nearest.start, nearest.end
    is_adjacent = end <= target[0] and len(text[end : target[0]].split()) <= _MAX_GAP_WORDS
    return start, target[1] if is_adjacent else end


def _build_implicit_entry(aspect: Aspect, text: str, span: Span) -> Aspect:
    return Aspect(
        text[slice(*span)], *span, aspect.label, implicit=True, topic=aspect.topic, fields={APPROXIMATE_SPAN: True}
    )
