"""The `aspect-sentiment` and `text-classification` pipelines."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, tee
from typing import Any

import torch
from transformers import Pipeline

from .aspects_lagcn import Entry
from .errors_lagcn import InputError, ModelError
from .inference_lagcn import Backend
from .inputs_lagcn import build_input_record, convert_container
from .mentions_lagcn import Document
from .options_lagcn import DEFAULT_OPTIONS, PredictionOptions
from .pairs_lagcn import unpack_pair, zip_pairs
from .predictor_lagcn import PredictionJob, RecordPredictor
from .records_lagcn import Aspect, Record
from .streaming_lagcn import Prefetcher, split_into_chunks
from .torch_backend_lagcn import TorchBackend

_OPTION_NAMES = ("terms", "topics", "implicit")
_FORMAT_NAMES = ("top_k", "function_to_apply")
_SCORE_FUNCTIONS: dict[str, Callable[[torch.Tensor], torch.Tensor]] = {"sigmoid": torch.sigmoid, "none": torch.clone}


class AspectSentimentPipeline(Pipeline):
    """Extracts and classifies aspects.

    A string gives its list of aspects, and a record (a dict with "text") gives the record with its aspects.
    A list, or a pandas, Polars or Arrow column, gives a list, and any other iterable an iterator; all are batched
    across texts. A missing value is an empty text. `aspects=[...]` names the aspects to classify in each text,
    `terms=[...]` the only ones to search for, and `topics=[...]` the topics to assign. `implicit=False` omits the
    opinions that name no aspect.

    >>> [(entry["aspect"], entry["label"]) for entry in pipe("Great pasta, rude waiter.")]
    [('pasta', 'positive'), ('waiter', 'negative')]
    """

    _argument_names = frozenset({"aspects", *_OPTION_NAMES})
    _load_tokenizer: Any = True
    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False  # type: ignore[assignment]

    def __init__(self, *args: Any, backend: Backend | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not hasattr(self.tokenizer, "segmenter"):
            raise ModelError("this pipeline needs the model's own tokenizer: load it with trust_remote_code=True")
        backend = backend or TorchBackend(self.model, torch.float16 if self.device.type == "cuda" else None)
        self.predictor = RecordPredictor(self.tokenizer.segmenter, backend, self.model.config.to_dict())  # type: ignore[union-attr]

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        request = {name: kwargs[name] for name in ("aspects", *_OPTION_NAMES) if kwargs.get(name) is not None}
        return request, {}, {}

    def __call__(  # type: ignore[override]
        self, inputs: Any, *, batch_size: int | None = None, num_workers: int | None = None, **kwargs: Any
    ) -> Any:
        """`batch_size` and `num_workers` have no effect: batches are made by token count."""
        if unknown := kwargs.keys() - self._argument_names:
            raise InputError(
                f"this pipeline has no argument {min(unknown)}; it takes {', '.join(sorted(self._argument_names))}"
            )
        request, _, formatting = self._sanitize_parameters(**kwargs)
        request, formatting = {**self._preprocess_params, **request}, {**self._postprocess_params, **formatting}
        aspects = request.pop("aspects", None)
        aspects = None if aspects is None else [aspects] if isinstance(aspects, str) else list(aspects)
        inputs = convert_container(inputs)
        is_single = isinstance(inputs, str | Mapping) or not isinstance(inputs, Iterable)
        items, pending_items = tee([inputs] if is_single else inputs)
        records = (self._build_record(item, aspects, "" if is_single else f"input {i}") for i, item in enumerate(items))
        start_job = partial(self._start_job, pending_items, PredictionOptions.from_arguments(**request), formatting)
        outputs = iter(Prefetcher(start_job, split_into_chunks(records)))
        return next(outputs) if is_single else list(outputs) if isinstance(inputs, list | tuple) else outputs

    def _start_job(
        self, items: Iterator[Any], options: PredictionOptions, formatting: dict[str, Any], records: list[Record]
    ) -> _PipelineJob:
        job = self._forward(self.preprocess(records, options=options), options=options)
        return _PipelineJob(self, job, list(islice(items, len(records))), formatting)

    def preprocess(self, input_: Sequence[Record], options: PredictionOptions = DEFAULT_OPTIONS) -> list[Document]:  # type: ignore[override]
        """Split one chunk of records into segments."""
        return self.predictor.build_documents(input_, options)

    def _forward(self, input_tensors: list[Document], options: PredictionOptions = DEFAULT_OPTIONS) -> PredictionJob:  # type: ignore[override]
        return self.predictor.start_job(input_tensors, options)

    def postprocess(self, model_outputs: PredictionJob, items: Sequence[Any], **formatting: Any) -> list[Any]:  # type: ignore[override]
        """Wait for one chunk's predictions, and format each according to the type of its input item."""
        pairs = zip(self._collect_records(model_outputs, **formatting), items, strict=True)
        return [self._format_output(record, item, **formatting) for record, item in pairs]

    def _collect_records(self, job: PredictionJob, **formatting: Any) -> list[Record]:
        return job.collect_results()

    def _build_record(self, item: Any, aspects: Sequence[Any] | None, origin: str) -> Record:
        return build_input_record(item, aspects, origin)

    def _format_output(self, record: Record, item: Any, **formatting: Any) -> Any:
        return record.to_dict() if isinstance(item, Mapping) else record.to_dict()["aspects"]


