"""Whole-word term search that ignores case, accents, hyphens and number."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from .text_lagcn import Span, find_words, fold_text, normalize_text

# (plural ending, singular ending), without accents. A recipe can give a model its language's own list.
PluralEndings = tuple[tuple[str, str], ...]
ENGLISH_PLURALS: PluralEndings = (
    ("s", ""), ("'s", ""), ("ies", "y"), ("ses", "s"), ("xes", "x"), ("hes", "h"), ("oes", "o"), ("ves", "f"),
)  # fmt: skip
PORTUGUESE_PLURALS: PluralEndings = (
    ("s", ""), ("res", "r"), ("zes", "z"), ("ses", "s"), ("oes", "ao"), ("aes", "ao"), ("ns", "m"),
    ("ais", "al"), ("eis", "el"), ("ois", "ol"),
)  # fmt: skip
ALL_PLURALS = ENGLISH_PLURALS + PORTUGUESE_PLURALS


@lru_cache(maxsize=50_000)
def get_word_forms(word: str, plurals: PluralEndings) -> frozenset[str]:
    """Return the folded word and each singular that it may be the plural of."""
    word = fold_text(word)
    singulars = (word.removesuffix(plural) + singular for plural, singular in plurals if word.endswith(plural))
    return frozenset({word, *(singular for singular in singulars if len(singular) > 2)})


@lru_cache(maxsize=50_000)
def _get_term_forms(term: str, plurals: PluralEndings) -> tuple[frozenset[str], ...]:
    return tuple(get_word_forms(term[start:end], plurals) for start, end in find_words(term) if term[start:end] != "-")


@lru_cache(maxsize=8)
def _index_term_list(terms: tuple[str, ...], plurals: PluralEndings) -> dict[tuple[str, str], list[int]]:
    """Map the forms of each term's first two words to the term's indices, so that a search is linear in the text."""
    term_indices = defaultdict(list)
    for index, term in enumerate(terms):
        first_forms, second_forms, *_ = (*_get_term_forms(term.strip('"'), plurals), ("",), ("",))
        for first in first_forms:
            for second in second_forms:
                term_indices[first, second].append(index)
    return dict(term_indices)


def find_term(text: str, term: str, plurals: PluralEndings = ALL_PLURALS) -> list[Span]:
    """Search a text for a term.

    Args:
        text: The text.
        term: A word or a phrase.
        plurals: The plural endings to ignore.

    Returns:
        The character offsets of each whole-word mention, in order.
    """
    words = find_words(text)
    return [(words[start][0], words[end - 1][1]) for start, end in TermIndex(text, words, plurals).find(term)]


class TermIndex:
    """An index of one text's words, for many searches."""

    def __init__(self, text: str, words: Sequence[Span], plurals: PluralEndings) -> None:
        self._text, self._words, self._plurals = text, words, plurals
        self._word_indices = [index for index, (start, end) in enumerate(words) if text[start:end] != "-"]
        self._forms = [get_word_forms(text[slice(*words[index])], plurals) for index in self._word_indices]
        self._positions: dict[str, set[int]] = defaultdict(set)
        for position, forms in enumerate(self._forms):
            for form in forms:
                self._positions[form].add(position)

    def find(self, term: str) -> list[Span]:
        """Return each mention of `term`, in order, as a range of word indices."""
        parts = _get_term_forms(term, self._plurals)
        if not parts:
            return []
        # Starting from the term's rarest word keeps thousands of searches in one long text cheap.
        rarest = min(range(len(parts)), key=lambda i: sum(len(self._positions.get(form, ())) for form in parts[i]))
        starts = sorted({position - rarest for form in parts[rarest] for position in self._positions.get(form, ())})
        return [
            (self._word_indices[start], self._word_indices[start + len(parts) - 1] + 1)
            for start in starts
            if 0 <= start <= len(self._forms) - len(parts)
            and all(part & self._forms[start + i] for i, part in enumerate(parts))
        ]

    def select_mentioned(self, terms: tuple[str, ...]) -> list[str]:
        """Select the terms that the text mentions.

        Args:
            terms: A term list. A term in double quotes must also occur literally, in any case.

        Returns:
            The terms without quotes, by first mention. Of several with one first mention, the one spelt like it.
        """
        term_indices = _index_term_list(terms, self._plurals)
        candidates = {
            index
            for forms, next_forms in zip(self._forms, [*self._forms[1:], frozenset()], strict=False)
            for first in forms
            for second in ("", *next_forms)
            for index in term_indices.get((first, second), ())
        }
        term_by_mention: dict[Span, str] = {}
        lowered_text = normalize_text(self._text).lower()
        for index in sorted(candidates):
            term = terms[index].strip('"')
            if term != terms[index] and normalize_text(term).lower() not in lowered_text:
                continue
            for start, end in self.find(term)[:1]:
                spelling = fold_text(self._text[self._words[start][0] : self._words[end - 1][1]])
                previous = term_by_mention.get((start, end))
                if previous is None or fold_text(previous) != spelling == fold_text(term):
                    term_by_mention[start, end] = term
        return [term for _, term in sorted(term_by_mention.items())]
