"""Requires the API key on every route that is not listed as public."""

from __future__ import annotations

import base64
import hmac

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from lagcn.errors_lagcn import InputError

DOCS_STATIC_PATH = "/docs/static"
_PUBLIC_PATHS = frozenset({"/health", "/docs", "/openapi.json"})
_API_PATHS = frozenset({"/predict", "/info", "/metrics"})


def validate_api_key(api_key: str | None) -> None:
    """Raise `InputError` for a key that no header can carry, or an empty one, as an unset shell variable gives."""
    if api_key is not None and not (api_key and all("!" <= character <= "~" for character in api_key)):
        raise InputError("`api_key` must be one or more ASCII letters, digits or punctuation marks, without spaces")


class ApiKeyMiddleware:
    """Accepts the key as a Bearer token, or as the password of Basic authentication, which browsers prompt for."""

    def __init__(self, app: ASGIApp, api_key: str) -> None:
        self._app, self._api_key = app, api_key.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_public(scope["path"]) or self._is_authorized(Headers(scope=scope)):
            return await self._app(scope, receive, send)
        challenge = "Bearer" if scope["path"] in _API_PATHS else 'Basic realm="lagcn: the password is the API key"'
        message = "the API key is missing or wrong: send 'Authorization: Bearer KEY', or enter it as the password"
        return await JSONResponse({"error": message}, 401, {"WWW-Authenticate": challenge})(scope, receive, send)

    def _is_authorized(self, headers: Headers) -> bool:
        scheme, _, credentials = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return hmac.compare_digest(credentials.strip().encode(), self._api_key)
        # A browser also attaches a remembered password to the requests that other sites' scripts make.
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if scheme.lower() != "basic" or (is_foreign and headers.get("sec-fetch-dest") != "document"):
            return False
        try:
            return hmac.compare_digest(base64.b64decode(credentials).partition(b":")[2], self._api_key)
        except ValueError:
            return False


def _is_public(path: str) -> bool:
    return path in _PUBLIC_PATHS or path.startswith(f"{DOCS_STATIC_PATH}/")
