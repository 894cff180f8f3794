"""Words and their normal forms, by rules that hold in any language that separates words with spaces."""

from __future__ import annotations

import html
import unicodedata

import regex

Span = tuple[int, int]

# An invisible combining mark. It pads a decoded entity to its original length, and the word rule absorbs it.
PADDING_MARK = "\u034f"

# A number, a run of letters with inner apostrophes, a run of terminators, or any other grapheme (an emoji with
# its joiners). The bounds keep the time linear in the length of one very long word.
_WORD = regex.compile(
    r"\d{1,20}(?:[.,:]\d{1,20}){1,4}|[\p{L}\p{N}][\p{L}\p{N}\p{M}]{0,39}(?:['’´`][\p{L}\p{M}]{1,20}){0,2}"
    r"|[.!?]{1,20}|\S(?:[\p{M}\p{Emoji_Modifier}]|\u200d\p{Extended_Pictographic}){0,20}"
)
_MARKUP = regex.compile(
    r"(?P<tag></?(?:(?P<block>p|div|li|ul|ol|h[1-6]|tr|td|table|blockquote|hr)|(?P<line>br)"
    r"|a|b|i|u|em|strong|span|font|img|sup|sub|small)(?:\s[^<>=]{0,40}=[^<>]{0,400}|\s{0,3})/?>)"
    r"|&(?:amp;)?(?:[a-z][a-z0-9]{1,8}|#\d{1,7}|#x[\da-f]{1,6});|[\u00ad\u200b\u200e\u200f\u2060\ufeff]",
    regex.IGNORECASE,
)
_EMOJI = regex.compile(r"\p{Extended_Pictographic}")
_SURROGATE = regex.compile(r"[\ud800-\udfff]")


def find_words(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """Return the offsets of the words of `text[start:end]`. Every visible character is in exactly one."""
    return [match.span() for match in _WORD.finditer(text, start, len(text) if end is None else end)]


def mask_markup(text: str) -> str:
    """Return a text of the same length, with HTML tags as white space and entities decoded, so that offsets hold."""
    return _MARKUP.sub(_mask_match, text)


def _mask_match(match: regex.Match[str]) -> str:
    if match["tag"]:
        return ("\n\n" if match["block"] else "\n" if match["line"] else "").ljust(len(match[0]))
    if len(match[0]) == 1:
        return PADDING_MARK if match[0] == "\u00ad" else " "
    decoded = html.unescape(html.unescape(match[0].lower() if match[0].isupper() else match[0]))
    return decoded.ljust(len(match[0]), PADDING_MARK if decoded.strip() else " ")


def replace_surrogates(text: str) -> str:
    """Return the text with U+FFFD for each lone surrogate, which UTF-8 cannot encode. Offsets do not change."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def normalize_text(text: str) -> str:
    """Return the text with composed accents, ASCII apostrophes and no lone surrogates."""
    return unicodedata.normalize("NFC", replace_surrogates(text.replace("’", "'").replace("´", "'").replace("`", "'")))


def decode_word(word: str) -> str:
    """Return a word with entities and compatibility characters decoded, or the Unicode name of an emoji."""
    word = normalize_text(mask_markup(word).replace(PADDING_MARK, ""))
    if _EMOJI.match(word):
        return unicodedata.name(word[0], word).lower()
    return unicodedata.normalize("NFKC", word)


def fold_text(text: str) -> str:
    """Return the text without case or accents."""
    if text.isascii():
        return text.lower().replace("`", "'")
    decomposed = unicodedata.normalize("NFD", normalize_text(text).casefold())
    return "".join(character for character in decomposed if not unicodedata.combining(character))


def compute_text_key(text: str) -> str:
    """Return the folded letters and digits, which all copies of a sentence share however they were tokenised."""
    return "".join(filter(str.isalnum, fold_text(text)))
