"""Draw how the model classified each aspect of one text."""

from __future__ import annotations

import argparse
import logging
from pathlib import Path

from lagcn.cli.options import (
    add_model_options,
    add_prediction_options,
    check_output,
    create_prediction_options,
    create_router,
)

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's flags."""
    parser.add_argument("--text", required=True, help="the sentence or review")
    parser.add_argument("--aspect", action="append", help="classify this aspect instead of extracting; repeatable")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.html", help="the page to write")
    add_prediction_options(parser)
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    """Write the page."""
    from lagcn.records_lagcn import Record
    from lagcn.views.explanation import build_explanation_page

    check_output(args.output, args.topics)
    record, options = Record.from_dict({"text": args.text, "aspects": args.aspect}), create_prediction_options(args)
    output, explanations = create_router(args).explain(record, options)
    build_explanation_page(output, explanations).save(args.output)
    if not explanations:
        logger.warning("lagcn: nothing to explain: %s", output.error or "no aspect was found in the text")
