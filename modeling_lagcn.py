"""LA-GCN: one encoder pass per sentence, then lexical attention, a GCN and fusion per aspect.

Shapes: B sentences, L tokens, N = 1 + words, A mentions, G classified aspects, T topic phrases,
H the encoder's width, D the topic embeddings'.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedModel
from transformers.utils import ModelOutput

from .configuration_lagcn import LAGCNConfig
from .decoding_lagcn import decode_trees
from .fusion_lagcn import FeatureFusion, GraphConvolution
from .graph_lagcn import build_graph
from .heads_lagcn import TopicHead, WordHeads, WordScores, compute_masked_mean
from .losses_lagcn import compute_embedding_loss, compute_span_loss, compute_topic_loss, compute_word_loss
from .pairs_lagcn import split_rows
from .tasks_lagcn import MIN_MENTION_WEIGHT, NEUTRAL, require_tasks

try:
    from transformers import initialization
except ImportError:  # transformers 4.57, which Inference Endpoints pins
    from torch.nn import init as initialization  # type: ignore[no-redef]

# input_ids, attention_mask and word_ids, each [B, L]. A word id counts from 1; special tokens have 0, padding -1.
Tokens = tuple[Tensor, Tensor, Tensor]


@dataclass
class LAGCNOutput(ModelOutput):
    """The model's output. `hidden_states` and `attentions` are the encoder's, aligned with `input_ids`."""

    loss: Tensor | None = None
    logits: Tensor | None = None  # [G, labels]
    opinion_scores: Tensor | None = None  # [A, N, 3]
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: tuple[Tensor, ...] | None = None


def append_aspect(tokens: Tokens, mention_rows: Tensor, aspect_mask: Tensor) -> tuple[Tokens, Tensor]:
    """Each mention's `[CLS] text [SEP] aspect [SEP]`, and the appended part's mask."""
    input_ids, attention_mask, word_ids = (part[mention_rows] for part in tokens)
    length = attention_mask.sum(-1, keepdim=True)
    in_aspect = aspect_mask.gather(1, word_ids.clamp(min=0))
    first, count = in_aspect.float().argmax(-1, keepdim=True), in_aspect.sum(-1, keepdim=True)
    positions = torch.arange(int((length + count).max()) + 1, device=input_ids.device)
    # The text stays in place, the aspect's tokens follow, and the text's [SEP] is copied to all the rest.
    source = torch.where(
        positions < length, positions, torch.where(positions < length + count, positions - length + first, length - 1)
    )
    mask = positions <= length + count
    appended = mask & (positions >= length)
    words = word_ids.gather(1, source).masked_fill(appended, 0).masked_fill(~mask, -1)
    return (input_ids.gather(1, source), mask.long(), words), appended


class LAGCNModel(PreTrainedModel):
    """Classifies aspects in three stages: `encode`, then decoding (`decoding_lagcn`), then `classify`.

    >>> model(**tokenizer("Great pasta, rude waiter.", "waiter", return_tensors="pt")).logits.shape
    torch.Size([1, 3])
    """

    config_class = LAGCNConfig
    config: LAGCNConfig
    base_model_prefix = "lagcn"
    accepts_loss_kwargs = False
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    def __init__(self, config: LAGCNConfig) -> None:
        super().__init__(config)
        self.encoder = AutoModel.from_config(config.encoder_config)
        if getattr(self.encoder, "pooler", None) is not None:
            self.encoder.pooler = None  # unused weights break distributed training
        self.dropout = nn.Dropout(config.dropout)
        self.word_heads = WordHeads(config)
        self.gcn = GraphConvolution(config.encoder_config.hidden_size, config.fusion_size, convolve=config.use_gcn)
        self.fusion = FeatureFusion(config)
        self.polarity = nn.Linear(config.fusion_size, len(config.id2label or ()))
        self.opinions = nn.Linear(config.fusion_size, 3)
        self.topics = TopicHead(config) if config.topic_size else None
        self.parser = LAGCNModel(LAGCNConfig(**config.parser_config)) if config.parser_config else None
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear):
            initialization.xavier_uniform_(module.weight, gain=0.5)
            if module.bias is not None:
                initialization.zeros_(module.bias)
        elif isinstance(module, nn.Embedding):
            initialization.normal_(module.weight, std=0.2)

    def get_input_embeddings(self) -> nn.Module:
        """Return the encoder's token embeddings."""
        return self.encoder.get_input_embeddings()

    def compute_word_states(self, tokens: Tokens, word_mask: Tensor, **encoder_inputs: Tensor) -> Tensor:
        """[B, N, H]: the mean of each word's tokens; position 0 holds the special tokens'."""
        input_ids, attention_mask, word_ids = tokens
        hidden = self.encoder(input_ids=input_ids, attention_mask=attention_mask, **encoder_inputs)[0]
        return self._pool_words(hidden, word_ids, word_mask)

    def _pool_words(self, hidden: Tensor, word_ids: Tensor, word_mask: Tensor) -> Tensor:
        positions = torch.arange(word_mask.shape[1], device=word_mask.device)
        return self.dropout(compute_masked_mean(hidden, word_ids[:, None] == positions[:, None]))

    def encode(self, tokens: Tokens, word_mask: Tensor) -> tuple[Tensor, WordScores]:
        """The local pass, which does not depend on the aspect: word states and the word heads' scores."""
        states = self.compute_word_states(tokens, word_mask)
        return states, self._score_words(states, tokens, word_mask)

    def _score_words(self, states: Tensor, tokens: Tokens, word_mask: Tensor) -> WordScores:
        return self.parser.encode(tokens, word_mask)[1] if self.parser else self.word_heads(states, word_mask)

    def run_second_pass(self, tokens: Tokens, word_mask: Tensor, mention_rows: Tensor, aspect_mask: Tensor) -> Tensor:
        """[A, N, H]: the paper's global features. Position 0 averages the special tokens and the appended aspect."""
        paired, appended = append_aspect(tokens, mention_rows, aspect_mask)
        has_types = getattr(self.config.encoder_config, "type_vocab_size", 1) > 1
        return self.compute_word_states(paired, word_mask, **({"token_type_ids": appended.long()} if has_types else {}))

    def classify(
        self,
        states: Tensor,
        *,
        tokens: Tokens | None,
        word_mask: Tensor,
        mention_rows: Tensor,
        aspect_mask: Tensor,
        adjacency: Tensor,
        lexical_weights: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor | None]:
        """Return each mention's polarity logits [A, labels], opinion scores [A, N, 3] and topic embedding [A, D]."""
        global_states = states
        if self.config.global_features == "second_pass" and self.config.use_fusion:
            assert tokens is not None
            global_states = self.run_second_pass(tokens, word_mask, mention_rows, aspect_mask)
        node_mask = (word_mask | (torch.arange(word_mask.shape[1], device=word_mask.device) == 0))[mention_rows]
        local = self.gcn(states, mention_rows, adjacency, lexical_weights)
        fused = self.fusion(
            local, global_states, mention_rows=mention_rows, aspect_mask=aspect_mask, node_mask=node_mask
        )
        features = torch.tanh(fused)
        pooled = compute_masked_mean(features, (aspect_mask if self.config.pooling == "aspect" else node_mask)[:, None])
        embeddings = None
        if self.topics is not None:
            embeddings = self.topics(
                states, pooled[:, 0], word_mask=word_mask, mention_rows=mention_rows, aspect_mask=aspect_mask
            )
        return self.polarity(pooled[:, 0]), self.opinions(features), embeddings

    def pool_mentions(self, logits: Tensor, mention_groups: Tensor) -> Tensor:
        """[G, labels]: the mean of each aspect's mentions, each weighted by its probability of not being neutral."""
        neutral = (self.config.label2id or {}).get(NEUTRAL, -1)
        is_polar = torch.arange(logits.shape[1], device=logits.device) != neutral
        weights = (logits.detach().float().softmax(-1) * is_polar).sum(-1) + MIN_MENTION_WEIGHT
        weights = nn.functional.one_hot(mention_groups).T * weights
        return (weights / weights.sum(-1, keepdim=True)).to(logits.dtype) @ logits

    def _compute_topic_losses(
        self,
        embeddings: Tensor,
        *,
        relations: Tensor,
        mention_targets: Tensor,
        phrase_targets: Tensor,
        **phrases: Tensor,
    ) -> Tensor:
        assert self.topics is not None
        tokens, word_mask = (phrases["input_ids"], phrases["attention_mask"], phrases["word_ids"]), phrases["word_mask"]
        phrase_embeddings = self.topics.embed_phrases(self.compute_word_states(tokens, word_mask), word_mask)
        ranking_loss = compute_topic_loss(embeddings, phrase_embeddings, relations, self.config.topic_threshold)
        distillation_loss = compute_embedding_loss(embeddings, mention_targets)
        distillation_loss = distillation_loss + compute_embedding_loss(phrase_embeddings, phrase_targets)
        return self.config.topic_weight * ranking_loss + self.config.embedding_weight * distillation_loss

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        labels: Tensor | None = None,
        output_attentions: bool | None = None,
        output_hidden_states: bool | None = None,
        return_dict: bool | None = None,
        **kwargs: Any,
    ) -> LAGCNOutput | tuple[Any, ...]:
        """Classify the tokenizer's (text, aspect) pairs, or run on a multi-task batch from our collator.

        Args:
            input_ids, attention_mask, token_type_ids: [G, L], from the tokenizer.
            labels: [G] label indices.
            output_attentions, output_hidden_states, return_dict: As in transformers.
            kwargs: The arguments of `forward_sentences`. They are not named here, because the Trainer would treat
                each one with "label" in its name as required.

        Returns:
            The output, as a tuple if `return_dict` is False.
        """
        layout = None
        if "word_ids" in kwargs:
            kwargs |= {"input_ids": input_ids, "attention_mask": attention_mask}
        else:
            pad_token_id = self.config.encoder_config.pad_token_id or 0
            kwargs, layout = split_rows(input_ids, attention_mask, token_type_ids, pad_token_id)
        flags = {"output_attentions": output_attentions, "output_hidden_states": output_hidden_states}
        kwargs |= {name: getattr(self.config, name) if value is None else value for name, value in flags.items()}
        output = self.forward_sentences(labels=labels, **kwargs)
        if layout is not None and output.hidden_states:
            output.hidden_states = tuple(map(layout.pack_states, output.hidden_states))
        if layout is not None and output.attentions:
            output.attentions = tuple(map(layout.pack_attentions, output.attentions))
        return output if (self.config.return_dict if return_dict is None else return_dict) else output.to_tuple()

    def forward_sentences(
        self,
        *,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_ids: Tensor,
        word_mask: Tensor,
        mention_rows: Tensor,
        aspect_mask: Tensor,
        mention_groups: Tensor,
        adjacency: Tensor | None = None,
        lexical_weights: Tensor | None = None,
        labels: Tensor | None = None,
        tag_labels: Tensor | None = None,
        head_labels: Tensor | None = None,
        span_labels: Tensor | None = None,
        opinion_labels: Tensor | None = None,
        implicit_labels: Tensor | None = None,
        topic_inputs: Mapping[str, Tensor] | None = None,
        output_attentions: bool | None = None,
        output_hidden_states: bool | None = None,
        **kwargs: Any,
    ) -> LAGCNOutput:
        """Classify aspects, each over all its mentions.

        Args:
            mention_rows: [A], each mention's sentence. `aspect_mask` [A, N] holds its words.
            mention_groups: [A], each mention's aspect, counting from 0.
            adjacency, lexical_weights: The attached graph; without one the model parses for itself.
            labels: [G] label indices, or [G, labels] weights with a row of zeros for an unlabelled aspect.
            tag_labels, head_labels, span_labels, implicit_labels: [B, N], with -100 where unlabelled.
            opinion_labels: [A, N], likewise.
            topic_inputs: The encoder inputs of T phrases; `relations` [A, T] between mentions and phrases; and the
                embeddings to distil, `mention_targets` [A, D] and `phrase_targets` [T, D].

        Returns:
            The logits, the opinion scores if that head was trained, and the loss if any labels are given.
        """
        tokens = (input_ids, attention_mask, word_ids)
        mentions = {"word_mask": word_mask, "mention_rows": mention_rows, "aspect_mask": aspect_mask}
        flags = {"output_attentions": output_attentions, "output_hidden_states": output_hidden_states}
        encoded = self.encoder(input_ids=input_ids, attention_mask=attention_mask, return_dict=True, **flags)
        states = self._pool_words(encoded.last_hidden_state, word_ids, word_mask)
        if adjacency is None or lexical_weights is None:
            require_tasks(self.config.trained_heads, "polarity")
            scores = self._score_words(states, tokens, word_mask)
            trees = decode_trees(scores.arc_scores.detach().float().cpu().numpy(), word_mask.cpu().numpy())
            heads = torch.from_numpy(trees).to(word_mask.device)
            graph = build_graph(self.config, tags=scores.tag_scores.argmax(-1), heads=heads, **mentions)
            adjacency, lexical_weights = graph.adjacency, graph.lexical_weights
        else:
            scores = self.word_heads(states, word_mask)

        logits, opinion_scores = (
            states.new_zeros(0, self.polarity.out_features),
            states.new_zeros(0, states.shape[1], 3),
        )
        embeddings: Tensor | None = states.new_zeros(0, self.config.topic_size)
        if len(mention_rows):
            logits, opinion_scores, embeddings = self.classify(
                states, tokens=tokens, adjacency=adjacency, lexical_weights=lexical_weights, **mentions
            )
            logits = self.pool_mentions(logits, mention_groups)

        config = self.config
        losses = [
            weight * compute_loss(predicted, expected, mask)
            for weight, compute_loss, predicted, expected, mask in (
                (config.syntax_weight, compute_word_loss, scores.tag_scores, tag_labels, word_mask),
                (config.syntax_weight, compute_word_loss, scores.arc_scores, head_labels, word_mask),
                (config.span_weight, compute_span_loss, scores.span_scores, span_labels, word_mask),
                (config.implicit_weight, compute_span_loss, scores.implicit_scores, implicit_labels, word_mask),
                (config.opinion_weight, compute_span_loss, opinion_scores, opinion_labels, word_mask[mention_rows]),
            )
            if predicted is not None and expected is not None
        ]
        if topic_inputs is not None and embeddings is not None:
            losses.append(self._compute_topic_losses(embeddings, **topic_inputs))
        if labels is not None:
            losses.append(nn.functional.cross_entropy(logits.float(), labels, reduction="sum") / max(len(labels), 1))
        return LAGCNOutput(
            loss=torch.stack(losses).sum() if losses else None,
            logits=logits,
            opinion_scores=opinion_scores if "opinions" in self.config.trained_heads else None,
            hidden_states=encoded.hidden_states,
            attentions=encoded.attentions or None,
        )
