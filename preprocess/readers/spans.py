"""Offsets for the formats that give tokens, terms or inexact offsets."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from lagcn.errors_lagcn import InputError
from lagcn.records_lagcn import Aspect
from lagcn.text_lagcn import Span


def parse_integer(value: object, description: str) -> int:
    """Parse an integer, also as a spreadsheet writes one ("7.0")."""
    if match := re.fullmatch(r"\s*(-?[0-9]{1,18})(?:[.,]0+)?\s*", str(value)):
        return int(match[1])
    raise InputError(f"{description} must be an integer, not {value!r}")


def join_tokens(tokens: Sequence[str]) -> tuple[str, tuple[Span, ...]]:
    """Return the tokens with a space between them, and the offsets of each."""
    spans, start = [], 0
    for token in tokens:
        spans.append((start, start + len(token)))
        start += len(token) + 1
    return " ".join(tokens), tuple(spans)


def get_token_span(text: str, words: Sequence[Span], first: int, last: int) -> tuple[str, int, int]:
    """Return the text and offsets of tokens `first` to `last`, both included."""
    if not 0 <= first <= last < len(words):
        raise InputError(f"tokens {first} to {last} are not in a sentence of {len(words)} tokens")
    start, end = words[first][0], words[last][1]
    return text[start:end], start, end


def find_nearest_span(text: str, term: str, start: int) -> tuple[str, int, int]:
    """Return the text and offsets of the occurrence of `term` at `start`, or else of the single nearest one."""
    if not term.strip():
        raise InputError("an aspect or an opinion is empty")
    if start >= 0 and text.startswith(term, start):
        return term, start, start + len(term)
    # Terms were often copied before the text was tokenised: "couldn't" for "could n't".
    pattern = r"\s*".join(map(re.escape, "".join(term.split())))
    matches = sorted(re.finditer(pattern, text, re.IGNORECASE), key=lambda match: abs(match.start() - start))
    if not matches:
        raise InputError(f"{term!r} is not in the text")
    if len(matches) > 1 and abs(matches[0].start() - start) == abs(matches[1].start() - start):
        raise InputError(f"{term!r} is not at offset {start}, and two of its occurrences are equally near")
    return matches[0][0], *matches[0].span()


def find_whole_words(text: str, term: str) -> list[Span]:
    """Return the offsets of each occurrence of `term`, in any case and spacing, that does not split a word."""
    start_boundary, end_boundary = (r"\b" if re.match(r"\w", edge) else "" for edge in (term[:1], term[-1:]))
    pattern = start_boundary + r"\s+".join(map(re.escape, term.split())) + end_boundary
    return [match.span() for match in re.finditer(pattern, text, re.IGNORECASE) if match[0]]


def locate_first_mention(aspect: Aspect, text: str) -> Aspect:
    """Return a bare term with the offsets of its first whole-word occurrence, if it has one."""
    for start, end in find_whole_words(text, aspect.aspect):
        return replace(aspect, aspect=text[start:end], start=start, end=end)
    return aspect
