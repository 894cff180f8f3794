"""`POST /predict`: admission control, validation of each input, and the response."""

from __future__ import annotations

import asyncio
import json
import math
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from lagcn.errors_lagcn import InputError, LAGCNError
from lagcn.options_lagcn import PredictionOptions
from lagcn.records_lagcn import Record
from lagcn.serving.batcher import RequestBatcher, describe_exception, mark_failed
from lagcn.serving.catalog import Catalog
from lagcn.serving.limits import MAX_ASPECTS, MAX_TERM_CHARACTERS, ApiLimits
from lagcn.serving.metrics import ServerMetrics
from lagcn.serving.request_body import stream_body
from lagcn.serving.schemas import PredictParameters, PredictRequest

_CLIENT_CLOSED_REQUEST = 499  # nginx's status for it; only the metrics see it
_DEFAULT_PARAMETERS = PredictParameters.model_validate({})


class _TextTooLongError(InputError):
    """Raised for a text over `max_text_characters`."""


class PredictionService:
    """Handles `POST /predict`. All methods run on the event loop, so the counters need no lock."""

    def __init__(self, catalog: Catalog, limits: ApiLimits, metrics: ServerMetrics) -> None:
        self._catalog, self._limits, self._metrics = catalog, limits, metrics
        self._batcher = RequestBatcher(metrics.batch_size.observe)
        self._bytes_by_request: dict[int, int] = {}
        metrics.requests_in_flight.set_function(lambda: len(self._bytes_by_request))

    async def handle_request(self, request: Request) -> Response:
        """Return the records for a request, or its error."""
        start = time.perf_counter()
        try:
            response = create_json_response(await self._predict(request, await self._receive_body(request)))
            self._metrics.request_seconds.observe(time.perf_counter() - start)
        except HTTPException as error:
            response = create_json_response({"error": error.detail}, error.status_code, error.headers)
        except (ClientDisconnect, ConnectionResetError):
            response = Response(status_code=_CLIENT_CLOSED_REQUEST)
        except Exception as error:
            status = 413 if isinstance(error, _TextTooLongError) else 422 if isinstance(error, LAGCNError) else 500
            response = create_json_response({"error": describe_exception(error)}, status)
        finally:
            self._bytes_by_request.pop(id(request), None)
        self._metrics.requests.labels(response.status_code).inc()
        return response

    async def _receive_body(self, request: Request) -> bytes:
        limits, sizes, chunks = self._limits, self._bytes_by_request, []
        if len(sizes) >= limits.max_concurrent_requests:
            raise _create_overload_error(f"{limits.max_concurrent_requests:,} concurrent requests")
        sizes[id(request)] = 0
        try:
            async with asyncio.timeout(limits.body_timeout_seconds):
                async for chunk in stream_body(request, limits.max_body_bytes):
                    chunks.append(chunk)
                    sizes[id(request)] += len(chunk)
                    if chunk and sum(sizes.values()) > limits.max_concurrent_bytes:
                        raise _create_overload_error(f"{limits.max_concurrent_bytes:,} bytes of concurrent requests")
        except TimeoutError:
            raise HTTPException(408, f"the body did not arrive within {limits.body_timeout_seconds} seconds") from None
        return b"".join(chunks)

    async def _predict(self, request: Request, body: bytes) -> list[dict[str, Any]]:
        parsed = _parse_request(body)
        parameters = parsed.parameters or _DEFAULT_PARAMETERS
        predictor, options = self._catalog.get_predictor(parameters.model), self._build_options(parameters)
        if not isinstance(parsed.inputs, list):
            records = [self._build_record(parsed.inputs, parameters.aspects)]
        elif len(parsed.inputs) > self._limits.max_inputs:
            raise HTTPException(413, f"{len(parsed.inputs):,} inputs exceed the limit of {self._limits.max_inputs:,}")
        else:
            records = [self._build_record_or_error(item, parameters.aspects) for item in parsed.inputs]
        valid_records = [record for record in records if record.error is None]
        predictions = iter(await self._batcher.predict(predictor, valid_records, options, request.is_disconnected))
        outputs = [next(predictions) if record.error is None else record for record in records]
        self._metrics.inputs.inc(len(outputs))
        self._metrics.input_errors.inc(sum(output.error is not None for output in outputs))
        return [output.to_dict() for output in outputs]

    def _build_options(self, parameters: PredictParameters) -> PredictionOptions:
        if parameters.aspects is not None and parameters.terms is not None:
            raise InputError("pass either `aspects` or `terms`, not both")
        if not all(aspect.strip() for aspect in parameters.aspects or ()):
            raise InputError("each of `aspects` must be a word or a phrase")
        topics = parameters.topics
        self._catalog.require_tasks(parameters.model, topics=topics, implicit=parameters.implicit)
        return PredictionOptions.from_arguments(
            terms=parameters.terms,
            topics=self._catalog.get_topic_list(topics) if isinstance(topics, str) else topics,
            implicit=parameters.implicit,
        )

    def _build_record(self, item: Any, aspects: list[str] | None) -> Record:
        if not isinstance(item, str | dict | None):
            raise InputError(f"an input must be a string or an object with 'text', not {type(item).__name__}")
        data = item if isinstance(item, dict) else {"text": item}
        if isinstance(text := data.get("text"), str) and len(text) > self._limits.max_text_characters:
            raise _TextTooLongError(
                f"the text has {len(text):,} characters; the limit is {self._limits.max_text_characters:,}"
            )
        record = Record.from_dict(data if aspects is None else {**data, "aspects": aspects})
        if len(record.aspects or ()) > MAX_ASPECTS:
            raise InputError(f"the record has more than {MAX_ASPECTS} aspects")
        if any(aspect.start is None and len(aspect.aspect) > MAX_TERM_CHARACTERS for aspect in record.aspects or ()):
            raise InputError(f"an aspect without offsets has more than {MAX_TERM_CHARACTERS} characters")
        return record

    def _build_record_or_error(self, item: Any, aspects: list[str] | None) -> Record:
        try:
            return self._build_record(item, aspects)
        except InputError as error:
            data = item if isinstance(item, dict) else {"text": item}
            text = data.get("text")
            # The caller's own fields, such as an id, identify the input that failed.
            fields = Record.from_dict({**data, "text": "", "aspects": None, "heads": None}).fields
            own_fields = {name: value for name, value in fields.items() if name in data}
            return mark_failed(replace(Record(text if isinstance(text, str) else ""), fields=own_fields), str(error))


