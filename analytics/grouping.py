"""Which spellings of an aspect count as one: case, accents, hyphens, number, and the user's own groups."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice, product

from lagcn.errors_lagcn import InputError
from lagcn.terms_lagcn import ALL_PLURALS, ENGLISH_PLURALS, PORTUGUESE_PLURALS, PluralEndings, get_word_forms
from lagcn.text_lagcn import fold_text

_PLURALS_BY_LANGUAGE: dict[str | None, PluralEndings] = {"en": ENGLISH_PLURALS, "pt": PORTUGUESE_PLURALS}
_MAX_FORM_COUNT = 64  # forms multiply with each plural word of a phrase
_GENERAL_WORDS = frozenset(
    "overall general recommendation recommendations recommend experience satisfaction verdict "
    "geral recomendacao recomendacoes experiencia satisfacao".split()
)
_GENERAL_MODIFIERS = frozenset(
    "and e would impression opinion sentiment feedback comments loyalty return impressao opiniao avaliacao em".split()
)


def normalize_term(term: str) -> str:
    """Return the term without case or accents, with one space for each run of spaces and hyphens."""
    return " ".join(re.sub("[-‐‑–]", " ", fold_text(term)).split()) or term.strip()


@lru_cache(maxsize=1024)
def list_term_keys(normalized_term: str, language: str | None = None) -> tuple[str, ...]:
    """List the keys under which a term may be counted. Keys have no spaces, so "wi fi" and "wifi" share one.

    Args:
        normalized_term: The result of `normalize_term`.
        language: Whose plural endings apply. Any other than "en" or "pt" gets those of both.

    Returns:
        The term's own key, then that of each singular that it may be the plural of.
    """
    plurals = _PLURALS_BY_LANGUAGE.get(language, ALL_PLURALS)
    word_forms = [
        sorted(get_word_forms(word, plurals), key=lambda form: (form != word, -len(form), form))
        for word in normalized_term.split(" ")
    ]
    return tuple(map("".join, islice(product(*word_forms), _MAX_FORM_COUNT)))


def is_general_verdict(name: str) -> bool:
    """Return whether a topic's name, such as "overall" or "recomendação", stands for the review as a whole."""
    words = set(re.findall(r"\w+", fold_text(name)))
    return bool(words & _GENERAL_WORDS) and words <= _GENERAL_WORDS | _GENERAL_MODIFIERS


class AspectGroups:
    """The user's own groups of aspects. A group also includes its own name.

    Args:
        lines: Lines such as `staff: waiter, server, hostess`. Those that begin with "#" are ignored.
        origin: The file's name, for error messages.
    """

    def __init__(self, lines: Iterable[str] = (), origin: str = "groups") -> None:
        name_by_key: dict[str, str] = {}
        name_by_singular: dict[str, str] = {}
        for line in lines:
            if line.startswith("#"):
                continue
            name, colon, members = (part.strip() for part in line.partition(":"))
            if not (name and colon):
                raise InputError(f"{origin}: expected a line like 'staff: waiter, server', not {line[:80]!r}")
            for member in filter(None, map(str.strip, [name, *re.split("[,;]", members)])):
                key, *singular_keys = list_term_keys(normalize_term(member))
                if (other_name := name_by_key.setdefault(key, name)) != name:
                    raise InputError(f"{origin}: {member!r} is in two groups, {other_name!r} and {name!r}")
                name_by_singular.update(dict.fromkeys(singular_keys, name))
        self.names = list(dict.fromkeys(name_by_key.values()))
        self._name_by_key = name_by_singular | name_by_key

    def find_group(self, keys: Iterable[str]) -> str | None:
        """Return the name of the group that has the first matching one of a term's keys, or None."""
        return next((self._name_by_key[key] for key in keys if key in self._name_by_key), None)
