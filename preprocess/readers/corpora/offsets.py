"""Character offsets for the corpora that give token indices or only the words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lagcn.errors_lagcn import InputError
from lagcn.text_lagcn import Span


def find_token_spans(text: str) -> list[Span]:
    """Return the offsets of the space-separated tokens of `text`."""
    return [match.span() for match in re.finditer(r"[^ ]+", text)]


def convert_token_range(token_spans: Sequence[Span], first_index: int, last_index: int) -> Span | None:
    """Convert an inclusive range of token indices to character offsets.

    Args:
        token_spans: The offsets of each token.
        first_index: The index of the first token, or -1 for an implicit aspect or opinion.
        last_index: The index of the last token.

    Returns:
        The offsets, or None if `first_index` is -1.
    """
    if first_index == -1:
        return None
    if not 0 <= first_index <= last_index < len(token_spans):
        raise InputError(f"tokens {first_index} to {last_index} are not in a sentence of {len(token_spans)} tokens")
    return token_spans[first_index][0], token_spans[last_index][1]


def find_phrase_spans(text: str, phrase: str) -> list[Span]:
    """Find a phrase, ignoring case and the spaces that a tokeniser inserted.

    Args:
        text: The tokenised text.
        phrase: The words to find, such as "couldn't sleep" for "could n't sleep".

    Returns:
        The whole-word occurrences or, if there are none, all occurrences.
    """
    if not phrase.strip():
        raise InputError("an aspect or an opinion is empty")
    pattern = r"\s*".join(map(re.escape, "".join(phrase.split())))
    for candidate in (rf"(?<!\w){pattern}(?!\w)", pattern):
        if spans := [match.span() for match in re.finditer(candidate, text, re.IGNORECASE)]:
            return spans
    raise InputError(f"{phrase!r} is not in the text")
