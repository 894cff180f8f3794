import re
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lagcn.decoding_lagcn import TAGS, decode_spans, decode_trees, refine_phrases


def is_tree(heads):
    def reaches_root(word):
        for _ in heads:
            word = heads[word]
        return word == 0

    return heads[1:].count(0) == 1 and all(map(reaches_root, range(len(heads))))


@cache
def list_trees(word_count):
    return np.array(
        [(0, *heads) for heads in product(range(word_count + 1), repeat=word_count) if is_tree((0, *heads))]
    )


def generate_scores(shape):
    return arrays(np.float32, shape, elements=st.integers(-999, 999).map(lambda value: value / 128), unique=True)


@given(generate_scores((3, 6, 6)), arrays(np.int64, 3, elements=st.integers(1, 5)))
def test_decode_trees_equals_brute_force(scores, word_counts):
    positions = np.arange(6)
    is_node = positions <= word_counts[:, None]
    scores = np.where(is_node[:, None] & (positions != positions[:, None]), scores, -1e4)
    for count, row, heads in zip(word_counts, scores, decode_trees(scores, is_node & (positions > 0)), strict=True):
        words = positions[1 : count + 1]
        assert is_tree(heads[: count + 1].tolist()) and not heads[count + 1 :].any()
        assert row[words, heads[words]].sum() == row[words, list_trees(count)[:, 1:]].sum(-1).max()


def test_spans_are_read_from_bio_labels_and_never_from_padding():
    labels = np.array([[1, 1, 2, 1, 0, 1, 2], [0, 0, 0, 1, 2, 2, 1]])
    mask = np.array([[0, 1, 1, 1, 1, 1, 1], [0, 1, 1, 1, 1, 0, 0]], dtype=bool)
    assert decode_spans(np.eye(3)[labels], mask) == [(0, 0, 2), (0, 2, 3), (0, 4, 6), (1, 2, 4)]


@given(generate_scores((7, 3)))
def test_decode_spans_equals_brute_force(scores):
    def compute_total(labels):
        return sum(scores[position, "OBI".index(label)] for position, label in enumerate(labels))

    valid = [labels for labels in map("".join, product("O", *["OBI"] * 3, "O", *["OBI"] * 2)) if "OI" not in labels]
    best = max(map(compute_total, valid))
    expected = [
        [(0, *match.span()) for match in re.finditer("BI*", labels[1:])]
        for labels in valid
        if compute_total(labels) == best
    ]
    assert decode_spans(scores[None], np.array([[False, True, True, True, False, True, True]])) in expected


@pytest.mark.parametrize(
    ("tags", "word_ranges", "expected"),
    [
        ("PRON VERB NOUN", [(0, 1), (1, 3)], [(0, 3)]),
        ("ADJ PUNCT ADJ CCONJ ADJ", [(0, 1), (2, 4), (4, 5)], [(0, 1), (2, 3), (4, 5)]),
        ("PRON AUX ADV ADJ", [(0, 1), (2, 4)], [(2, 4)]),
        ("CCONJ VERB ADP PUNCT", [(0, 4)], [(1, 3)]),
    ],
)
def test_refine_phrases_joins_fragments_and_drops_function_words(tags, word_ranges, expected):
    assert refine_phrases(word_ranges, [TAGS.index(tag) for tag in tags.split()]) == expected
