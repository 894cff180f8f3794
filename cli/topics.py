"""Propose a topic list for these reviews, or copy a built-in list, ready to edit."""

from __future__ import annotations

import argparse
import logging
import sys
from pathlib import Path

from lagcn.cli.options import (
    add_model_options,
    add_source_options,
    check_output,
    create_router,
    get_input_paths,
    read_source,
)
from lagcn.errors_lagcn import InputError

logger = logging.getLogger(__name__)

_FORMAT_COMMENT = "# One topic a line, as 'name' or 'name: example; another example'. Use this file with --topics.\n"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_options(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="a topics file (default: standard output)")
    parser.add_argument("--copy", metavar="NAME", help="write this built-in list, such as hotel, instead of a proposal")
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    from lagcn.utils.atomic import open_atomic

    is_copy = args.copy is not None
    if is_copy and (args.files or args.dataset_name):
        raise InputError("give `copy` or reviews, not both")
    output = None if str(args.output) == "-" else args.output
    if output:
        check_output(output, *([] if is_copy else get_input_paths(args)))
    content = _FORMAT_COMMENT + (_read_builtin_list(args.copy) if is_copy else _format_proposal(args))
    if output:
        with open_atomic(output) as stream:
            stream.write(content)
    else:
        sys.stdout.buffer.write(content.encode())


def _read_builtin_list(name: str) -> str:
    from lagcn.preprocess.readers.topics import TOPIC_LISTS_DIRECTORY, list_builtin_topic_lists

    names = list_builtin_topic_lists()
    if name.lower() not in names:
        raise InputError(f"`copy` is {name!r}, which is not a built-in list ({', '.join(names)})")
    return (TOPIC_LISTS_DIRECTORY / f"{name.lower()}.txt").read_text(encoding="utf-8")


def _format_proposal(args: argparse.Namespace) -> str:
    from lagcn.analytics.topic_proposal import build_topic_proposal

    proposal = build_topic_proposal(create_router(args), read_source(args, for_prediction=True))
    if not proposal.topics:
        raise InputError(
            f"found no topic in the {proposal.review_count:,} reviews that could be analysed; "
            "give more reviews, or start from a built-in list with `copy`"
        )
    logger.info(
        "%d topics cover %.0f%% of the %s opinions in %s reviews:",
        len(proposal.topics),
        100 * proposal.coverage,
        f"{proposal.entry_count:,}",
        f"{proposal.review_count:,}",
    )
    for topic, count in zip(proposal.topics, proposal.entry_counts, strict=True):
        logger.info("%5.1f%%  %s", 100 * count / proposal.entry_count, topic.name)
    return "".join(f"{topic.to_line()}\n" for topic in proposal.topics)
