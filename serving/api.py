"""The JSON API's routes and OpenAPI schema."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.exceptions import HTTPException

from lagcn import __version__
from lagcn.serving.authentication import DOCS_STATIC_PATH, ApiKeyMiddleware
from lagcn.serving.catalog import Catalog
from lagcn.serving.limits import DEFAULT_API_LIMITS, ApiLimits
from lagcn.serving.metrics import ServerMetrics
from lagcn.serving.prediction import PredictionService, create_json_response
from lagcn.serving.schemas import ErrorOutput, HealthOutput, InfoOutput, ModelInfo, PredictRequest, RecordOutput

_PREDICT_ERRORS = {
    408: "The body arrived too slowly.",
    413: "The body, the list of inputs or a single text is over its limit.",
    422: "The body or a parameter is invalid, or the model lacks a requested task.",
    429: "The server is at its concurrency limit.",
}


def create_api(catalog: Catalog, *, api_key: str | None = None, limits: ApiLimits = DEFAULT_API_LIMITS) -> FastAPI:
    """Create the ASGI application.

    Args:
        catalog: The served models.
        api_key: If given, every route needs it, except `/health` and the documentation.
        limits: The limits of `POST /predict`.

    Returns:
        The application. The key also protects whatever is mounted on it.
    """
    api = FastAPIOffline(
        title="lagcn",
        summary="Aspect-based sentiment analysis of reviews.",
        version=__version__,
        redoc_url=None,
        static_url=DOCS_STATIC_PATH,
    )
    metrics = ServerMetrics()
    service = PredictionService(catalog, limits, metrics)
    security: dict[str, Any] = {"security": [{"apiKey": []}]} if api_key else {}
    errors = {401: "The API key is missing or wrong."} if api_key else {}

    # The plain route matches first, which saves FastAPI's dependency resolution. The typed one supplies the schema.
    api.add_route("/predict", service.handle_request, methods=["POST"], include_in_schema=False)
    request_schema = PredictRequest.model_json_schema(ref_template="#/components/schemas/{model}")
    request_definitions = request_schema.pop("$defs")
    request_body = {"required": True, "content": {"application/json": {"schema": request_schema}}}

    @api.post(
        "/predict",
        response_model=list[RecordOutput],
        responses=_describe_errors(errors | _PREDICT_ERRORS),
        openapi_extra={"requestBody": request_body, **security},
    )
    async def predict(request: Request) -> Response:
        """Return one record per input, in order."""
        return await service.handle_request(request)

    @api.get("/health")
    async def get_health() -> HealthOutput:
        """Respond once the models are loaded."""
        return HealthOutput(status="ok")

    @api.get("/info", responses=_describe_errors(errors), openapi_extra=security)
    async def get_info() -> InfoOutput:
        """List the served models, the built-in topic lists and the limits."""
        return InfoOutput(
            version=__version__,
            default_model=catalog.default_model,
            models=[
                ModelInfo(name=name, labels=list(p.labels), tasks=list(p.task_names), runtime=p.backend.name)
                for name, p in catalog.predictors.items()
            ],
            topic_lists=list(catalog.topic_lists),
            limits=asdict(limits),
        )

    metrics_errors: dict[int | str, Any] = {
        status: {"description": description, "content": {"application/json": {}}}
        for status, description in errors.items()
    }

    @api.get("/metrics", response_class=PlainTextResponse, responses=metrics_errors, openapi_extra=security)
    async def get_metrics() -> Response:
        """Return the metrics in Prometheus's text format."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    @api.exception_handler(HTTPException)
    async def handle_http_error(_: Request, error: HTTPException) -> Response:
        return create_json_response({"error": error.detail}, error.status_code, error.headers)

    schema = api.openapi()
    schema["components"]["schemas"].update(request_definitions)
    if api_key:
        schema["components"]["securitySchemes"] = {"apiKey": {"type": "http", "scheme": "bearer"}}
        api.add_middleware(ApiKeyMiddleware, api_key=api_key)
    api.openapi = lambda: schema  # type: ignore[method-assign]
    return api


def _describe_errors(descriptions: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": ErrorOutput, "description": description} for status, description in descriptions.items()}
