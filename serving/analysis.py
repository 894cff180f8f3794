"""The app's work on an uploaded file: language counts, a topic proposal, predictions, the report and downloads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from lagcn.analytics.columns import resolve_columns
from lagcn.analytics.options import ReportOptions
from lagcn.analytics.prediction import propose_report_topics
from lagcn.analytics.summary import Summary
from lagcn.analytics.topic_proposal import propose_topics
from lagcn.errors_lagcn import OutputError
from lagcn.options_lagcn import PredictionOptions
from lagcn.preprocess.readers.tabular.rows import flatten_cells
from lagcn.records_lagcn import Record
from lagcn.runtime.checkpoint import BUNDLED_MODELS
from lagcn.runtime.language import detect_language
from lagcn.serving.catalog import AUTO_MODEL, Catalog
from lagcn.serving.limits import MAX_TABLE_CHARACTERS
from lagcn.serving.messages import translate_message
from lagcn.serving.upload_reading import UploadContent
from lagcn.serving.uploads import Upload
from lagcn.streaming_lagcn import Prefetcher, split_into_chunks
from lagcn.topics_lagcn import Topic
from lagcn.utils.atomic import open_atomic
from lagcn.views.report import open_report
from lagcn.writers.delimited import choose_csv_format
from lagcn.writers.output import save_records

_LANGUAGE_SAMPLE_SIZE = 500
_CHUNK_CHARACTERS = 80_000  # small enough for steady progress, and for API requests to run in between


@dataclass
class AnalysisState:
    """How far an analysis is.

    Attributes:
        activity: What is running, or None when the analysis has finished.
        fraction: The share of the text that has been predicted, while the model runs.
        summary: The report's figures, once it is written.
        failed_rows: The origin and error of each text that was not analysed, or only in part.
        urls: The finished files by name.
    """

    activity: str | None
    fraction: float | None = None
    summary: Summary | None = None
    failed_rows: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    urls: dict[str, str] = field(default_factory=dict)


def count_languages(records: Sequence[Record]) -> Counter[str]:
    """Return the detected languages of an evenly spaced sample of the texts."""
    texts = [record.text for record in records if record.text.strip()]
    return Counter(map(detect_language, texts[:: -(-len(texts) // _LANGUAGE_SAMPLE_SIZE) or 1]))


def list_models_in_use(catalog: Catalog, model: str, languages: Counter[str]) -> list[str]:
    """Return the served models for texts in `languages`, given the user's choice of `model`, the most used first."""
    if model != AUTO_MODEL:
        return [model]
    return [name for name, _ in languages.most_common() if name in catalog.predictors]


def propose_upload_topics(catalog: Catalog, model: str, records: Sequence[Record]) -> Sequence[Topic]:
    """Return proposed topics, or none if the model for the records has no topic head."""
    if model == AUTO_MODEL:
        return propose_report_topics(catalog.router, records) or ()
    return propose_topics(catalog.predictors[model], records) if "topics" in catalog.list_tasks(model) else ()


def analyse_upload(
    catalog: Catalog,
    upload: Upload,
    content: UploadContent,
    *,
    model: str,
    options: PredictionOptions,
    report_options: ReportOptions,
) -> Iterator[AnalysisState]:
    """Predict a file's reviews, and write the report and the downloads into the upload's directory.

    Args:
        catalog: The served models.
        upload: The file.
        content: Its records.
        model: The name of a served model.
        options: What to predict.
        report_options: The report's columns, by their names in the preview. They are checked before the model runs.

    Returns:
        The state after each step. It is one object, which is updated in place.
    """
    records = [_flatten_fields(record) for record in content.records]
    report_options = _rename_columns(report_options, records)
    resolve_columns(lambda: records, report_options)
    state, directory = AnalysisState("Analysing the reviews", 0), upload.reset_results()
    yield state

    predictor, outputs = catalog.get_predictor(model), []
    done_size, total_size = 0, sum(len(record.text) + 1 for record in records)
    chunks = split_into_chunks(content.records, _CHUNK_CHARACTERS)
    for output in Prefetcher(partial(predictor.submit, options=options), chunks):
        if model in BUNDLED_MODELS:
            output = replace(output, language=model)
        if output.error:
            output = replace(output, error=translate_message(output.error))
            state.failed_rows.append(f"{output.origin}: {output.error}")
        outputs.append(output)
        done_size += len(output.text) + 1
        if done_size / total_size >= (state.fraction or 0) + 0.01:
            state.fraction = done_size / total_size
            yield state

    state.activity, state.fraction = "Building the report", None
    yield state
    skipped_rows = list(map(translate_message, content.skipped_rows))
    with open_report(map(_flatten_fields, outputs), report_options, skipped_rows=skipped_rows) as report:
        state.summary = report.summary
        writers = {"report.html": report.write_html, "summary.csv": report.write_csv, "report.json": report.write_json}
        for name, write in writers.items():
            with open_atomic(directory / name) as stream:
                write(stream)
            state.urls[name] = upload.publish_result(directory / name)
    if skipped_rows or state.failed_rows:
        with open_atomic(directory / "skipped.txt") as stream:
            stream.writelines(f"{message}\n" for message in (*skipped_rows, *state.failed_rows))
        state.urls["skipped.txt"] = upload.publish_result(directory / "skipped.txt")

    for suffix, output_format in (("jsonl", "jsonl"), ("csv", choose_csv_format(content.delimiter)), ("xlsx", "xlsx")):
        path = directory / f"predictions.{suffix}"
        state.activity = f"Writing {path.name}"
        yield state
        try:
            _save_predictions(outputs, path, output_format)
            state.urls[path.name] = upload.publish_result(path)
        except OutputError as error:
            state.notes.append(f"There is no {path.name}: {error}")
    state.activity = None
    yield state


def _flatten_fields(record: Record) -> Record:
    """The preview names a nested JSON key with dots, so the report needs it under that name."""
    return replace(record, fields=flatten_cells(record.fields))


def _rename_columns(options: ReportOptions, records: Sequence[Record]) -> ReportOptions:
    """Map the file's column names to the records' field names, in which a reserved name has the prefix `input_`."""
    field_names = {name for record in records for name in record.fields}

    def rename(name: str) -> str:
        return f"input_{name}" if name not in field_names and f"input_{name}" in field_names else name

    return replace(
        options,
        date_column=options.date_column and rename(options.date_column),
        rating_column=options.rating_column and rename(options.rating_column),
        group_by=list(map(rename, options.group_by)),
        hide_column=list(map(rename, options.hide_column)),
    )


def _save_predictions(records: Sequence[Record], path: Path, output_format: str) -> None:
    if output_format != "jsonl":
        sizes = ((len(record.text) + len(str(record.fields))) * len(record.aspects or ()) for record in records)
        if sum(sizes) > MAX_TABLE_CHARACTERS:
            raise OutputError(f"with a row for each aspect, it would exceed {MAX_TABLE_CHARACTERS:,} characters")
    save_records(records, path, output_format)
