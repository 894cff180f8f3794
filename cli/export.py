"""Write a model's ONNX graphs and tokenizer, for other hosts."""

from __future__ import annotations

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="en", help="en (the default), pt, a directory or OWNER/NAME[@REVISION]")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="a new or empty directory")
    parser.add_argument(
        "--fp32", action="store_true", help="do not quantize; the graphs then use standard operators only"
    )


def run(args: argparse.Namespace) -> None:
    from lagcn.utils.extras import require_full_install

    require_full_install("lagcn export", "onnx")
    from lagcn.exporters.standalone import export_onnx_directory
    from lagcn.runtime.checkpoint import Checkpoint

    export_onnx_directory(Checkpoint.find(args.model), args.output, int8=not args.fp32)
    print(f"Wrote {', '.join(sorted(path.name for path in args.output.iterdir()))} to {args.output}")
