"""An aspect's opinion words as phrases that can be counted and listed outside their sentence."""

from __future__ import annotations

from functools import lru_cache

import regex

from lagcn.records_lagcn import Aspect
from lagcn.text_lagcn import Span, fold_text, replace_surrogates

# Negations, intensifiers and auxiliaries of English and Portuguese, folded. Models mark them as spans of their own.
_FUNCTION_WORDS = regex.compile(
    r"(?:\W|\b(?:not?|never|\w+n't|very|really|so|too|quite|pretty|super|more|most|much|bit|little|definitely"
    r"|certainly|also|all|just|even|a|an|the|is|are|was|were|be|been|has|have|had|do|did"
    r"|nao|nem|nunca|nada|muito|bem|mais|menos|tao|pouco|meio|bastante|o|um|uma|e|era|foi|esta|estava|tem)\b)*+"
)
_SHORT_GAP = regex.compile(r"(?: [\w'’]+){0,2} ")
_LEADING_INTENSIFIERS = regex.compile(
    r"^(?:(?:very|really|extremely|quite|super|incredibly|absolutely|a (?:little )?bit|muito|bastante|extremamente) )+"
)
_MAX_PHRASE_LENGTH = 200


def list_opinion_phrases(text: str, aspect: Aspect) -> list[str]:
    """List an aspect's opinions. A bare "not" or "very" joins the opinion just after it, or else is omitted.

    Args:
        text: The record's text.
        aspect: One of its aspects.

    Returns:
        Substrings of `text`, such as "not that good", in order.
    """
    spans: list[Span] = []
    is_incomplete = False
    for opinion in sorted(aspect.opinions or (), key=lambda opinion: opinion.start):
        start = opinion.start
        if is_incomplete:
            previous_start, previous_end = spans.pop()
            start = previous_start if _SHORT_GAP.fullmatch(text, previous_end, start) else start
        spans.append((start, opinion.end))
        is_incomplete = _FUNCTION_WORDS.fullmatch(fold_text(opinion.text)) is not None
    return [text[start:end] for start, end in (spans[:-1] if is_incomplete else spans)]


def normalize_spelling(words: str) -> str:
    """Return the words in lower case, with single spaces."""
    return " ".join(replace_surrogates(words[:_MAX_PHRASE_LENGTH]).lower().replace("’", "'").split())


@lru_cache(maxsize=1024)
def normalize_phrase(phrase: str) -> str:
    """Return the normalised spelling without leading intensifiers, so that "very small" counts as "small"."""
    spelling = normalize_spelling(phrase)
    return _LEADING_INTENSIFIERS.sub("", spelling).rstrip(" .,;!") or spelling
