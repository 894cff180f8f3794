"""Find the aspects of reviews, and how people feel about each."""

from __future__ import annotations

import argparse
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lagcn.cli.options import (
    add_model_options,
    add_prediction_options,
    add_source_options,
    check_output,
    create_prediction_options,
    create_router,
    get_input_paths,
    read_for_output,
    read_source,
)
from lagcn.errors_lagcn import InputError, OutputError
from lagcn.records_lagcn import Aspect, Record
from lagcn.runtime.checkpoint import BUNDLED_MODELS, Checkpoint
from lagcn.utils.hashing import compute_digest
from lagcn.writers.formats import FORMAT_BY_SUFFIX, OUTPUT_FORMATS

if TYPE_CHECKING:
    from lagcn.options_lagcn import PredictionOptions
    from lagcn.streaming_lagcn import PredictFunction

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    add_source_options(parser)
    parser.add_argument("--text", action="append", help="a text to analyse, instead of FILE; may be repeated")
    aspect_flags = parser.add_mutually_exclusive_group()
    aspect_flags.add_argument("--aspect", action="append", help="classify this aspect in every text; may be repeated")
    aspect_flags.add_argument("--terms", metavar="FILE", help="search only for these terms, one a line")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help=f"a file: {', '.join(FORMAT_BY_SUFFIX)}")
    parser.add_argument("--output-format", choices=OUTPUT_FORMATS, help="default: by the suffix of OUT")
    parser.add_argument("--resume", action="store_true", help="continue an interrupted job that wrote to OUT")
    add_prediction_options(parser)
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    """Predict in this process or, under a distributed launcher, in every rank."""
    options = create_prediction_options(args)
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        _run_job(args, options, lambda records: create_router(args)(records, options))
        return
    from lagcn.runtime.distributed import DistributedPredictor
    from lagcn.utils.cpu import count_available_cores

    ranks = DistributedPredictor()
    args.device = args.device or ("cpu" if ranks.state.device.type == "cpu" else str(ranks.state.device))
    args.threads = args.threads or max(1, count_available_cores() // int(os.environ.get("LOCAL_WORLD_SIZE", 1)))
    predict = partial(create_router(args), options=options)
    if not ranks.state.is_main_process:
        ranks.run_worker(predict)
        return
    try:
        _run_job(args, options, partial(ranks.run_main, predict))
    finally:
        ranks.stop_workers()


def _run_job(args: argparse.Namespace, options: PredictionOptions, predict: PredictFunction) -> None:
    if args.text and (args.files or args.dataset_name):
        raise InputError("give `text` or a file, not both")
    if args.output is None or str(args.output) == "-":
        _predict_to_standard_output(args, predict)
    else:
        _predict_to_file(args, options, predict)
    if getattr(args, "skipped", 0):
        logger.warning("%s invalid rows were omitted.", f"{args.skipped:,}")


def _predict_to_standard_output(args: argparse.Namespace, predict: PredictFunction) -> None:
    from lagcn.writers.output import write_to_standard_output

    if args.resume:
        raise OutputError("`resume` needs the interrupted job's `output`")
    outputs, is_terminal = predict(_read_input(args)), sys.stdout.isatty()
    output_format = args.output_format or ("table" if is_terminal else "jsonl")
    write_to_standard_output(outputs if is_terminal else _show_progress(outputs), output_format)


def _predict_to_file(args: argparse.Namespace, options: PredictionOptions, predict: PredictFunction) -> None:
    from lagcn.writers.resumable import ResumableOutput

    input_paths = [*([] if args.text else get_input_paths(args)), args.terms, args.topics]
    check_output(args.output, *input_paths)
    records, output_format = read_for_output(args.output, args.output_format, partial(_read_input, args))
    output = ResumableOutput(
        args.output.resolve(), output_format, _compute_settings_digest(args, options, output_format)
    )
    check_output(output.partial_path, *input_paths)
    with output.acquire_lock():
        if args.resume:
            output.skip_finished_records(records)
        inputs, model_inputs = tee(records)
        output.write((next(inputs), record) for record in _show_progress(predict(model_inputs), output.record_count))


def _show_progress(records: Iterable[Record], initial_count: int = 0) -> Iterable[Record]:
    from tqdm import tqdm

    return tqdm(records, unit=" records", disable=None, delay=1, initial=initial_count)


def _read_input(args: argparse.Namespace, **read_options: Any) -> Iterator[Record]:
    if args.text:
        records: Iterator[Record] = (Record(text).validate() for text in args.text)
    else:
        records = read_source(args, for_prediction=True, **read_options)
    if not args.aspect:
        return records
    aspects = tuple(map(Aspect, args.aspect))
    return (
        replace(record, aspects=(*(record.aspects or ()), *aspects), complete=False, implicit_complete=False).validate()
        for record in records
    )


def _compute_settings_digest(args: argparse.Namespace, options: PredictionOptions, output_format: str) -> str:
    """`errors_as_records` is left out, so that a job that stopped at an invalid row can resume and skip it."""
    model_digests = [
        Checkpoint.find(name).compute_digest() for name in ([args.model] if args.model else BUNDLED_MODELS)
    ]
    settings = replace(options, errors_as_records=False), output_format, args.runtime, getattr(args, "dtype", None)
    return compute_digest([], ascii(settings), *model_digests)
