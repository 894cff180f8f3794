"""The configuration of an LA-GCN model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from transformers import AutoConfig, PretrainedConfig

from .errors_lagcn import ModelError
from .tasks_lagcn import FORMAT_VERSION, LABELS

if TYPE_CHECKING:
    # From a local directory, transformers up to 5.5 copies only the files that the entry file imports directly. The
    # config is loaded before the model and the pipelines, so it names their files; `save_pretrained` ships them too.
    from .aspects_lagcn import Entry  # noqa: F401
    from .batching_lagcn import split_into_batches  # noqa: F401
    from .decoding_lagcn import get_tag_id  # noqa: F401
    from .explanation_lagcn import Explanation  # noqa: F401
    from .fusion_lagcn import GraphConvolution  # noqa: F401
    from .graph_lagcn import AspectGraph  # noqa: F401
    from .headings_lagcn import Section  # noqa: F401
    from .heads_lagcn import compute_masked_mean  # noqa: F401
    from .inference_lagcn import EncoderOutput  # noqa: F401
    from .inputs_lagcn import convert_container  # noqa: F401
    from .losses_lagcn import compute_word_loss  # noqa: F401
    from .mentions_lagcn import Mention  # noqa: F401
    from .options_lagcn import PredictionOptions  # noqa: F401
    from .pairs_lagcn import unpack_pair  # noqa: F401
    from .pipeline_lagcn import AspectSentimentPipeline  # noqa: F401
    from .predictor_lagcn import PredictionJob  # noqa: F401
    from .records_lagcn import Opinion  # noqa: F401
    from .segments_lagcn import TextSettings  # noqa: F401
    from .sentences_lagcn import find_sentences  # noqa: F401
    from .streaming_lagcn import Job  # noqa: F401
    from .terms_lagcn import get_word_forms  # noqa: F401
    from .text_lagcn import find_words  # noqa: F401
    from .topics_lagcn import Topic  # noqa: F401
    from .torch_backend_lagcn import run_encoder_stage  # noqa: F401

_CHOICES = {
    "graph_shape": ("star", "tree"),
    "global_features": ("shared", "second_pass"),
    "pooling": ("aspect", "mean"),
}


class LAGCNConfig(PretrainedConfig):
    """LA-GCN over any BERT-like encoder.

    Args:
        encoder_config: The encoder's own configuration.
        parser_config: A second LA-GCN, as a dict, that is carried frozen and supplies tags, trees and spans.
        trained_heads: The trained tasks: "syntax", "spans", "polarity", "opinions", "implicit", "topics".
        use_pruning, use_lexical_attention, use_gcn, use_fusion: The paper's steps 2 to 5.
        graph_shape: "star" joins the reached words straight to the aspect, as the paper's pseudo-code does;
            "tree" keeps the pruned tree's own arcs, as its authors' program does.
        global_features: "shared" marks the aspect in the one pass; "second_pass" is the paper's.
        pooling: Average the fused features over the "aspect", or over the whole sentence ("mean", the paper's).
        max_hops: The largest distance from an aspect in the pruned tree.
        fusion_size: Width of the GCN and of the fused features.
        attention_residual: Whether the fusion's self-attention adds its input to its output. The paper's does not.
        use_implicit: Whether the model has a head for implicit spans.
        topic_size: Width of the topic embeddings, or 0 for no topic head.
        topic_threshold: The cosine similarity below which no topic fits.
        syntax_weight, span_weight, opinion_weight, implicit_weight, topic_weight: Loss weights; polarity has 1.
        embedding_weight: The loss weight of distilled topic embeddings.
    """

    model_type = "lagcn"
    keys_to_ignore_at_inference: ClassVar[list[str]] = ["opinion_scores", "hidden_states", "attentions"]
    sub_configs: ClassVar[dict[str, Any]] = {"encoder_config": AutoConfig}  # type: ignore[misc]

    def __init__(
        self,
        *,
        encoder_config: PretrainedConfig | dict[str, Any] | None = None,
        parser_config: dict[str, Any] | None = None,
        trained_heads: Sequence[str] = (),
        use_pruning: bool = True,
        use_lexical_attention: bool = True,
        use_gcn: bool = True,
        use_fusion: bool = True,
        graph_shape: str = "star",
        global_features: str = "shared",
        pooling: str = "aspect",
        max_hops: int = 4,
        fusion_size: int = 192,
        fusion_heads: int = 6,
        attention_residual: bool = True,
        arc_size: int = 128,
        use_implicit: bool = False,
        topic_size: int = 0,
        topic_threshold: float = 0.5,
        dropout: float = 0.1,
        syntax_weight: float = 0.5,
        span_weight: float = 3.0,
        opinion_weight: float = 2.0,
        implicit_weight: float = 3.0,
        topic_weight: float = 0.3,
        embedding_weight: float = 3.0,
        format_version: int = FORMAT_VERSION,
        **kwargs: Any,
    ) -> None:
        if not isinstance(encoder_config, PretrainedConfig):
            encoder_config = AutoConfig.for_model(**(encoder_config or {"model_type": "bert"}))
        self.encoder_config, self.parser_config = encoder_config, parser_config
        self.trained_heads = list(trained_heads)
        self.use_pruning, self.use_lexical_attention = use_pruning, use_lexical_attention
        self.use_gcn, self.use_fusion = use_gcn, use_fusion
        self.graph_shape, self.global_features, self.pooling = graph_shape, global_features, pooling
        self.max_hops, self.dropout = max_hops, dropout
        self.fusion_size, self.fusion_heads, self.arc_size = fusion_size, fusion_heads, arc_size
        self.syntax_weight, self.span_weight, self.opinion_weight = syntax_weight, span_weight, opinion_weight
        self.attention_residual = attention_residual
        self.use_implicit, self.topic_size, self.topic_threshold = use_implicit, topic_size, topic_threshold
        self.implicit_weight, self.topic_weight, self.embedding_weight = implicit_weight, topic_weight, embedding_weight
        self.format_version = format_version
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise ModelError(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}")
        if fusion_size % fusion_heads:
            raise ModelError(f"fusion_size {fusion_size} must be a multiple of fusion_heads {fusion_heads}")
        if kwargs.get("id2label") is None:
            label_count = kwargs.pop("num_labels", len(LABELS))
            names = LABELS if label_count == len(LABELS) else [f"LABEL_{index}" for index in range(label_count)]
            kwargs["id2label"] = dict(enumerate(names))
        kwargs["label2id"] = {label: int(index) for index, label in kwargs["id2label"].items()}
        kwargs["auto_map"] = {
            "AutoConfig": "configuration_lagcn.LAGCNConfig",
            "AutoModel": "modeling_lagcn.LAGCNModel",
            "AutoModelForSequenceClassification": "modeling_lagcn.LAGCNModel",
        }
        kwargs["custom_pipelines"] = {
            "aspect-sentiment": {"impl": "pipeline_lagcn.AspectSentimentPipeline", "pt": ["AutoModel"]},
            "text-classification": {"impl": "pipeline_lagcn.AspectClassificationPipeline", "pt": ["AutoModel"]},
        }
        super().__init__(**kwargs)

    @property
    def uses_trees(self) -> bool:
        """Whether classification needs a dependency tree."""
        return self.use_lexical_attention or self.use_gcn

    def to_diff_dict(self) -> dict[str, Any]:
        """Return what `config.json` stores. transformers omits its own two default labels, but our default is three."""
        return super().to_diff_dict() | {"id2label": self.id2label, "label2id": self.label2id}
