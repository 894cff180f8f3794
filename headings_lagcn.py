"""Polar headings, such as "Pros:" and "Cons:", and the list items that take their polarity."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from .decoding_lagcn import TAGS
from .tasks_lagcn import NEGATIVE, POSITIVE
from .text_lagcn import compute_text_key

_POSITIVE_HEADINGS = (
    r"pros?|positives?|likes|liked|advantages|strengths|plus(?:ses|es)|the good|good points|what (?:i|we) liked?"
    r"|prós|(?:pontos? )?positivos?|pontos? fortes?|vantagens|o que gostei"
)
_NEGATIVE_HEADINGS = (
    r"cons?|negatives?|dislikes|disliked|disadvantages|weaknesses|minuses|downsides|the bad|bad points"
    r"|what (?:i|we) (?:disliked?|did(?: not|n['’]t) like)"
    r"|contras?|(?:pontos? )?negativos?|pontos? fracos?|desvantagens|o que n[aã]o gostei"
)
# A heading precedes a colon, or is a plural alone on its line or before a dash. Any other "Word:" ends a section.
_HEADING = regex.compile(
    rf"(?:(?<=(?:^|[\n.!?;])[\s*#]{{0,8}})|\b(?=(?:pr[oó]s|cons|contras)\s?:))"
    rf"(?:(?P<{POSITIVE}>{_POSITIVE_HEADINGS})|(?P<{NEGATIVE}>{_NEGATIVE_HEADINGS}))"
    r"(?:[ *]{0,3}:|(?<=s)[ *]{0,3}(?:[-–—]\s|(?=\r?\n)))"
    r"|(?<=\n[ *#]{0,8})(?=\p{L}{1,20}(?: \p{L}{1,20})?:)",
    regex.IGNORECASE,
)
_PARAGRAPH_END = regex.compile(r"(?<=\S)[^\S\n]{0,8}\n[^\S\n]{0,8}\n(?!\s{0,8}[-–—*•·+\d])")
_EMPTY_ANSWER = regex.compile(
    r"(?:absolutely|honestly|really)?(?:no|none|nothing|na|nil|nada|nenhuma?|naoha|naotem|naotenho|sem)"
    r"(?:negatives?|positives?|cons|complaints?|comments?|tocomplainabout|toreport|tomention|atall|really|sofar|yet"
    r"|much|areclamar|adeclarar|ateagora|reclamacoes)?"
)
_VERB_TAGS = frozenset(map(TAGS.index, ("VERB", "AUX")))
_MODIFIER_TAGS = frozenset(map(TAGS.index, ("ADJ", "ADV", "INTJ", "SYM")))


class Section(NamedTuple):
    """The text from `body_start` to `end` is under the heading that begins at `heading_start`."""

    heading_start: int
    body_start: int
    end: int
    label: str


def find_sections(text: str) -> Iterator[Section]:
    """Return the sections under polar headings. Each ends at the next heading or with its paragraph."""
    headings = list(_HEADING.finditer(text))
    for heading, limit in zip(headings, [*(match.start() for match in headings[1:]), len(text)], strict=False):
        if heading.lastgroup:
            paragraph_end = _PARAGRAPH_END.search(text, min(heading.end() + 1, limit), limit)
            end = paragraph_end.start() if paragraph_end else limit
            yield Section(heading.start(), heading.end(), end, heading.lastgroup)


def is_empty_answer(text: str) -> bool:
    """Return whether a text under a heading says only that there is nothing to list, as "None" does."""
    return bool(_EMPTY_ANSWER.fullmatch(compute_text_key(text)))


def takes_heading_label(tag_ids: Sequence[int], *, is_neutral: bool) -> bool:
    """Decide whether an aspect under a polar heading takes the heading's label.

    Args:
        tag_ids: The tags of the words of the aspect's sentence, without punctuation.
        is_neutral: Whether the model's own label is neutral.

    Returns:
        True for bare nouns, and for a verbless phrase that is neutral. A lone word is never counted as a verb.
    """
    has_verb = len(tag_ids) > 1 and not _VERB_TAGS.isdisjoint(tag_ids)
    return not has_verb and (is_neutral or _MODIFIER_TAGS.isdisjoint(tag_ids))
