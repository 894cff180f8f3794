import math

import pytest
import torch

from lagcn.losses_lagcn import (
    IN_SPAN,
    MATCHING,
    NON_MATCHING,
    RELATED,
    compute_embedding_loss,
    compute_span_loss,
    compute_topic_loss,
)


def test_compute_span_loss_accepts_begin_or_inside_for_in_span():
    scores = torch.tensor([[0.5, 0.3, 0.2]]).log().expand(1, 4, 3)
    loss = compute_span_loss(scores, torch.tensor([[-100, 0, 2, IN_SPAN]]), torch.tensor([[False, True, True, True]]))
    assert loss.item() == pytest.approx(-math.log(0.5 * 0.2 * 0.5) / 3)


def test_compute_topic_loss_matches_a_worked_example():
    phrases = torch.tensor([[0.6, 0], [0.55, 0], [0.4, 0], [0.9, 0]])
    relations = torch.tensor([[MATCHING, RELATED, NON_MATCHING, 0], [0, 0, 0, 0]])
    loss = compute_topic_loss(torch.tensor([[1.0, 0], [1.0, 0]]), phrases, relations, threshold=0.5)
    matching, related, non_matching = math.exp(2), math.exp(1), math.exp(-2)
    expected = -math.log(matching / (matching + related + non_matching + 1)) - 0.5 * math.log(1 / (1 + non_matching))
    assert loss.item() == pytest.approx(expected / 2, rel=1e-4)


def test_compute_embedding_loss_ignores_zero_targets():
    loss = compute_embedding_loss(torch.tensor([[1.0, 0], [1.0, 0]]), torch.tensor([[0.6, 0.8], [0, 0]]))
    assert loss.item() == pytest.approx(0.4 / 2)
