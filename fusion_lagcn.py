"""The paper's steps 4 and 5: the GCN, and the fusion of local with global features.

Shapes: B sentences, A aspects, N = 1 + words, H the encoder's width, F the fusion's.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn

from .configuration_lagcn import LAGCNConfig
from .graph_lagcn import compute_aspect_offsets
from .heads_lagcn import MASKED_SCORE, MAX_DISTANCE, compute_masked_mean


class GraphConvolution(nn.Module):
    """h_i = ReLU(sum_j A_ij W g_j / (deg_i + 1) + b), where g_j is word j's state times its lexical weight."""

    def __init__(self, hidden_size: int, size: int, *, convolve: bool) -> None:
        super().__init__()
        self.linear = nn.Linear(hidden_size, size)
        self.convolve = convolve

    def forward(self, states: Tensor, mention_rows: Tensor, adjacency: Tensor, lexical_weights: Tensor) -> Tensor:
        # [A, N, F]; a weight is a scalar, so W is applied once per sentence and not once per aspect
        features = (states @ self.linear.weight.T)[mention_rows] * lexical_weights[..., None].to(states.dtype)
        if self.convolve:
            features = (adjacency / (adjacency.sum(-1, keepdim=True) + 1)).to(features.dtype) @ features
        return torch.relu(features + self.linear.bias)


class AspectMarker(nn.Module):
    """Marks the aspect in the shared pass: adds its mean state, and an embedding of each word's distance from it."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.aspect = nn.Linear(size, size)
        self.distance = nn.Embedding(2 * MAX_DISTANCE + 1, size)

    def forward(self, features: Tensor, aspect_mask: Tensor) -> Tensor:
        offsets = compute_aspect_offsets(aspect_mask).clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
        return features + self.aspect(compute_masked_mean(features, aspect_mask[:, None])) + self.distance(offsets)


class SelfAttention(nn.Module):
    """W_o softmax(Q K^T / sqrt(d)) V in several heads, over the words that are not padding, plus x if `residual`."""

    def __init__(self, size: int, num_attention_heads: int, *, residual: bool) -> None:
        super().__init__()
        self.num_attention_heads, self.residual = num_attention_heads, residual
        self.qkv = nn.Linear(size, 3 * size)
        self.output = nn.Linear(size, size)

    def forward(self, features: Tensor, mask: Tensor) -> Tensor:
        # [A, heads, N, F / heads] each
        query, key, value = (
            part.unflatten(-1, (self.num_attention_heads, -1)).transpose(1, 2)
            for part in self.qkv(features).chunk(3, -1)
        )
        # [A, heads, N, N]
        scores = query @ key.transpose(2, 3) * query.shape[-1] ** -0.5
        scores = scores + (~mask)[:, None, None].to(scores.dtype) * MASKED_SCORE
        output = self.output((scores.softmax(-1) @ value).transpose(1, 2).flatten(2))
        return features + output if self.residual else output


class FeatureFusion(nn.Module):
    """Self-attention over W [local; global], with W kept in two halves so that shared states are projected once."""

    def __init__(self, config: LAGCNConfig) -> None:
        super().__init__()
        size, shared = config.fusion_size, config.global_features == "shared"
        self.from_local = nn.Linear(size, size)
        self.from_global = nn.Linear(config.encoder_config.hidden_size, size, bias=False) if config.use_fusion else None
        self.marker = AspectMarker(size) if config.use_fusion and shared else None
        self.attention = SelfAttention(size, config.fusion_heads, residual=config.attention_residual)

    def forward(
        self, local: Tensor, global_states: Tensor, *, mention_rows: Tensor, aspect_mask: Tensor, node_mask: Tensor
    ) -> Tensor:
        """`global_states` is [B, N, H] from the shared pass, or [A, N, H] from the second."""
        fused = self.from_local(local)
        if self.from_global is not None:
            features = self.from_global(global_states)
            fused = fused + (features if self.marker is None else self.marker(features[mention_rows], aspect_mask))
        return self.attention(fused, node_mask)
