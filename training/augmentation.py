"""New training sentences from labelled ones: joined, with an aspect swapped, casually typed, or with emoji."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from lagcn.records_lagcn import Aspect, Opinion, Record
from lagcn.tasks_lagcn import NEGATIVE, POSITIVE
from lagcn.text_lagcn import fold_text

_MAX_JOINED_CHARACTERS = 90  # two such sentences make one of ordinary length
_EMOJI_PROBABILITY = 0.05
_EMOJI = {
    POSITIVE: "👍👍👍😍😍😊😀😃😁🥰🤩😋🤤👌👏🙌💯🔥❤💕💖💙💚🌟⭐✅🎉🥳😎🙂☺🏆💪🤗😻🔝✨",
    NEGATIVE: "👎👎👎🤮🤮🤢😡😠🤬😞😔😢😭😩😫😤😒🙄🤦💩🗑❌🚫💔☹🙁😕😖😣🥱😴😬🥴😑😱🐌🤡",
}


def generate_augmented_records(
    records: Sequence[Record], ratio: float, join_words: Sequence[str], seed: int
) -> Iterator[Record]:
    """Generate new records.

    Args:
        records: Labelled records. Only those whose aspects all have offsets are used.
        ratio: The number of new records per usable record.
        join_words: The words that may join two sentences.
        seed: The random seed.

    Returns:
        The new records.
    """
    rng = random.Random(seed)
    usable = (
        [r for r in records if r.aspects and r.tree is None and all(a.start is not None for a in r.aspects)]
        if ratio
        else []
    )
    short = [record for record in usable if len(record.text) <= _MAX_JOINED_CHARACTERS]
    terms = [aspect.aspect for record in usable for aspect in record.aspects or () if not aspect.implicit]
    polar_terms = terms if any(a.label in _EMOJI for record in usable for a in record.aspects or ()) else []
    for _ in range(round(ratio * len(usable))):
        draw, record = rng.random(), rng.choice(usable)
        if draw < _EMOJI_PROBABILITY and polar_terms:
            record = build_emoji_record(polar_terms, rng)
        elif draw < 0.55 and short and join_words:
            record = _join_random_records(short, join_words, rng)
        elif draw < 0.8 and (named := [aspect for aspect in record.aspects or () if not aspect.implicit]):
            record = swap_aspect(record, rng.choice(named), rng.choice(terms))
        yield make_casual(record) if draw >= 0.8 or rng.random() < 0.15 else record


def _join_random_records(records: Sequence[Record], join_words: Sequence[str], rng: random.Random) -> Record:
    record = rng.choice(records)
    for _ in range(rng.choice((1, 1, 2))):
        candidates = rng.sample(records, min(8, len(records)))
        other = next(
            (other for other in candidates if _get_labels(other).isdisjoint(_get_labels(record))), candidates[0]
        )
        record = join_records(record, other, rng.choice(("", ",")) + f" {rng.choice(join_words)} ".replace(" , ", " "))
    return record


def join_records(first: Record, second: Record, separator: str) -> Record:
    """Return one sentence made of two, so that an aspect must ignore the other half's sentiment."""
    ends = [aspect.end or 0 for aspect in first.aspects or ()]
    ends += [opinion.end for aspect in first.aspects or () for opinion in aspect.opinions or ()]
    prefix = first.text[: max([len(first.text.rstrip(".!? ")), *ends])] + separator
    if second.text[1:2].islower():
        second = _replace_span(second, 0, 1, second.text[0].lower())
    second = _replace_span(second, 0, 0, prefix)
    return Record(
        second.text,
        (*(first.aspects or ()), *(second.aspects or ())),
        complete=first.complete and second.complete,
        implicit_complete=first.implicit_complete and second.implicit_complete,
    )


def swap_aspect(record: Record, aspect: Aspect, term: str) -> Record:
    """Return the record with `term` in place of `aspect`, so that the label is learnt from the context."""
    assert aspect.start is not None and aspect.end is not None
    # The new term's topic is unknown.
    aspects = tuple(replace(a, fields=None) if a is aspect else a for a in record.aspects or ())
    return _replace_span(replace(record, aspects=aspects), aspect.start, aspect.end, term)


def make_casual(record: Record) -> Record:
    """Return the record in lower case, without accents, commas or sentence terminators."""
    text = "".join(folded if len(folded := fold_text(character)) == 1 else character for character in record.text)
    return _move_labels(record, regex.sub(r"[,.!;](?=\s|$)", " ", text), len(text), len(text))


def build_emoji_record(terms: Sequence[str], rng: random.Random) -> Record:
    """Return a record of one to three of `terms`, each followed by an emoji that gives its label."""
    text, aspects = "", []
    for _ in range(rng.choice((1, 1, 2, 2, 3))):
        term, label = rng.choice(terms), rng.choice(list(_EMOJI))
        text += rng.choice(("", "", "the "))
        start, emoji = len(text), rng.choice(_EMOJI[label]) * rng.choice((1, 1, 1, 2))
        text += term + rng.choice((" ", " ", " ", "", ": ", " was "))
        opinion = Opinion(emoji, len(text), len(text) + len(emoji))
        aspects.append(Aspect(term, start, start + len(term), label, opinions=(opinion,)))
        text += emoji + rng.choice((" ", " ", ", "))
    return Record(text.rstrip(", "), tuple(aspects), complete=True)


def _replace_span(record: Record, start: int, end: int, replacement: str) -> Record:
    return _move_labels(record, record.text[:start] + replacement + record.text[end:], start, end)


def _move_labels(record: Record, text: str, edit_start: int, edit_end: int) -> Record:
    """Return the record's labels on `text`, whose length differs from the old text's only within the edit."""
    growth = len(text) - len(record.text)

    def move_span(start: int, end: int) -> tuple[str, int, int]:
        start = start + growth if start >= edit_end else min(start, edit_start)
        end = max(end, edit_end) + growth if end > edit_start else end
        return text[start:end], start, end

    aspects = []
    for aspect in record.aspects or ():
        opinions = aspect.opinions and tuple(Opinion(*move_span(o.start, o.end)) for o in aspect.opinions)
        term, start, end = move_span(aspect.start or 0, aspect.end or 0)
        aspects.append(replace(aspect, aspect=term, start=start, end=end, opinions=opinions))
    return replace(record, text=text, aspects=tuple(aspect for aspect in aspects if aspect.aspect.strip()))


def _get_labels(record: Record) -> set[str | None]:
    return {aspect.label for aspect in record.aspects or ()}