@dataclass(frozen=True)
class _PipelineJob:
    pipeline: AspectSentimentPipeline
    job: PredictionJob
    items: list[Any]
    formatting: dict[str, Any]

    def collect_results(self) -> list[Any]:
        return self.pipeline.postprocess(self.job, self.items, **self.formatting)


class AspectClassificationPipeline(AspectSentimentPipeline):
    """`text-classification`: classifies the aspect of each input, with the stock pipeline's calls and output shapes.

    An input is `{"text": ..., "text_pair": aspect}`, `"text [SEP] aspect"`, a text with the argument `text_pair`, or,
    in a list, `(text, aspect)`. Its output is `{"label", "score"}`, or a list of them with `top_k`. An input without
    an aspect gives one entry per extracted aspect, labelled like "pasta: positive". With `topics`, each entry also has
    `topic` and `topic_score`.
    """

    # Callers of the stock pipeline often pass the last three, which have no effect here: no text is truncated.
    _argument_names = frozenset({*_FORMAT_NAMES, *_OPTION_NAMES, "truncation", "padding", "max_length"})

    def __call__(self, inputs: Any = None, *, text_pair: Any = None, **kwargs: Any) -> Any:  # type: ignore[override]
        """Classify one input or several.

        Args:
            inputs: One input, or an iterable of them.
            text_pair: One aspect for all texts, or one for each.
            kwargs: `top_k`, `function_to_apply` ("softmax", "sigmoid" or "none"), `terms`, `topics` and `implicit`.

        Returns:
            The output of each input.
        """
        items = kwargs.pop("text", None) if inputs is None else inputs
        if text_pair is not None:
            items = _attach_aspects(convert_container(items), convert_container(text_pair))
        output = super().__call__(items, **kwargs)
        # As in the stock pipeline, a single string's result is wrapped in a list unless the call has `top_k`.
        is_wrapped = isinstance(inputs, str) and "top_k" not in kwargs and _get_pair(items)[1] is not None
        return [output] if is_wrapped else output

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        request, _, _ = super()._sanitize_parameters(**kwargs)
        formatting = {}
        if "top_k" in kwargs:
            top_k = formatting["top_k"] = kwargs["top_k"]
            if top_k is not None and (type(top_k) is not int or top_k < 1):
                raise InputError(f"`top_k` must be a positive integer or None, not {top_k!r}")
        if (function := kwargs.get("function_to_apply")) is not None:
            name = formatting["function_to_apply"] = str(getattr(function, "value", function)).lower()
            if name not in ("softmax", *_SCORE_FUNCTIONS):
                raise InputError(f"`function_to_apply` must be softmax, sigmoid or none, not {function!r}")
        return request, {}, formatting

    def _collect_records(self, job: PredictionJob, function_to_apply: str = "softmax", **_: Any) -> list[Record]:
        records = job.collect_results()
        if function_to_apply not in _SCORE_FUNCTIONS:
            return records

        def replace_scores(aspect: Aspect, entry: Entry) -> Aspect:
            if not entry.mentions:
                return aspect
            scores = _SCORE_FUNCTIONS[function_to_apply](torch.tensor(job.builder.pool_mentions(entry.mentions)[0]))
            return replace(aspect, scores=dict(zip(self.predictor.labels, scores.tolist(), strict=True)))

        return [
            replace(
                record, aspects=tuple(map(replace_scores, record.aspects or (), job.builder.list_entries(document)))
            )
            for record, document in zip(records, job.documents, strict=True)
        ]

    def _build_record(self, item: Any, aspects: Sequence[Any] | None, origin: str) -> Record:
        text, term = _get_pair(item)
        record = super()._build_record(text, None, origin)
        return replace(record, aspects=None if term is None else (Aspect(term),)).validate()

    def _format_output(self, record: Record, item: Any, **formatting: Any) -> Any:
        aspects = record.aspects or ()
        if _get_pair(item)[1] is None:
            return [_build_entry(aspect, f"{aspect.aspect}: {aspect.label}", aspect.score) for aspect in aspects]
        [aspect] = aspects
        entries: list[dict[str, Any]] = [{"label": None, "score": 0.0, "error": f"{aspect.aspect!r} is {aspect.error}"}]
        if aspect.scores:
            scores = sorted(aspect.scores.items(), key=lambda item: (item[0] != aspect.label, -item[1]))
            entries = [_build_entry(aspect, label, score) for label, score in scores]
        return entries[: formatting["top_k"]] if "top_k" in formatting else entries[0]


def _get_pair(item: Any) -> tuple[Any, Any]:
    return (item, item.get("text_pair")) if isinstance(item, Mapping) else unpack_pair(item)


def _attach_aspects(texts: Any, text_pair: Any) -> Any:
    """Return the inputs that the argument `text_pair` describes, in the same kind of container as `texts`."""
    if isinstance(texts, str | Mapping) or not isinstance(texts, Iterable):
        return {"text": texts, "text_pair": text_pair}
    if isinstance(text_pair, str) or not isinstance(text_pair, Iterable):
        items = ({"text": text, "text_pair": text_pair} for text in texts)
        return list(items) if isinstance(texts, list | tuple) else items
    return [{"text": text, "text_pair": term} for text, term in zip_pairs(texts, text_pair)]


def _build_entry(aspect: Aspect, label: str, score: float | None) -> dict[str, Any]:
    entry: dict[str, Any] = {"label": label, "score": score}
    if aspect.implicit:
        entry["implicit"] = True
    if aspect.topics_requested:
        entry["topic"], entry["topic_score"] = aspect.topic, aspect.topic_score
    return entry
