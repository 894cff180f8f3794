"""CoNLL-U treebanks, as trees over the surface tokens that raw text shows."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.results import ReadResult, try_build_record
from lagcn.preprocess.readers.source import Source
from lagcn.preprocess.readers.spans import parse_integer
from lagcn.records_lagcn import Record, Tree


class _Token(NamedTuple):
    form: str
    space_after: bool
    words: range  # several for a contraction such as Portuguese "das"


def read_conllu(source: Source) -> Iterator[ReadResult]:
    """Read a CoNLL-U file.

    Args:
        source: The open file.

    Returns:
        A record or an error for each sentence.
    """
    for line_number, lines in source.read_paragraphs():
        if rows := [line.split("\t") for line in lines if not line.startswith("#")]:
            yield try_build_record(source.get_origin(line_number), _parse_sentence, rows)


def _parse_sentence(rows: list[list[str]]) -> Record:
    tokens: list[_Token] = []
    tags: dict[int, str] = {}
    heads: dict[int, int] = {}
    for row in rows:
        if len(row) != 10:
            raise InputError(f"word {row[0][:20]!r} has {len(row)} tab-separated columns; CoNLL-U has 10")
        if "." in row[0]:  # an empty node: not in the text
            continue
        word_ids = [parse_integer(end, "a word's number") for end in row[0].split("-")]
        if not tokens or word_ids[0] not in tokens[-1].words:
            tokens.append(_Token(row[1], "SpaceAfter=No" not in row[9], range(word_ids[0], word_ids[-1] + 1)))
        if len(word_ids) == 1:
            tags[word_ids[0]], heads[word_ids[0]] = row[3], parse_integer(row[6], f"the head of word {row[0]}")
    text, spans = "", []
    for token in tokens:
        spans.append((len(text), len(text) + len(token.form)))
        text += token.form + " " * token.space_after
    depths = _compute_depths(heads)
    if not all(token.words and token.words[-1] in heads and token.words[0] in heads for token in tokens):
        raise InputError("a multiword token covers words that are not listed")
    token_by_word = {0: 0} | {word: number for number, token in enumerate(tokens, 1) for word in token.words}
    top_words = [min(token.words, key=depths.__getitem__) for token in tokens]
    return Record(
        text.rstrip(" "),
        tree=Tree(tuple(spans), tuple(tags[w] for w in top_words), tuple(token_by_word[heads[w]] for w in top_words)),
    )


def _compute_depths(heads: dict[int, int]) -> dict[int, int]:
    """Return each word's distance from the root, or raise `InputError` if the heads do not form a tree."""
    if list(heads) != list(range(1, len(heads) + 1)):
        raise InputError("the words are not numbered 1, 2, 3 and so on")
    depths = {0: 0}
    for start_word in heads:
        path, word = list[int](), start_word
        while word not in depths:
            if word not in heads or len(path) > len(heads):
                raise InputError(f"the heads above word {start_word} do not lead to the root")
            path.append(word)
            word = heads[word]
        depths.update({step: depth for depth, step in enumerate(reversed(path), depths[word] + 1)})
    return depths
