"""Serve the JSON API, and an app for the browser that takes a review or a file."""

from __future__ import annotations

import argparse

from lagcn.cli.options import add_model_options, create_router, parse_positive_integer
from lagcn.serving.limits import DEFAULT_API_LIMITS, ApiLimits
from lagcn.utils.extras import require_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's flags."""
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    parser.add_argument("--port", type=int, help="default: the first free one from 7860")
    parser.add_argument("--no-ui", dest="ui", action="store_false", help="serve only the JSON API")
    parser.add_argument("--api-key", metavar="KEY", help="require this key (default: $LAGCN_API_KEY, if it is set)")
    parser.add_argument(
        "--max-concurrent-requests",
        type=parse_positive_integer,
        default=DEFAULT_API_LIMITS.max_concurrent_requests,
        metavar="N",
        help="further requests get status 429 (default: %(default)s)",
    )
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    """Serve until SIGINT or SIGTERM."""
    if args.ui:
        require_extra("serve", "the app, which --no-ui omits,", "gradio")
    require_extra("api", "the API", "fastapi", "fastapi_offline", "prometheus_client", "uvicorn")
    from lagcn.serving.server import serve

    limits = ApiLimits(max_concurrent_requests=args.max_concurrent_requests)
    serve(create_router(args), host=args.host, port=args.port, ui=args.ui, api_key=args.api_key, limits=limits)
