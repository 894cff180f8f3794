"""Predict a directory of Parquet files on a Ray cluster."""

from __future__ import annotations

import argparse

from lagcn.cli.options import (
    add_model_options,
    add_prediction_options,
    create_prediction_options,
    get_load_options,
    parse_positive_integer,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="DIR", help="a directory or URI of Parquet files")
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="a new or empty directory or URI")
    parser.add_argument("--text-column", default="text", metavar="NAME", help="the column of texts (default: text)")
    group = parser.add_argument_group("cluster")
    group.add_argument("--address", help="a running cluster, or auto (default: start one on this machine)")
    group.add_argument("--workers", type=parse_positive_integer, help="the number of actors (default: as many as fit)")
    group.add_argument("--gpus-per-worker", type=float, default=0, help="the GPUs that each actor reserves")
    add_prediction_options(parser)
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    from lagcn.utils.extras import require_extra

    require_extra("ray", "lagcn ray", "ray", "pyarrow")
    from lagcn.api.ray_data import connect_to_ray, predict_parquet_directory
    from lagcn.utils.cpu import count_available_cores

    options = create_prediction_options(args)
    worker_cpu_count = max((args.workers or 1) * (args.threads or 1), count_available_cores())
    with connect_to_ray(args.address, cpu_count=worker_cpu_count + 1):  # one more for reading and writing
        predict_parquet_directory(
            args.input,
            args.output,
            workers=args.workers,
            gpus_per_worker=args.gpus_per_worker,
            text_column=args.text_column,
            model=args.model or "auto",
            topics=options.topics,
            implicit=options.implicit,
            **get_load_options(args),
        )
