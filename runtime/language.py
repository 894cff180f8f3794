"""Detects the language of a text, and of the sentences in it that are in another.

The thresholds were chosen on the development half of `benchmarks.language`.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import regex

from lagcn.runtime.resolution import BUNDLED_MODELS
from lagcn.sentences_lagcn import find_sentences
from lagcn.text_lagcn import PADDING_MARK, fold_text, mask_markup

# A margin is a difference of log-likelihoods, divided by the square root of the character count.
_MIN_REFUSAL_MARGIN = 1.5  # of a third language over both bundled ones, in a whole text
_MIN_SENTENCE_REFUSAL_MARGIN = 5.0  # likewise, in one sentence of a text in a bundled language
_MIN_SWITCH_MARGIN = 2.0  # of a bundled language over the text's own, in one sentence
_MIN_REFUSED_WORDS, _MIN_REFUSED_SENTENCE_WORDS, _MIN_SWITCHED_WORDS = 3, 4, 2
_MAX_SHORT_CHARACTERS = 40  # up to which every language is ranked
_MAX_SAMPLE_CHARACTERS = 500  # of a sentence; more take longer and change nothing
# Portuguese without accents scores as Galician, and informal English as Nigerian Pidgin. "zxx" is "no language".
_IGNORED_LANGUAGES = frozenset({"gl", "pcm", "zxx"})

# Character n-grams say little about two or three words, and give too much weight to the name of a foreign dish.
# Common evaluative and function words correct both.
_KEYWORD_LOG_LIKELIHOOD = 6.0
_KEYWORDS = {
    "en": frozenset(
        "amazing awesome awful bad best broken buggy cheap clean comfortable cool crap crashes dirty disappointing "
        "easy excellent expensive fantastic fast fine friendly fun garbage good great happy hate horrible junk lousy "
        "love loved lovely nice noisy not okay overpriced perfect poor rubbish rude slow sucks superb tasty terrible "
        "thanks the too trash unprofessional useful useless very waste wonderful works worst "
        "and but it our that their they this were with you".split()
    ),
    "pt": frozenset(
        "adorei agradavel amei atendimento bacana barata barato bem boa bom bonita bonito cara caro chegou confortavel "
        "decepcao defeito delicia demais demorado detestei excelente fraca fraco fria frio gostei gostosa gostoso "
        "horrivel incrivel lenta lento limpa limpo linda lindo lixo maravilhosa maravilhoso muito nao nota odeio otima "
        "otimo perfeita perfeito pessima pessimo porcaria rapida rapido razoavel recomendo ruim suja sujo "
        "com estava estavam foi mas meu minha pelo uma".split()
    ),
}
_LINE = regex.compile(r"[^\n]*\n|[^\n]+")
_WORD = regex.compile(r"https?://\S+|www\.\S+|(\p{L}[\p{L}\p{M}']*)")  # a link matches, but is not captured
_NON_LATIN_LETTER = regex.compile(r"[^\P{L}\p{Latin}\p{Common}]")


class LanguageSpan(NamedTuple):
    """Character offsets, and an ISO 639 code."""

    start: int
    end: int
    language: str


@dataclass(frozen=True)
class Detection:
    """The language of a text.

    Attributes:
        language: The ISO 639 code of its main language. Without clear evidence for a third, it is a bundled one.
        exceptions: The sentences that are clearly in another language, in order.
    """

    language: str
    exceptions: tuple[LanguageSpan, ...] = ()

    @cached_property
    def bundled_languages(self) -> list[str]:
        """The bundled languages that occur in the text, with the main one first."""
        languages = dict.fromkeys((self.language, *(span.language for span in self.exceptions)))
        return [language for language in languages if language in BUNDLED_MODELS]

    def get_language_at(self, offset: int | None) -> str:
        """Return the language at a character offset, or the main one for None."""
        index = -1 if offset is None else bisect_right(self.exceptions, offset, key=lambda span: span.start) - 1
        is_in_exception = index >= 0 and (offset or 0) < self.exceptions[index].end
        return self.exceptions[index].language if is_in_exception else self.language


class _Sentence(NamedTuple):
    start: int
    end: int
    sample: str  # its words in lower case, with a space on both sides of each


def detect_languages(text: str) -> Detection:
    """Return the main language of `text`, and its sentences in other languages."""
    sentences = list(_split_into_sentences(text))
    if not sentences:
        return Detection(BUNDLED_MODELS[0])
    whole_sample = "".join(sentence.sample for sentence in sentences)
    if len(whole_sample) > _MAX_SHORT_CHARACTERS:  # unanimous evidence needs no ranking of every language
        guesses = {_get_identifier().classify(sentence.sample)[0] for sentence in sentences}
        words = set(whole_sample.split())
        guesses |= {code for code, keywords in _KEYWORDS.items() if not keywords.isdisjoint(words)}
        if len(guesses) == 1 and guesses <= set(BUNDLED_MODELS):
            return Detection(guesses.pop())
    scores = [_score_languages(sentence.sample) for sentence in sentences]
    total_scores: Any = Counter()
    for sentence_scores in scores:
        total_scores.update(sentence_scores)
    language = _find_third_language(whole_sample, total_scores, _MIN_REFUSAL_MARGIN, _MIN_REFUSED_WORDS)
    language = language or _choose_bundled_language(total_scores)
    spans = (
        LanguageSpan(sentence.start, sentence.end, _detect_sentence(sentence.sample, sentence_scores, language))
        for sentence, sentence_scores in zip(sentences, scores, strict=True)
    )
    return Detection(language, tuple(span for span in spans if span.language != language and len(sentences) > 1))


def detect_language(text: str, *, only_bundled: bool = False) -> str:
    """Return the code of the text's main language, or with `only_bundled` the likelier of "en" and "pt"."""
    language = detect_languages(text).language
    if only_bundled and language not in BUNDLED_MODELS:
        return _choose_bundled_language(_score_languages(_build_sample(text)))
    return language


