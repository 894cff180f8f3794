"""Report what customers complain about and praise, whether it is getting worse, and where."""

from __future__ import annotations

import argparse
import logging
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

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
from lagcn.errors_lagcn import InputError, OutputError
from lagcn.records_lagcn import Record
from lagcn.tasks_lagcn import LABELS

if TYPE_CHECKING:
    from lagcn.analytics.options import ReportOptions
    from lagcn.views.report import Report

logger = logging.getLogger(__name__)

_DETECTION_RECORD_COUNT = 1000  # enough to tell raw reviews from predictions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments. FILE holds raw reviews, or what `lagcn predict` wrote."""
    add_source_options(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.html", help="the page to write")
    parser.add_argument("--json", type=Path, metavar="OUT.json", help="also write the page's figures")
    parser.add_argument("--csv", type=Path, metavar="OUT.csv", help="also write the counts of every aspect")
    group = parser.add_argument_group("report")
    group.add_argument("--date-column", metavar="COLUMN", help="the review dates, or none (default: inferred)")
    group.add_argument("--date-order", metavar="ORDER", help="dmy, mdy or ymd, for dates such as 03/04/25")
    group.add_argument("--rating-column", metavar="COLUMN", help="the star ratings, or none (default: inferred)")
    group.add_argument(
        "--group-by", action="append", default=[], metavar="COLUMN", help="compare its values; may be repeated"
    )
    group.add_argument("--groups", type=Path, metavar="FILE", help="lines like 'staff: waiter, server, hostess'")
    group.add_argument(
        "--hide-column", action="append", default=[], metavar="COLUMN", help="keep it off the page; may be repeated"
    )
    group.add_argument("--language", help="the page's language, en or pt (default: that of most reviews)")
    add_prediction_options(parser)
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    """Write the report's files. None of them is replaced unless all can be written."""
    from tempfile import TemporaryFile

    from lagcn.utils.atomic import open_atomic
    from lagcn.views.report import Report, open_report

    writers = [(args.output, Report.write_html), (args.json, Report.write_json), (args.csv, Report.write_csv)]
    writers = [(path, write) for path, write in writers if path]
    for index, (path, _) in enumerate(writers):
        check_output(path, *get_input_paths(args), args.groups, args.topics)
        if any(path.resolve() == other_path.resolve() for other_path, _ in writers[:index]):
            raise OutputError(f"{path} is named for two outputs; give each its own file")
    options = _create_report_options(args)
    skipped_rows: list[str] = []
    with ExitStack() as stack:
        predictions = _read_predictions(args, options, skipped_rows, stack.enter_context(TemporaryFile()))
        report = stack.enter_context(open_report(predictions, options, skipped_rows=skipped_rows))
        for path, write in writers:
            write(report, stack.enter_context(open_atomic(path)))
    _log_result(report, args.output)


def _create_report_options(args: argparse.Namespace) -> ReportOptions:
    from lagcn.analytics.grouping import AspectGroups
    from lagcn.analytics.options import NO_COLUMN, ReportOptions
    from lagcn.preprocess.readers import read_lines

    names = ["standard input" if path == "-" else Path(path).name for path in get_input_paths(args)]
    return ReportOptions(
        date_column=NO_COLUMN if args.date_column == "none" else args.date_column,
        rating_column=NO_COLUMN if args.rating_column == "none" else args.rating_column,
        group_by=args.group_by,
        date_order=args.date_order,
        groups=AspectGroups(read_lines(args.groups), str(args.groups)) if args.groups else None,
        hide_column=args.hide_column,
        language=args.language,
        source_name=", ".join(names if len(names) <= 3 else [*names[:2], "…", names[-1]]),
    )


def _read_predictions(
    args: argparse.Namespace, options: ReportOptions, skipped_rows: list[str], spool_file: IO[bytes]
) -> Iterable[Record]:
    """Return the input's own predictions, or the model's. A model is loaded only if it is needed."""
    from tqdm import tqdm

    from lagcn.analytics import prediction
    from lagcn.analytics.columns import resolve_columns

    prediction_options = create_prediction_options(args)
    # Any label is accepted as written, except that a "Positive" typed in a spreadsheet is still "positive".
    label_map = {label: label for label in LABELS} | args.label_map
    records = read_source(args, skipped_rows=skipped_rows, labels=(), label_map=label_map)
    first_records = list(islice(records, _DETECTION_RECORD_COUNT))
    if not first_records:
        raise InputError(f"{options.source_name}: there are no reviews")
    records = chain(first_records, records)
    if is_raw := prediction.is_raw_input(first_records):
        records = map(prediction.convert_to_raw, records)
    elif args.implicit is False:
        records = _remove_implicit_entries(records)
    if not is_raw and not prediction_options.topics:
        return records

    spool = prediction.RecordSpool(records, spool_file)
    # Check the columns before the model runs, which can take minutes. Routing adds the column `language`.
    placeholder = {} if args.model else {"language": "en"}
    resolve_columns(lambda: (replace(r, fields={**placeholder, **r.fields}) for r in spool.read_records()), options)
    router = create_router(args)
    if not prediction_options.topics and (topics := prediction.propose_report_topics(router, spool.read_records())):
        names = ", ".join(topic.name for topic in topics)
        logger.info("Proposed topics: %s. To edit them, run lagcn topics and pass its file to `topics`.", names)
        prediction_options = replace(prediction_options, topics=topics)
    if is_raw:
        outputs = router(spool.read_records(), prediction_options)
    else:
        outputs = prediction.add_topics(router, spool.read_records(), prediction_options.topics or ())
    return tqdm(outputs, total=spool.record_count, unit=" records", disable=None, delay=1)


def _remove_implicit_entries(records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        yield replace(record, aspects=record.aspects and tuple(a for a in record.aspects if not a.implicit))


def _log_result(report: Report, output: Path) -> None:
    store, summary = report.store, report.summary
    for kind, column, invalid in (
        ("date", store.columns.date, store.invalid_dates),
        ("rating", store.columns.rating, store.invalid_ratings),
    ):
        if column is None:
            logger.info("No %s column is used; `%s_column` names one.", kind, kind)
        else:
            logger.info("The %ss are from the column %r.", kind, column)
        if invalid.count:
            logger.warning("Unreadable %ss in %r: %d, such as %r.", kind, column, invalid.count, invalid.example)
    logger.info(
        "Wrote %s: %s of %s reviews analysed.", output, f"{summary.analysed_count:,}", f"{summary.review_count:,}"
    )
