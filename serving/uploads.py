"""The app's uploads and their results, in private directories that only a random token addresses.

Gradio's own file cache is not used: every caller shares it, and it names files by their content.
"""

from __future__ import annotations

import asyncio
import re
import secrets
import shutil
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from lagcn.errors_lagcn import InputError
from lagcn.serving.limits import MAX_FILE_BYTES, MAX_UPLOADS, UPLOAD_LIFETIME_SECONDS
from lagcn.serving.request_body import stream_body

_CLEANUP_INTERVAL_SECONDS = 60
_RESULT_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    # A report gets an origin of its own, even in its own tab.
    "Content-Security-Policy": "sandbox allow-scripts allow-downloads allow-modals",
}


@dataclass
class Upload:
    """One uploaded file.

    Attributes:
        name: The user's name for the file, which is never used as a path.
        result_paths: The files that may be downloaded, by their URL below the token.
        is_stop_requested: Whether a running analysis should end at its next step.
    """

    token: str
    name: str
    directory: Path
    last_use: float = field(default_factory=time.monotonic)
    result_paths: dict[str, Path] = field(default_factory=dict)
    is_stop_requested: bool = False

    @property
    def path(self) -> Path:
        """The stored file. It keeps the suffix, from which the readers infer the format."""
        suffix = PurePosixPath(self.name).suffix.lower()
        return self.directory / f"upload{suffix if re.fullmatch(r'[.][a-z]{1,10}', suffix) else ''}"

    def reset_results(self) -> Path:
        """Delete the previous results, and return a new directory, so that no old URL shows new content."""
        self.result_paths.clear()
        for directory in self.directory.glob("results-*"):
            shutil.rmtree(directory, ignore_errors=True)
        return Path(tempfile.mkdtemp(prefix="results-", dir=self.directory))

    def publish_result(self, path: Path) -> str:
        """Make a finished file downloadable, and return its URL relative to the app."""
        key = path.relative_to(self.directory).as_posix()
        self.result_paths[key], self.last_use = path, time.monotonic()
        return f"uploads/{self.token}/{key}"


class UploadStore:
    """Keeps each upload until its page deletes it, it is unused for `UPLOAD_LIFETIME_SECONDS`, or the server stops."""

    def __init__(self) -> None:
        self._root = tempfile.TemporaryDirectory(prefix="lagcn-uploads-", ignore_cleanup_errors=True)
        self._uploads: dict[str, Upload] = {}
        self.routes = [
            Route("/uploads", self._handle_upload, methods=["POST"]),
            Route("/uploads/{token}", self._handle_deletion, methods=["DELETE"]),
            Route("/uploads/{token}/{key:path}", self._handle_download, methods=["GET"]),
        ]

    def get_upload(self, token: str | None) -> Upload:
        """Return the upload and postpone its expiry, or raise `InputError`."""
        if (upload := self._uploads.get(token or "")) is None:
            raise InputError("the server no longer has the file; choose it again" if token else "choose a file first")
        upload.last_use = time.monotonic()
        return upload

    def delete_upload(self, token: str) -> None:
        """Delete an upload and its results, if it exists."""
        if upload := self._uploads.pop(token, None):
            upload.is_stop_requested = True
            shutil.rmtree(upload.directory, ignore_errors=True)

    @asynccontextmanager
    async def run_cleanup(self) -> AsyncIterator[None]:
        """Delete expired uploads during the block, and all of them after it."""
        task = asyncio.create_task(self._delete_expired_uploads())
        try:
            yield
        finally:
            task.cancel()
            self._root.cleanup()

    async def _delete_expired_uploads(self) -> None:
        while True:
            await asyncio.sleep(_CLEANUP_INTERVAL_SECONDS)
            for upload in list(self._uploads.values()):
                if time.monotonic() - upload.last_use > UPLOAD_LIFETIME_SECONDS:
                    self.delete_upload(upload.token)

    async def _handle_upload(self, request: Request) -> Response:
        # Another site's page cannot send a custom header without a preflight request, which is refused.
        if not (name := unquote(request.headers.get("x-file-name", ""))[-255:]):
            raise HTTPException(422, "the X-File-Name header is missing")
        if len(self._uploads) >= MAX_UPLOADS:
            raise HTTPException(429, f"the server already holds {MAX_UPLOADS} files; try again later")
        upload = Upload(secrets.token_urlsafe(32), name, Path(tempfile.mkdtemp(dir=self._root.name)))
        self._uploads[upload.token] = upload
        try:
            with upload.path.open("wb") as file:
                async for chunk in stream_body(request, MAX_FILE_BYTES):
                    file.write(chunk)
        except BaseException as error:
            self.delete_upload(upload.token)
            if isinstance(error, ClientDisconnect | OSError):
                raise HTTPException(507, "the server could not store the whole file") from None
            raise
        return JSONResponse({"token": upload.token}, 201)

    async def _handle_deletion(self, request: Request) -> Response:
        self.delete_upload(request.path_params["token"])
        return Response(status_code=204)

    async def _handle_download(self, request: Request) -> Response:
        upload = self._uploads.get(request.path_params["token"])
        if upload is None or (path := upload.result_paths.get(request.path_params["key"])) is None:
            raise HTTPException(404, "these results were deleted; analyse the file again")
        upload.last_use = time.monotonic()
        return FileResponse(path, headers=_RESULT_HEADERS)
