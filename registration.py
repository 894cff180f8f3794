"""Tells transformers' auto classes about LA-GCN, and `save_pretrained` to ship its code."""

from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer
from transformers.pipelines import PIPELINE_REGISTRY

from .configuration_lagcn import LAGCNConfig
from .modeling_lagcn import LAGCNModel
from .pipeline_lagcn import AspectSentimentPipeline
from .tokenization_lagcn import LAGCNTokenizer

__all__ = ["AspectSentimentPipeline", "LAGCNConfig", "LAGCNModel", "LAGCNTokenizer"]

AutoConfig.register(LAGCNConfig.model_type, LAGCNConfig, exist_ok=True)
AutoModel.register(LAGCNConfig, LAGCNModel, exist_ok=True)
AutoModelForSequenceClassification.register(LAGCNConfig, LAGCNModel, exist_ok=True)
AutoTokenizer.register(LAGCNConfig, LAGCNTokenizer, exist_ok=True)
PIPELINE_REGISTRY.register_pipeline("aspect-sentiment", AspectSentimentPipeline, pt_model=AutoModel, type="text")
del AspectSentimentPipeline._registered_impl  # type: ignore[attr-defined]  # it would save one pipeline in place of both
LAGCNConfig.register_for_auto_class()
LAGCNModel.register_for_auto_class()
LAGCNTokenizer.register_for_auto_class()
