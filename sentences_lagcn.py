"""Sentence boundaries. A checkpoint's `text_version` selects the rules that it was trained with."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import regex

from .text_lagcn import Span

TEXT_VERSION = 2

# Version 1. A terminator ends a sentence before a space, or between a word and a capitalised one ("service.Great").
# A line break ends one unless the next line begins in lower case.
_BOUNDARY_V1 = regex.compile(
    r"""(?P<stop>[.!?…]{1,20}+)(?:["'”’)\]]{0,3}+(?=\s)|(?<=[\p{Ll}\p{M}\d)]{2}[.!?…]{1,20})(?=\p{Lu}[\p{L}' ]))"""
    r"""|\n(?![ \t]{0,8}\p{Ll})"""
)
_ABBREVIATION_V1 = regex.compile(r"(?<=(?:^|[\s.(])(?:\p{Lu}|[DMS][rst][as]?|Av|vs)|\.\p{L})\.")
_LOWER_CASE_START = regex.compile(r"\s{0,8}\p{Ll}")

# Version 2. Terminators ignore case, a domain name stays whole, and an ellipsis does not end a sentence.
_BOUNDARY = regex.compile(
    r"""(?P<stop>[.!?…]{1,20}+)(?:["'”’)\]\u034f]{0,24}+(?=\s)"""
    r"""|(?<=[\p{L}\p{M}\d)]{2}[.!?…]{1,20})(?<!www\.)(?!(?:com?|org|net|br|pt|io|uk)\b)(?=\p{L}[\p{L}' ]))"""
    r"""|\n""",
    regex.IGNORECASE,
)
# Initials ("J.", "p.m."), titles ("Dr.", "Sra.", "Mrs.", "Av.", "St.") and the numbers of a list.
_ABBREVIATION = regex.compile(
    r"(?<=(?:^|[\s.(])(?:[a-hj-z]|dra?|mrs?|ms|sra?|st|av|vs)|\.\p{L}|(?:^|\n)\s{0,8}\d{1,2})\.", regex.IGNORECASE
)
_LIST_MARKER = r"[ \t]{0,16}(?:[-–—*•·+>✓✔]|\d{1,2}[.)]\s)"
_BLOCK_START = regex.compile(rf"{_LIST_MARKER}|[^\S\n]{{0,400}}\n")
_LIST_ITEM = regex.compile(rf"{_LIST_MARKER}|\s*$|.*:\s*$")
# English and Portuguese words that rarely end a sentence, or begin one in lower case.
_FUNCTION_WORD = (
    r"(?:the|an?|my|our|your|their|its|and|or|but|of|to|for|with|from|at|than|is|are|was|were|has|have|had|not|never"
    r"|no|very|really|so|like|liked?|loved?|hated?|\p{L}{1,8}n['’]t|os?|as|uma?|meu|minha|e|ou|mas|de|d[oa]s?|em|na"
    r"|com|sem|para|por|que|é|era|foi|está|estava|não|muito|gostei)"
)
_UNFINISHED_LINE = regex.compile(rf"(?r)(?:\b{_FUNCTION_WORD}|[,(])\s*$", regex.IGNORECASE)
_FUNCTION_WORD_START = regex.compile(rf"\s{{0,8}}{_FUNCTION_WORD}\b")
_TITLE_CASE_START = regex.compile(r"\s{0,8}\p{Lu}\p{Ll}")
_MIN_WRAPPED_LINE_WORDS = 3
_MAX_LINE_CHARACTERS = 400


def find_sentences(text: str, version: int = TEXT_VERSION) -> Iterator[Span]:
    """Split a text into sentences.

    Args:
        text: The text. For version 2, HTML should be masked by `mask_markup` first.
        version: The version of the rules.

    Returns:
        Offsets that together cover the text. Each sentence includes the white space before it.
    """
    return split_at(text, _find_boundaries_v1(text) if version == 1 else _find_boundaries(text))


def split_at(text: str, boundaries: Iterable[int]) -> Iterator[Span]:
    """Return the non-empty spans of `text` between ascending `boundaries`."""
    start = 0
    for end in (*boundaries, len(text)):
        if start < end:
            yield start, end
        start = end


def _find_boundaries_v1(text: str) -> Iterator[int]:
    for match in _BOUNDARY_V1.finditer(text):
        stop = match["stop"] or ""
        is_abbreviation = stop == "." and _ABBREVIATION_V1.match(text, match.start())
        if not (is_abbreviation or (stop.startswith(("..", "…")) and _LOWER_CASE_START.match(text, match.end()))):
            yield match.end()


def _find_boundaries(text: str) -> Iterator[int]:
    line_start = 0
    for match in _BOUNDARY.finditer(text):
        if stop := match["stop"]:
            continues = stop.startswith(("..", "…")) or (stop == "." and bool(_ABBREVIATION.match(text, match.start())))
        else:
            line = text[max(line_start, match.start() - _MAX_LINE_CHARACTERS) : match.start()]
            continues, line_start = _is_wrapped_line(line, text, match.end()), match.end()
        if not continues:
            yield match.end()


def _is_wrapped_line(line: str, text: str, next_start: int) -> bool:
    """Return whether the sentence of `line` continues at `text[next_start:]`."""
    if _BLOCK_START.match(text, next_start):
        return False
    if _UNFINISHED_LINE.search(line):
        return True
    if _LIST_ITEM.match(line) or _TITLE_CASE_START.match(text, next_start):
        return False
    return len(line.split()) >= _MIN_WRAPPED_LINE_WORDS or bool(_FUNCTION_WORD_START.match(text, next_start))
