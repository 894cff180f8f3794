"""The training losses that are not a plain cross-entropy over aspects."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from .decoding_lagcn import BEGIN
from .heads_lagcn import MASKED_SCORE
from .topics_lagcn import TOPIC_LOGIT_SCALE

IN_SPAN = 3  # a BIO label that accepts both BEGIN and INSIDE, for a span whose boundaries are not trusted
# How a phrase relates to a mention; 0 is unknown. A related phrase must rank below a matching one, but may be assigned.
MATCHING, RELATED, NON_MATCHING = 1, -1, -2


def compute_word_loss(scores: Tensor, labels: Tensor, word_mask: Tensor) -> Tensor:
    """Return the cross-entropy per word of the batch, so that a task's weight is proportional to its labelled share."""
    loss = nn.functional.cross_entropy(scores.flatten(0, 1).float(), labels.flatten(), reduction="sum")
    return loss / word_mask.sum().clamp(min=1)


def compute_span_loss(scores: Tensor, labels: Tensor, word_mask: Tensor) -> Tensor:
    """Return `compute_word_loss` for BIO `scores` [B, N, 3], whose `labels` may also be `IN_SPAN`."""
    log_probabilities = scores.float().log_softmax(-1)
    in_span = log_probabilities[..., BEGIN:].logsumexp(-1, keepdim=True)
    extended = torch.cat([log_probabilities, in_span], -1)
    return nn.functional.nll_loss(extended.flatten(0, 1), labels.flatten(), reduction="sum") / word_mask.sum().clamp(
        min=1
    )


def compute_topic_loss(embeddings: Tensor, phrase_embeddings: Tensor, relations: Tensor, threshold: float) -> Tensor:
    """Rank each matching phrase above the others and the threshold, and the threshold above the non-matching ones.

    Args:
        embeddings: [A, D], unit vectors of the mentions.
        phrase_embeddings: [T, D], unit vectors of topic names and examples.
        relations: [A, T], each `MATCHING`, `RELATED`, `NON_MATCHING` or 0.
        threshold: The cosine similarity that represents "no topic".

    Returns:
        The loss per mention of the batch.
    """
    with torch.autocast(embeddings.device.type, enabled=False):
        logits = TOPIC_LOGIT_SCALE * (embeddings.float() @ phrase_embeddings.float().T - threshold)
    # [A, 1] each: log(1 + the sum of exp(logit) over those phrases), where 1 is the threshold's term
    competitors, non_matching = (
        nn.functional.softplus(logits.masked_fill(~mask, MASKED_SCORE).logsumexp(-1, keepdim=True))
        for mask in (relations < 0, relations == NON_MATCHING)
    )
    matches = (relations == MATCHING).float()
    ranking = (nn.functional.softplus(competitors - logits) * matches).sum(-1) / matches.sum(-1).clamp(min=1)
    return (ranking + 0.5 * non_matching[:, 0]).sum() / max(len(embeddings), 1)


def compute_embedding_loss(embeddings: Tensor, targets: Tensor) -> Tensor:
    """Return the mean cosine distance between unit vectors [K, D] and their `targets`. A zero target is ignored."""
    return (targets.square().sum(-1) - (embeddings.float() * targets).sum(-1)).sum() / max(len(targets), 1)