def _detect_sentence(sample: str, scores: Mapping[str, float], text_language: str) -> str:
    if text_language in BUNDLED_MODELS:
        if third := _find_third_language(sample, scores, _MIN_SENTENCE_REFUSAL_MARGIN, _MIN_REFUSED_SENTENCE_WORDS):
            return third
    elif _find_third_language(sample, scores, 0, 0):
        return text_language
    best = _choose_bundled_language(scores)
    margin = (scores[best] - scores[text_language]) / math.sqrt(len(sample))
    return best if margin > _MIN_SWITCH_MARGIN and len(sample.split()) >= _MIN_SWITCHED_WORDS else text_language


def _choose_bundled_language(scores: Mapping[str, float]) -> str:
    return max(BUNDLED_MODELS, key=scores.__getitem__)


def _find_third_language(sample: str, scores: Mapping[str, float], min_margin: float, min_words: int) -> str | None:
    third = max(scores.keys() - {*BUNDLED_MODELS, *_IGNORED_LANGUAGES}, key=lambda code: (scores[code], code))
    non_latin_count = len(_NON_LATIN_LETTER.findall(sample))
    if non_latin_count >= 2 and 2 * non_latin_count > sum(map(str.isalpha, sample)):
        return third
    margin = (scores[third] - scores[_choose_bundled_language(scores)]) / math.sqrt(len(sample))
    return third if margin > min_margin and len(sample.split()) >= min_words else None


def _score_languages(sample: str) -> dict[str, float]:
    """Return each language's log-likelihood relative to the best, which is finite even for a sample with no n-gram."""
    ranking = _get_identifier().rank(sample)
    scores = {language: score - ranking[0][1] for language, score in ranking}
    words = set(fold_text(sample).split())
    adjusted = {code: scores[code] + _KEYWORD_LOG_LIKELIHOOD * len(words & _KEYWORDS[code]) for code in BUNDLED_MODELS}
    # Portuguese keywords count only against English, since Spanish and Italian share many of them.
    best_score = max(adjusted["en"], scores["pt"])
    return scores | {language: score - max(adjusted.values()) + best_score for language, score in adjusted.items()}


def _split_into_sentences(text: str) -> Iterator[_Sentence]:
    for line in _LINE.finditer(mask_markup(text)):
        for start, end in find_sentences(line[0]):
            if (sample := _build_sample(line[0][start:end])).strip():
                yield _Sentence(line.start() + start, line.start() + end, sample)


def _build_sample(text: str) -> str:
    words = _WORD.findall(text.lstrip()[:_MAX_SAMPLE_CHARACTERS].lower().replace("’", "'").replace(PADDING_MARK, ""))
    return f" {' '.join(filter(None, words))} "


@cache
def _get_identifier() -> Any:
    """Return a private instance: py3langid's global one can be restricted to other languages by any caller."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
