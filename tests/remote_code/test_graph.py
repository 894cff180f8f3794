import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from lagcn.configuration_lagcn import LAGCNConfig
from lagcn.decoding_lagcn import TAGS, get_tag_id
from lagcn.fusion_lagcn import GraphConvolution
from lagcn.graph_lagcn import build_graph

WORDS = "The mushroom was rather over cooked and dried but the chicken was fine .".split()
POS = ["DET", "NOUN", "AUX", "ADV", "ADV", "VERB", "CCONJ", "VERB", "CCONJ", "DET", "NOUN", "AUX", "ADJ", "PUNCT"]
HEADS = [2, 6, 6, 6, 6, 0, 8, 6, 13, 11, 13, 13, 6, 6]


def build_single_graph(tags, heads, aspect, padding=0, **config):
    positions = torch.arange(1 + len(tags) + padding)[None]
    return build_graph(
        LAGCNConfig(**config),
        tags=torch.tensor([[0, *map(get_tag_id, tags)] + [get_tag_id("NOUN")] * padding]),
        heads=torch.tensor([[0, *heads] + [0] * padding]),
        word_mask=(positions > 0) & (positions <= len(tags)),
        mention_rows=torch.tensor([0]),
        aspect_mask=(positions > aspect[0]) & (positions <= aspect[1]),
    )


def get_reached_words(aspect, **config):
    start = WORDS.index(aspect)
    reached = build_single_graph(POS, HEADS, (start, start + 1), **config).reached[0, 1:]
    return {word for word, is_reached in zip(WORDS, reached, strict=True) if is_reached}


def test_the_papers_example_is_cut_between_cooked_and_fine():
    graph = build_single_graph(POS, HEADS, (1, 2), graph_shape="tree")
    assert WORDS[graph.cut[0] - 1] == "fine"
    assert graph.adjacency[0, 6, 13] == graph.adjacency[0, 13, 6] == 0
    assert "cooked" in get_reached_words("mushroom") and "fine" not in get_reached_words("mushroom")
    assert get_reached_words("chicken") == {"but", "the", "chicken", "was", "fine"}
    assert "fine" in get_reached_words("mushroom", use_pruning=False)


def test_lexical_weights_match_a_worked_example():
    weights = build_single_graph(POS, HEADS, (10, 11)).lexical_weights[0, 1:]
    assert weights.tolist() == pytest.approx([0] * 8 + [1 - 2 / 14, 1 - 1 / 14, 1, 1, 1, 0])
    assert (
        build_single_graph(POS, HEADS, (10, 11), use_lexical_attention=False).lexical_weights[0, 1:].tolist()
        == [1] * 14
    )


def test_penn_tags_prune_and_weigh_as_ud_tags_do():
    penn = ["DT", "NN", "VBD", "RB", "RB", "VBN", "CC", "VBN", "CC", "DT", "NN", "VBD", "JJ", "."]
    for actual, expected in zip(
        build_single_graph(POS, HEADS, (1, 2)), build_single_graph(penn, HEADS, (1, 2)), strict=True
    ):
        assert torch.equal(actual, expected)


def build_reference_graph(tags, heads, aspect, hops, shape):
    size, root, inside = len(tags), heads.index(0), range(*aspect)
    arcs = {(word, head - 1) for word, head in enumerate(heads) if head}
    is_pruned = sum(tag in ("NOUN", "PROPN") for tag in tags) >= 2
    children = [word for word, head in sorted(arcs) if head == root and tags[word] != "PUNCT"]
    if is_pruned and children:
        arcs.remove((max(children, key=lambda word: abs(word - root)), root))
    reached = set(inside)
    for _ in range(hops):
        reached |= {end for arc in arcs if set(arc) & reached for end in arc}
    if is_pruned and shape == "star":
        arcs = {(own, other) for own in inside for other in reached}
    adjacency = [[float(i == j or (i, j) in arcs or (j, i) in arcs) for j in range(size)] for i in range(size)]
    decay = [0 if tags[i] in ("ADJ", "ADV", "VERB", "AUX") else min(abs(i - j) for j in inside) for i in range(size)]
    return adjacency, [(1 - decay[i] / size) * (i in reached) for i in range(size)]


@pytest.mark.parametrize("shape", ["tree", "star"])
@given(data=st.data(), size=st.integers(1, 12), hops=st.integers(1, 4))
def test_padded_tensor_graphs_equal_a_plain_loop(shape, data, size, hops):
    order, heads = data.draw(st.permutations(range(size))), [0] * size
    for index in range(1, size):
        heads[order[index]] = data.draw(st.sampled_from(order[:index])) + 1
    tags = data.draw(st.lists(st.sampled_from(["NOUN", "NOUN", "PUNCT", *TAGS]), min_size=size, max_size=size))
    start = data.draw(st.integers(0, size - 1))
    aspect = (start, min(size, start + data.draw(st.integers(1, 3))))
    graph = build_single_graph(tags, heads, aspect, padding=2, max_hops=hops, graph_shape=shape)
    adjacency, weights = build_reference_graph(tags, heads, aspect, hops, shape)
    assert graph.adjacency[0, 1:-2, 1:-2].tolist() == adjacency
    assert graph.adjacency.sum() == sum(map(sum, adjacency))
    assert graph.lexical_weights[0].tolist() == pytest.approx([0, *weights, 0, 0], abs=1e-6)


def test_the_gcn_matches_a_worked_example():
    gcn = GraphConvolution(1, 1, convolve=True)
    gcn.load_state_dict({"linear.weight": torch.tensor([[2.0]]), "linear.bias": torch.tensor([-1.0])})
    chain = torch.tensor([[[1.0, 1, 0], [1, 1, 1], [0, 1, 1]]])
    states, weights = torch.tensor([[[3.0], [6.0], [-8.0]]]), torch.tensor([[1.0, 0.5, 0.25]])
    # W g = 6, 6, -4 and the degrees are 2, 3, 2: 12/3 - 1, 8/4 - 1 and ReLU(2/3 - 1)
    assert gcn(states, torch.tensor([0]), chain, weights).flatten().tolist() == pytest.approx([3, 1, 0])
