"""Passes to Gradio only the requests that the app needs, and only small ones."""

from __future__ import annotations

import json
import re

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.routing import Match, Mount
from starlette.types import Message, Receive, Scope, Send

from lagcn.serving.request_body import stream_body

MAX_EVENT_BYTES = 1_000_000
# Omitted are Gradio's uploads, its file cache (shared by every caller and every app), its proxy and its saved states.
_GET_PATHS = re.compile(
    r"/(|config|theme\.css|favicon\.ico|manifest\.json|robots\.txt|(assets|static|svelte)/.+"
    r"|gradio_api/(queue/data|heartbeat/[\w-]+|info/?|app_id))"
)
_POST_PATHS = re.compile(r"/gradio_api/(queue/join|cancel)")


class FilteredMount(Mount):
    """A mount that matches only the listed paths. The others get the API's own 404 or 405."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        """Return `Match.NONE` unless the app's page uses this method and path."""
        paths = {"GET": _GET_PATHS, "HEAD": _GET_PATHS, "POST": _POST_PATHS}.get(scope.get("method", ""))
        return super().matches(scope) if paths and paths.fullmatch(scope["path"]) else (Match.NONE, {})

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Validate the body of a POST request, then pass the request on."""
        if scope["method"] != "POST":
            return await self.app(scope, receive, send)
        try:
            body = b"".join([chunk async for chunk in stream_body(Request(scope, receive), MAX_EVENT_BYTES)])
        except ClientDisconnect:
            return None
        if not _has_only_plain_values(body):
            raise HTTPException(422, "each item of 'data' must be a string, a boolean or a list of strings")
        unread_messages: list[Message] = [{"type": "http.request", "body": body}]

        async def replay_body() -> Message:
            return unread_messages.pop() if unread_messages else await receive()

        return await self.app(scope, replay_body, send)


def _has_only_plain_values(body: bytes) -> bool:
    """Gradio takes an object in any input for a file, and fetches the path or URL that it names."""
    try:
        items = (value if isinstance(value, list) else [value] for value in json.loads(body).get("data", ()))
        return all(isinstance(value, str | bool | None) for values in items for value in values)
    except (ValueError, TypeError, AttributeError, RecursionError):
        return False
