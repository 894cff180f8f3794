"""Score a model on a labelled file."""

from __future__ import annotations

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from lagcn.cli.options import (
    add_model_options,
    add_prediction_options,
    add_source_options,
    check_output,
    create_prediction_options,
    create_router,
    get_input_paths,
    read_source,
)
from lagcn.errors_lagcn import InputError
from lagcn.records_lagcn import Record
from lagcn.tasks_lagcn import LABELS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    add_source_options(parser)
    parser.add_argument("--json", action="store_true", help="print the metrics as JSON, as fractions")
    parser.add_argument("--errors", type=Path, metavar="OUT", help="write each error to a .jsonl or .csv file")
    parser.add_argument("--terms", metavar="FILE", help="also score the search for these terms, one a line")
    add_prediction_options(parser)
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    """Print the metrics, and write the errors if `--errors` is given."""
    from lagcn.evaluation import compute_metrics, compute_term_metrics, list_errors, predict_examples
    from lagcn.utils.atomic import open_atomic
    from lagcn.writers.formats import infer_output_format
    from lagcn.writers.output import write_records

    if args.errors:
        check_output(args.errors, *get_input_paths(args), args.terms, args.topics)
    errors_format = infer_output_format(args.errors) if args.errors else ""
    options, router = create_prediction_options(args), create_router(args)
    records = list(read_source(args, labels=router.get_predictor(args.model).labels if args.model else LABELS))
    # One model scores the whole file, so the metrics describe that model and no row is rejected for its language.
    model_name = args.model or _detect_main_language(records)
    predictor = router.get_predictor(model_name)
    examples = predict_examples(predictor, records, options)
    metrics = compute_metrics(examples, predictor.labels)
    if options.terms is not None:
        metrics |= compute_term_metrics(predictor, records, options.terms)
    if metrics.keys() == {"records"}:
        raise InputError(f"{', '.join(get_input_paths(args))} contains no labels that this model can be scored on")
    metrics = {
        "model": model_name,
        "runtime": predictor.backend.name,
        "skipped_rows": args.skipped,
        "aspects_without_label": sum(aspect.label is None for record in records for aspect in record.aspects or ()),
        "judged_on_given_trees": sum(bool(record.tree and record.aspects) for record in records),
        **metrics,
    }
    if args.errors:
        with open_atomic(args.errors) as stream:
            write_records(list_errors(examples), errors_format, stream)
    print(json.dumps(metrics, indent=2) if args.json else "\n".join(_format_metrics(metrics)))


def _detect_main_language(records: Sequence[Record]) -> str:
    from lagcn.runtime.language import detect_language

    texts = [record.text for record in records] or [""]
    return Counter(detect_language(text, only_bundled=True) for text in texts).most_common(1)[0][0]


def _format_value(value: object) -> str:
    return f"{100 * value:.2f}" if isinstance(value, float) else str(value)


def _format_metrics(metrics: dict[str, Any]) -> Iterator[str]:
    for name, value in metrics.items():
        if not isinstance(value, dict):
            formatted = f"{value:.4f}" if name == "calibration_error" else _format_value(value)
            yield f"{name.replace('_', ' '):<24}{formatted}"
    for name, heading in (("per_class", "class"), ("confusion", "gold \\ predicted")):
        if table := metrics.get(name):
            yield f"\n{heading:<16}" + "".join(f"{column:>12}" for column in next(iter(table.values())))
            for row, cells in table.items():
                yield f"{row:<16}" + "".join(f"{_format_value(cell):>12}" for cell in cells.values())
