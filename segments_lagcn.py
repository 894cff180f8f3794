"""From a record to the segments that the encoder processes. Inference, training and evaluation all use this path."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import accumulate
from typing import Any

from tokenizers import Tokenizer

from .headings_lagcn import find_sections, is_empty_answer
from .records_lagcn import Record, Tree
from .sentences_lagcn import find_sentences, split_at
from .terms_lagcn import ENGLISH_PLURALS, PluralEndings
from .text_lagcn import Span, decode_word, find_words, mask_markup, normalize_text

MAX_TOKENS_PER_WORD = 12
MAX_TREE_TOKENS = 480  # a given tree cannot be split into windows, and BERT has 512 positions
_MAX_WORD_LETTERS = 40  # `find_words` splits a longer run, whose parts are not words
_SPACE_TOKENS = ("▁", "Ġ")


@dataclass(frozen=True)
class TextSettings:
    """How a model splits and normalises its text. The settings are stored in `tokenizer_config.json`.

    Attributes:
        window_pieces: The token count above which a sentence is split into overlapping windows.
        text_version: 2 decodes HTML and emoji, joins wrapped lines and finds polar headings. 1 does not.
        ignore_case: Whether the encoder sees each word in lower case.
    """

    cls_token: str
    sep_token: str
    pad_token: str
    unk_token: str
    window_pieces: int = 96
    split_sentences: bool = True
    plurals: PluralEndings = ENGLISH_PLURALS
    text_version: int = 1
    ignore_case: bool = False

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> TextSettings:
        """Return the settings in a parsed `tokenizer_config.json`."""
        values = {field.name: config[field.name] for field in fields(cls) if config.get(field.name) is not None}
        values["plurals"] = tuple(map(tuple, values.get("plurals", ENGLISH_PLURALS)))
        return cls(**values)


@dataclass(slots=True, eq=False)
class Segment:
    """A sentence, or a window of an overlong one.

    Attributes:
        words: The character offsets of each word.
        token_ids: The token ids of each word.
        core: The range of words that it predicts for. A window's other words are context.
        mentions: The word ranges to classify, or None if they are to be extracted.
        heading_label: The polarity of the heading that it is under.
    """

    words: list[Span]
    token_ids: list[tuple[int, ...]]
    token_count: int
    core: Span
    tree: Tree | None = None
    mentions: dict[Span, None] | None = None
    heading_label: str | None = None

    @classmethod
    def from_token_ids(cls, token_ids: Sequence[tuple[int, ...]]) -> Segment:
        """Return a segment without offsets, which suffices for the encoder's arrays."""
        return cls([], list(token_ids), sum(map(len, token_ids)), (0, len(token_ids)))

    def get_offsets(self, word_range: Span) -> Span:
        """Return the character offsets of a range of word indices."""
        return self.words[word_range[0]][0], self.words[word_range[1] - 1][1]


class Segmenter:
    """Splits records into segments of token ids."""

    def __init__(self, tokenizer: Tokenizer, settings: TextSettings) -> None:
        self.settings = settings
        self._tokenizer = Tokenizer.from_str(tokenizer.to_str())
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a review is only text
        tokens = (settings.cls_token, settings.sep_token, settings.pad_token, settings.unk_token)
        self.cls_id, self.sep_id, self.pad_id, self._unk_id = (tokenizer.token_to_id(token) or 0 for token in tokens)
        self._get_token_ids = lru_cache(maxsize=50_000)(self._tokenize_word)

    def __reduce__(self) -> tuple[type[Segmenter], tuple[Tokenizer, TextSettings]]:
        return Segmenter, (self._tokenizer, self.settings)

    def _tokenize_word(self, word: str) -> tuple[int, ...]:
        if self.settings.text_version > 1 and len(word) >= _MAX_WORD_LETTERS and word.isalnum():
            return (self._unk_id,)
        word = normalize_text(word) if self.settings.text_version == 1 else decode_word(word)
        word = word.lower() if self.settings.ignore_case else word
        encoding = self._tokenizer.encode(f" {word}" if word[:1].isalnum() else word, add_special_tokens=False)
        has_space_token = len(encoding) > 1 and encoding.tokens[0] in _SPACE_TOKENS
        return tuple(encoding.ids[has_space_token:][:MAX_TOKENS_PER_WORD]) or (self._unk_id,)

    def build_segment(self, text: str, words: list[Span], tree: Tree | None = None) -> Segment:
        """Return one segment of the `words` of `text`, which are character offsets."""
        token_ids = [self._get_token_ids(text[start:end]) for start, end in words]
        return Segment(words, token_ids, sum(map(len, token_ids)), (0, len(words)), tree)

    def build_phrase_segment(self, phrase: str) -> Segment:
        """Return one segment for a topic's name or example, truncated to the first window."""
        return next(self._split_into_windows(self.build_segment(phrase, find_words(phrase))))

    def split(self, record: Record) -> list[Segment]:
        """Return the record's segments, whose cores contain each word once."""
        text = record.text
        if record.tree is not None and record.tree.words:
            segment = self.build_segment(text, list(record.tree.words), record.tree)
            if segment.token_count > MAX_TREE_TOKENS:
                raise record.make_error(f"a given tree may span {MAX_TREE_TOKENS} tokens, not {segment.token_count}")
            return [segment]
        masked_text = text if self.settings.text_version == 1 else mask_markup(text)
        segments: list[Segment] = []
        for (start, end), heading_label, is_heading in self._find_sentences(masked_text, record.heading_label):
            if words := find_words(masked_text, start, end):
                sentence = self.build_segment(text, words)
                sentence.heading_label = heading_label
                if is_heading or (heading_label and is_empty_answer(masked_text[start:end])):
                    sentence.mentions = {}
                segments += self._split_into_windows(sentence)
        return segments

    def _find_sentences(self, text: str, default_label: str | None) -> Iterator[tuple[Span, str | None, bool]]:
        """Return each sentence, the label of its heading, and whether it is a heading itself."""
        version = self.settings.text_version
        if not self.settings.split_sentences:
            yield (0, len(text)), default_label, False
            return
        sections = list(find_sections(text)) if version > 1 else []
        heading_starts = {section.heading_start for section in sections}
        labels = {section.body_start: section.label for section in sections if section.body_start < section.end}
        for start, end in split_at(text, (offset for section in sections for offset in section[:3])):
            for sentence_start, sentence_end in find_sentences(text[start:end], version):
                span = (start + sentence_start, start + sentence_end)
                yield span, labels.get(start, default_label), start in heading_starts

    def _split_into_windows(self, sentence: Segment) -> Iterator[Segment]:
        limit = self.settings.window_pieces
        if sentence.token_count <= limit:
            yield sentence
            return
        margin = limit // 6
        offsets = [0, *accumulate(map(len, sentence.token_ids))]
        core_start = 0
        while core_start < len(sentence.words):
            core_end = max(core_start + 1, bisect_right(offsets, offsets[core_start] + limit - 2 * margin) - 1)
            start = bisect_left(offsets, offsets[core_start] - margin)
            end = bisect_right(offsets, offsets[core_end] + margin) - 1
            core = (core_start - start, core_end - start)
            yield Segment(sentence.words[start:end], sentence.token_ids[start:end], offsets[end] - offsets[start], core)
            core_start = core_end
