"""The transformers pipelines that `lagcn.load` returns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from lagcn.api.options import resolve_topics
from lagcn.errors_lagcn import ModelError
from lagcn.options_lagcn import DEFAULT_OPTIONS, PredictionOptions
from lagcn.records_lagcn import Record
from lagcn.registration import AspectSentimentPipeline
from lagcn.runtime.router import Router


class InstalledPipeline(AspectSentimentPipeline):
    """The remote code's pipeline, whose `topics` may also be a file or the name of a built-in list."""

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return super()._sanitize_parameters(**{**kwargs, "topics": resolve_topics(kwargs.get("topics"))})


class RoutingPipeline(InstalledPipeline):
    """Sends each text to the bundled model for its language. `model` and `tokenizer` are the English model's."""

    def __init__(self, *args: Any, router: Router, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.predictor: Any = router

    def preprocess(self, input_: Sequence[Record], options: PredictionOptions = DEFAULT_OPTIONS) -> Any:  # type: ignore[override]
        """Return the records unchanged: each model splits its own."""
        return input_

    def _forward(self, input_tensors: Any, options: PredictionOptions = DEFAULT_OPTIONS) -> Any:  # type: ignore[override]
        return self.predictor.submit(input_tensors, options)

    def _format_output(self, record: Record, item: Any, **formatting: Any) -> Any:
        output = super()._format_output(record, item, **formatting)
        if record.error and isinstance(output, list) and not any(aspect.error for aspect in record.aspects or ()):
            # A list of aspects has no `error` of its own, and an empty one would read as "no opinion".
            output.append({"aspect": "", "start": None, "end": None, "label": None, "error": record.error})
        return output

    def save_pretrained(self, *args: Any, **kwargs: Any) -> None:
        """Raise `ModelError`: a directory holds one model."""
        raise ModelError('the "auto" pipeline has two models; save lagcn.load("en") or lagcn.load("pt")')
