"""Trims a multilingual SentencePiece vocabulary to one language's needs."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable

from tokenizers import Tokenizer

from lagcn.errors_lagcn import ModelError
from lagcn.segments_lagcn import Segmenter
from lagcn.text_lagcn import find_words

_COMMON_SHARE = 2e-5  # a rarer character belongs to another script


def trim_vocabulary(
    tokenizer: Tokenizer, segmenter: Segmenter, texts: Iterable[str], size: int
) -> tuple[Tokenizer, list[int]]:
    """Return a tokenizer of `size` pieces, and each piece's old id.

    It keeps the special tokens, then the pieces that `texts` use and all single characters of their
    script and emoji, then the most probable other pieces in that script, for words that `texts` lack.
    """
    spec = json.loads(tokenizer.to_str())
    if spec["model"]["type"] != "Unigram":
        raise ModelError(f"only a SentencePiece (Unigram) vocabulary can be trimmed, not {spec['model']['type']}")
    vocabulary, piece_counts, characters = spec["model"]["vocab"], Counter[int](), Counter[str]()
    for text in texts:
        characters.update(text)
        piece_counts.update(
            piece for word in segmenter.build_segment(text, find_words(text)).token_ids for piece in word
        )
    min_count = characters.total() * _COMMON_SHARE
    script = {"▁", *(form for c, count in characters.items() if count >= min_count for form in (c, c.upper()))}
    special = {token["id"] for token in spec["added_tokens"]}

    def get_priority(token_id: int) -> tuple[bool, bool, int, bool, float]:
        piece, score = vocabulary[token_id]
        single = len(piece) == 1 and (piece < "\u0250" or "\u2600" <= piece < "\u2800" or piece >= "\U0001f300")
        return token_id in special, single, piece_counts[token_id], set(piece) <= script, score

    kept_ids = sorted(sorted(range(len(vocabulary)), key=get_priority, reverse=True)[:size])
    new_ids = {old: token_id for token_id, old in enumerate(kept_ids)}
    spec["model"].update(vocab=[vocabulary[old] for old in kept_ids], unk_id=new_ids[spec["model"]["unk_id"]])
    for token in spec["added_tokens"]:
        token["id"] = new_ids[token["id"]]
    for token in spec["post_processor"].get("special_tokens", {}).values():
        token["ids"] = [new_ids[old] for old in token["ids"]]
    return Tokenizer.from_str(json.dumps(spec)), kept_ids
