"""Starts and stops the HTTP server."""

from __future__ import annotations

import ipaddress
import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Iterable
from contextlib import ExitStack
from typing import TYPE_CHECKING

import uvicorn
from starlette.types import ASGIApp

from lagcn.errors_lagcn import InputError, LAGCNError
from lagcn.serving.api import create_api
from lagcn.serving.authentication import validate_api_key
from lagcn.serving.catalog import Catalog
from lagcn.serving.limits import DEFAULT_API_LIMITS, ApiLimits

if TYPE_CHECKING:
    from lagcn.runtime.router import Router

logger = logging.getLogger(__name__)

_DEFAULT_PORTS = range(7860, 7960)
_KEEP_ALIVE_SECONDS = 75  # above the usual 60 of load balancers, which must be the side that closes a connection


class Server:
    """A server that runs on its own thread. `serve` creates it.

    Attributes:
        url: The root URL, with a final slash.
    """

    def __init__(self, application: ASGIApp, listener: socket.socket) -> None:
        self.host, self.port = listener.getsockname()[:2]
        self.url = f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}/"
        # No access log: a query string may contain text.
        config = uvicorn.Config(
            application, access_log=False, log_config=None, ws="none", timeout_keep_alive=_KEEP_ALIVE_SECONDS
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), name="lagcn-server", daemon=True)
        self._thread.start()
        while not self._server.started:
            if not self._thread.is_alive():
                raise LAGCNError("the server failed to start; its log has the cause")
            time.sleep(0.01)

    def wait(self) -> None:
        """Block until SIGTERM or SIGINT, then until the requests in flight finish. A second SIGINT abandons them."""
        with ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():
                for number in (signal.SIGINT, signal.SIGTERM):
                    stack.callback(signal.signal, number, signal.signal(number, self._server.handle_exit))
            while self._thread.is_alive():
                self._thread.join(0.2)  # Windows delivers no signal during a join without a timeout

    def close(self) -> None:
        """Refuse new connections, and return when the requests in flight have finished."""
        self._server.should_exit = True
        self._thread.join()


def serve(
    router: Router,
    *,
    host: str | None = None,
    port: int | None = None,
    block: bool = True,
    ui: bool = True,
    api_key: str | None = None,
    limits: ApiLimits = DEFAULT_API_LIMITS,
) -> Server:
    """Serve the JSON API and the app.

    Args:
        router: The models.
        host: The address to listen on. By default `GRADIO_SERVER_NAME`, which a Space sets, or else loopback.
        port: By default `GRADIO_SERVER_PORT`, or else the first free port from 7860. 0 takes any free port.
        block: Whether to return only after shutdown.
        ui: Whether to serve the app, which needs Gradio.
        api_key: The key that clients must send. By default `LAGCN_API_KEY`, or else none.
        limits: The limits of `POST /predict`.

    Returns:
        The server, still running if `block` is false.
    """
    api_key = os.environ.get("LAGCN_API_KEY") if api_key is None else api_key
    validate_api_key(api_key)
    if port is None and os.environ.get("GRADIO_SERVER_PORT"):
        port = int(os.environ["GRADIO_SERVER_PORT"])
    if port is not None and not 0 <= port < 2**16:
        raise InputError(f"`port` must be from 0 to 65535, not {port}")
    catalog = Catalog(router)
    api = create_api(catalog, api_key=api_key, limits=limits)
    if ui:
        from lagcn.serving.app import mount_app

        mount_app(api, catalog)
    host = host or os.environ.get("GRADIO_SERVER_NAME") or "127.0.0.1"
    server = Server(api, _open_listener(host, _DEFAULT_PORTS if port is None else [port]))
    logger.info("Serving %s (API documentation: %sdocs)", server.url, server.url)
    if api_key is None and not ipaddress.ip_address(server.host).is_loopback:
        logger.warning("Anyone who can reach this address can use the server; `api_key` restricts that.")
    if block:
        server.wait()
    return server


def _open_listener(host: str, ports: Iterable[int]) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            listener = socket.create_server((host.strip("[]"), port), family=family, backlog=2048)
        except OSError as error:
            cause = error.strerror or str(error)
        else:
            # Connections inherit it. Without it, a response's body can wait 40 ms for the header's acknowledgement.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise InputError(f"cannot listen on `host` {host} and `port` {port}: {cause.partition(' (')[0]}")
