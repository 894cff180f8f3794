"""What a column's name says about its content, in English and Portuguese."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import lru_cache

from lagcn.preprocess.readers.tabular.columns import normalize_column_name
from lagcn.tasks_lagcn import NEGATIVE, POSITIVE
from lagcn.text_lagcn import fold_text


class Role(Enum):
    """The content that a name implies."""

    BODY = auto()  # a standard name for the text: "review_body"
    TITLE = auto()  # "Review title"
    POLAR = auto()  # "Negative review", "What did you like?"
    QUESTION = auto()  # "How was the food?"
    COMMENT = auto()  # any other name for something that a customer wrote: "Satisfaction comment"
    REPLY = auto()  # "Company response"
    METADATA = auto()  # "Product name"
    UNKNOWN = auto()


# Normalised names, from the most specific group to the least.
_BODY_KEYS = (
    {"text"},
    {"texto", "reviewtext", "reviewbody", "reviewcontent", "reviewcommentmessage"},
    {"review", "comment", "comentario", "sentence", "frase"},
    {"reviews", "comments", "comentarios", "content", "body", "feedback", "tweet"},
)
_WRAPPER_KEYS = frozenset({"label", "value", "#text"})  # as in {"content": {"label": "..."}}
_MAX_NAME_CHARACTERS = 300
PARENT_PREFIX = "parent."  # of the values that a nested review inherits from the object that contains it


def _compile_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


_NEGATIVE_HEADING = _compile_words(
    r"negativ[eoa]s?|cons|contras|dislike[ds]?|disadvantages?|weakness(?:es)?|downsides?|drawbacks?|complaints?"
    r"|improve(?:ments?)?|be improved|(?:do|done|be|been) (?:better|differently)|(?:you|we) change|worst|went wrong"
    r"|(?:didn ?t|don ?t|not)(?: you)? (?:like|enjoy|love|go well)|(?:like|enjoy)e?d? (?:the )?least"
    r"|least (?:liked?|enjoy|favou?rite)|(?:the )?bad(?: points?| things?|$)|frustrat\w+|disappoint\w+"
    r"|melhor(?:ar|ias?|ad[oa]s?)|(?:ser|fazer|feito) melhor|mudaria|(?:nao|menos)(?: te| lhe| voce)? (?:gost|agrad)\w+"
    r"|gost\w+ menos|desagrad\w+|pior|fracos?|(?:foi|achou|de) ruim|desvantage(?:m|ns)|reclamac(?:ao|oes)|criticas"
)
_POSITIVE_HEADING = _compile_words(
    r"positiv[eoa]s?|pros|liked|likes|^like$|(?:did|do) you (?:most |really )?(?:like|enjoy|love)"
    r"|(?:what|things?) (?:i|we|you) (?:like|enjoy|love)d?|(?:like|enjoy)e?d? (?:the )?(?:most|best)|loved|enjoyed"
    r"|(?:do|did|done|doing|went) well|best (?:part|thing)s?|favou?rite|the good|good (?:points?|things?)"
    r"|what (?:was|is) good"
    r"|advantages?|strengths|highlights?|compliments?|praise"
    r"|gost(?:ou|ei|a|aram)|agradou|fortes?|(?:foi|achou|de) bom|vantage(?:m|ns)|elogios?|o melhor|melhor parte"
)
_PROMPT = re.compile(
    r"(?:q ?\d+ |\d+ )?(?:please|tell us|describe|explain|share your|leave|what|why|how|any|anything"
    r"|por favor|conte|descreva|deixe|comente|explique|o que|por que|como foi)\b"
)
_CLOSED_QUESTION = _compile_words(
    r"^(?:which|when|where|who|quando|onde|quem)|how (?:often|many|much|long|old|did you (?:hear|find out))"
    r"|(?:your|seu|sua) (?:full |first |last )?(?:name|e ?mail|address|phone|job|role|occupation|nome|cargo|endereco)"
)
_REPLY = _compile_words(
    r"repl(?:y|ies|ied)|(?=.*\b(?:responses?|answers?|respostas?)\b).*\b(?:company|owner|property|management|manager"
    r"|hotel|business|developer|seller|host|agent|merchant|vendor|store|brand|official|our|support|empresa|loja"
    r"|proprietario|vendedor|estabelecimento|gerente|gerencia|desenvolvedor|anfitriao)"
    r"|^(?:developer|owner|agent|manager|management|moderator|internal) (?:comments?|notes?)"
    r"|(?:responses?|answers?|respostas?) (?:text|body|content|texto)"
)
_TITLE = re.compile(
    r"(?:(?:review|reviews|comment|attributes) )*(?:title|headline|summary|subject|titulo|assunto|resumo)"
    r"(?: d[ao] (?:avaliacao|comentario|review))?"
)
_COMMENT = _compile_words(
    r"reviews?|comments?|feedback|text|opinions?|remarks?|suggestions?|advice|verbatim|testimonial|message"
    r"|comentarios?|avaliac(?:ao|oes)|opini(?:ao|oes)|sugest(?:ao|oes)|observac(?:ao|oes)|mensagem|texto|depoimento"
)
_METADATA = _compile_words(
    r"ids?|name|username|nickname|author|e ?mail|phone|url|link|date|time|timestamp|created|address|location|city"
    r"|country|nationality|branch|product|item|sku|brand|title|category|categories|type|tags?|status|source|language"
    r"|version|rating|stars?|score|job|role|department|room|nome|autor|usuario|telefone|data|endereco|cidade|pais"
    r"|filial|produto|marca|categoria|tipo|idioma|versao|nota|estrelas|cargo"
)


@lru_cache(maxsize=4096)
def get_body_rank(name: str) -> int | None:
    """Return how specifically `name` denotes the text (0 is the most specific), or None if it is no standard name.

    A nested name such as "attributes.body" ranks below every top-level name.
    """
    path = _split_path(name)
    if len(path) > 1 and _REPLY.search(_join_words(name)):
        return None
    key = normalize_column_name(path[-1])
    ranks = (rank for rank, keys in enumerate(_BODY_KEYS, len(_BODY_KEYS) * (len(path) > 1)) if key in keys)
    return next(ranks, None)


@lru_cache(maxsize=256)
def get_heading_label(name: str) -> str | None:
    """Return the polarity of a heading such as "Liked" or "O que podemos melhorar?", or None for neither or both."""
    remainder, negative_count = _NEGATIVE_HEADING.subn("|", _join_words(name))
    is_positive = bool(
        _POSITIVE_HEADING.search(remainder) or (negative_count and re.search(r"\bgood (?:or|and)", remainder))
    )
    if is_positive == bool(negative_count) or re.match(r"(?:how|did you|do you|voce)\b(?!.*\|)", remainder):
        return None  # "How did you like it?" and "Did you like it?" expect either answer
    return POSITIVE if is_positive else NEGATIVE


@lru_cache(maxsize=4096)
def get_role(name: str) -> Role:
    """Return the role that a column's name implies."""
    words = _join_words(name)
    is_question = "?" in name or bool(_PROMPT.match(words))
    if name.startswith(PARENT_PREFIX):
        return Role.METADATA
    if not is_question and _REPLY.search(words):
        return Role.REPLY
    if get_body_rank(name) is not None:
        return Role.BODY
    if get_heading_label(name) and (is_question or not _METADATA.search(words)):
        return Role.POLAR
    if is_question:
        return Role.METADATA if _CLOSED_QUESTION.search(words) else Role.QUESTION
    if _TITLE.fullmatch(_join_words(" ".join(_split_path(name)[-2:]))):
        return Role.TITLE
    last_word = words.rpartition(" ")[2]
    if _METADATA.search(words) and not _COMMENT.fullmatch(last_word):
        return Role.METADATA
    return Role.COMMENT if _COMMENT.search(words) else Role.UNKNOWN


def _split_path(name: str) -> list[str]:
    path = [name] if " " in name else name.split(".")
    return path[:-1] if len(path) > 1 and path[-1] in _WRAPPER_KEYS else path


def _join_words(name: str) -> str:
    """Return the folded words of "reviewText" or "Review_text:" as "review text"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:_MAX_NAME_CHARACTERS])
    return " ".join(re.findall(r"[^\W_]+", fold_text(spaced)))