def create_json_response(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """Return a JSON response in UTF-8. A lone surrogate, which UTF-8 cannot encode, is returned as its JSON escape."""
    body = json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")
    return Response(body, status, headers, "application/json")


def _create_overload_error(limit: str) -> HTTPException:
    return HTTPException(429, f"the server is at its limit of {limit}; retry later", {"Retry-After": "1"})


def _parse_finite_float(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(f"{text[:20]} is not a finite number")
    return value


_JSON_DECODER = json.JSONDecoder(parse_float=_parse_finite_float, parse_constant=_parse_finite_float)


def _parse_request(body: bytes) -> PredictRequest:
    try:
        # Not pydantic's parser: it refuses the lone surrogate that a client leaves when it truncates an emoji.
        data = _JSON_DECODER.decode(body.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"the body is not valid JSON in UTF-8: {error}") from None
    try:
        return PredictRequest.model_validate(data)
    except ValidationError as error:
        raise InputError(_describe_validation_error(error)) from None


def _describe_validation_error(error: ValidationError) -> str:
    messages: dict[str, list[str]] = {}
    for detail in error.errors(include_input=False)[:10]:
        # The location's other parts name the members of a union.
        path = detail["loc"][: 2 if detail["loc"][:1] == ("parameters",) else 1]
        message = "Input should be an object" if detail["type"] == "model_type" else detail["msg"]
        messages.setdefault(".".join(map(str, path)) or "body", []).append(message)
    return "; ".join(f"`{path}`: {', or '.join(dict.fromkeys(causes))}" for path, causes in messages.items())
