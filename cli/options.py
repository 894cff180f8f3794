"""The flags that several commands share, and the objects that are built from them."""

from __future__ import annotations

import argparse
import logging
import os
import sys
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lagcn.errors_lagcn import InputError, LAGCNError, OutputError
from lagcn.records_lagcn import Record
from lagcn.runtime.loading import DTYPES, RUNTIMES

if TYPE_CHECKING:
    from lagcn.options_lagcn import PredictionOptions
    from lagcn.preprocess.readers import ReadOptions
    from lagcn.runtime.router import Router

logger = logging.getLogger(__name__)


def add_model_options(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `create_router` reads."""
    group = parser.add_argument_group("model")
    group.add_argument(
        "--model",
        help="en, pt, a directory or OWNER/NAME[@REVISION] (default: en or pt, by each text's language)",
    )
    group.add_argument(
        "--runtime", choices=RUNTIMES, default="auto", help="auto is the fastest; torch is the reference"
    )
    group.add_argument("--device", help="cpu, cuda, cuda:1, ... (default: a CUDA GPU if there is one)")
    group.add_argument("--threads", type=parse_positive_integer, help="the number of ONNX threads (default: all cores)")
    group.add_argument("--dtype", choices=DTYPES, help="the type that PyTorch computes in (default: float16 on a GPU)")
    group.add_argument("--max-batch-tokens", type=parse_positive_integer, metavar="N", help="the size of a batch")


def get_load_options(args: argparse.Namespace) -> dict[str, Any]:
    """Return the keyword arguments of `load_predictor` for the flags of `add_model_options`."""
    return {name: getattr(args, name) for name in ("runtime", "device", "threads", "dtype", "max_batch_tokens")}


def create_router(args: argparse.Namespace) -> Router:
    """Return the router for the flags of `add_model_options`."""
    from lagcn.runtime.router import Router

    return Router(args.model, **get_load_options(args))


def add_prediction_options(parser: argparse.ArgumentParser) -> None:
    """Add `--topics` and `--no-implicit`, which `create_prediction_options` reads."""
    group = parser.add_argument_group("prediction")
    group.add_argument("--topics", metavar="FILE|NAME", help="assign topics from this file or built-in list")
    group.add_argument(
        "--no-implicit",
        dest="implicit",
        action="store_const",
        const=False,
        help="omit the opinions that name no aspect",
    )


def create_prediction_options(args: argparse.Namespace) -> PredictionOptions:
    """Return the options for whichever of `--terms`, `--topics`, `--no-implicit` and `--on-error` a command has."""
    from lagcn.options_lagcn import PredictionOptions
    from lagcn.preprocess.readers import read_lines, read_topics

    flags = vars(args)
    return PredictionOptions.from_arguments(
        terms=read_lines(flags["terms"]) if flags.get("terms") else None,
        topics=None if flags.get("topics") is None else read_topics(flags["topics"]),
        implicit=flags.get("implicit"),
        errors_as_records=flags.get("on_error") == "skip",
    )


def add_input_options(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `create_read_options` reads."""
    group = parser.add_argument_group("input")
    group.add_argument(
        "--text-column", "--text_column", action="append", metavar="NAME", help="a column of texts; may be repeated"
    )
    group.add_argument("--format", help="the input's format, such as csv, jsonl or text (default: by name and content)")
    group.add_argument("--encoding", help="such as cp850 or latin-1 (default: UTF-8, UTF-16 or Windows-1252)")
    group.add_argument("--sheet", help="read only this sheet of a workbook")
    group.add_argument("--split", help="the split of a data set")
    group.add_argument(
        "--label-map", type=_parse_label_map, default={}, metavar="MAP", help="such as 0=negative,1=neutral,2=positive"
    )
    group.add_argument("--on-error", choices=("stop", "skip"), default="stop", help="skip lists invalid rows")


def add_source_options(parser: argparse.ArgumentParser) -> None:
    """Add the arguments that `read_source` reads: `args.files`, `--dataset-name` and the input flags."""
    parser.add_argument("files", nargs="*", metavar="FILE", help="input files or directories; - is standard input")
    parser.add_argument(
        "--dataset-name", "--dataset_name", metavar="NAME", help="a datasets name or directory, instead of FILE"
    )
    add_input_options(parser)


def create_read_options(args: argparse.Namespace, skipped_rows: list[str] | None = None, **fields: Any) -> ReadOptions:
    """Return the reader's options. Rows that `--on-error skip` omits are logged, and counted in `args.skipped`.

    Args:
        args: The flags of `add_input_options`.
        skipped_rows: A list that receives the error message of each omitted row.
        fields: Other attributes of `ReadOptions`.

    Returns:
        The options.
    """
    from lagcn.preprocess.readers import ReadOptions

    args.skipped = 0

    def log_skipped_row(error: LAGCNError) -> None:
        args.skipped += 1
        logger.warning("skipped %s", error)
        if skipped_rows is not None:
            skipped_rows.append(str(error))

    flags = {name: getattr(args, name) for name in ("text_column", "format", "encoding", "sheet", "split", "label_map")}
    return ReadOptions(**flags | fields, on_skip=log_skipped_row if args.on_error == "skip" else None)


def get_input_paths(args: argparse.Namespace) -> list[str]:
    """Return what `read_source` reads: the files, the data set's name, or "-" for standard input."""
    return args.files or [args.dataset_name or "-"]


def read_source(args: argparse.Namespace, **fields: Any) -> Iterator[Record]:
    """Read the input that the arguments of `add_source_options` name.

    Args:
        args: The parsed command line.
        fields: Other attributes of `ReadOptions`.

    Returns:
        The records, in order.
    """
    from lagcn.preprocess.readers import read_dataset, read_files

    if args.files and args.dataset_name:
        raise InputError("give a file or --dataset-name, not both")
    if args.dataset_name:
        return read_dataset(args.dataset_name, create_read_options(args, **fields))
    if not args.files and sys.stdin.isatty():
        raise InputError("there is no input: give a file, or pipe one in")
    return read_files(get_input_paths(args), create_read_options(args, **fields))


def read_for_output(
    output: Path, output_format: str | None, read: Callable[..., Iterator[Record]]
) -> tuple[Iterator[Record], str]:
    """Start reading, and choose the format of an output file.

    Args:
        output: The output file, whose suffix selects the format by default.
        output_format: The format that the user named, if any.
        read: Returns the records, given attributes of `ReadOptions`.

    Returns:
        The records and the format. A CSV gets semicolons if the input has them, or the locale is Portuguese.
    """
    from lagcn.writers.delimited import choose_csv_format
    from lagcn.writers.formats import infer_output_format

    if output_format or infer_output_format(output) != "csv":
        return read(), output_format or infer_output_format(output)
    delimiters: list[str] = []
    records = read(on_delimiter=delimiters.append)
    first_records = list(islice(records, 1))
    if (output_format := choose_csv_format(*delimiters[:1])) != "csv":
        logger.info("%s: writing semicolons and decimal commas; `output_format` csv writes commas", output)
    return chain(first_records, records), output_format


def check_output(output: Path, *inputs: str | Path | None) -> None:
    """Raise `OutputError`, before any work is done, if `output` is one of `inputs` or cannot be written."""
    if output.exists() and not output.is_file():
        raise OutputError(f"the output {output} is a directory or a device; name a file")
    if not output.resolve().parent.is_dir():
        raise OutputError(f"the output directory {output.parent} does not exist")
    for input_path in inputs:
        is_parquet_directory = output.suffix == ".parquet" and input_path and Path(input_path).is_dir()
        if is_parquet_directory and output.resolve().is_relative_to(Path(str(input_path)).resolve()):
            raise OutputError(f"the output {output} would become part of the input {input_path}; choose another path")
        if input_path and output.exists():
            is_input = (
                os.path.samestat(output.stat(), os.fstat(0))
                if input_path == "-"
                else Path(input_path).exists() and output.samefile(input_path)
            )
            if is_input:
                raise OutputError(f"the output {output} is also an input; choose another name")


def parse_positive_integer(text: str) -> int:
    """Convert a flag's value, as an argparse `type`."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive integer")
    return int(text)


def _parse_label_map(text: str) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in text.split(",")]
    if not all(value.strip() and label.strip() for value, _, label in pairs):
        raise argparse.ArgumentTypeError(f"{text!r} is not like 0=negative,1=neutral,2=positive")
    return {value.strip(): label.strip() for value, _, label in pairs}
