"""Convert any file that lagcn reads to JSON Lines or another output format."""

from __future__ import annotations

import argparse
import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lagcn.cli.options import add_source_options, check_output, get_input_paths, read_for_output, read_source
from lagcn.records_lagcn import Record
from lagcn.tasks_lagcn import LABELS
from lagcn.writers.formats import FORMAT_BY_SUFFIX, OUTPUT_FORMATS

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    add_source_options(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help=f"a file: {', '.join(FORMAT_BY_SUFFIX)}")
    parser.add_argument("--output-format", choices=OUTPUT_FORMATS, help="default: by the suffix of OUT, or jsonl")
    parser.add_argument(
        "--labels", nargs="+", default=LABELS, help="the label set, if not negative, neutral and positive"
    )


def run(args: argparse.Namespace) -> None:
    """Write the records, and log their counts."""
    from lagcn.writers.output import save_records, write_to_standard_output

    counts: Counter[str] = Counter(records=0)

    def read_and_count(**read_options: Any) -> Iterator[Record]:
        for record in read_source(args, labels=tuple(args.labels), **read_options):
            counts.update(records=1, aspects=len(record.aspects or ()), trees=int(record.tree is not None))
            counts.update(aspect.label or "without a label" for aspect in record.aspects or ())
            yield record

    if args.output is None or str(args.output) == "-":
        write_to_standard_output(read_and_count(), args.output_format or "jsonl")
    else:
        check_output(args.output, *get_input_paths(args))
        records, output_format = read_for_output(args.output, args.output_format, read_and_count)
        save_records(records, args.output, output_format)
    counts["invalid rows omitted"] = args.skipped
    logger.info(", ".join(f"{count:,} {name}" for name, count in counts.items() if count or name == "records"))
