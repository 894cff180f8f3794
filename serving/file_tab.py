"""The app's tab for a file: upload, preview, pickers, topic list, progress and results."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import wraps
from typing import Any

import gradio as gr

from lagcn.analytics.columns import infer_date_column, infer_rating_column
from lagcn.analytics.options import NO_COLUMN, ReportOptions
from lagcn.errors_lagcn import InputError
from lagcn.options_lagcn import PredictionOptions
from lagcn.preprocess.readers import ReadOptions
from lagcn.records_lagcn import Record
from lagcn.serving import limits
from lagcn.serving.analysis import analyse_upload, count_languages, list_models_in_use, propose_upload_topics
from lagcn.serving.catalog import Catalog
from lagcn.serving.components import create_language_picker, create_panel, name_language, render_error, render_part
from lagcn.serving.messages import CONTROL_LABELS, translate_message
from lagcn.serving.upload_reading import FILE_SUFFIXES, UploadContent, preview_upload, read_upload
from lagcn.serving.uploads import UploadStore
from lagcn.topics_lagcn import Topic
from lagcn.views.pages import render_template

Values = Mapping[Any, Any]  # by component: what an event receives, and what it updates
Handler = Callable[[Values], Iterator[Values]]

_AUTOMATIC = ""
_HIDDEN = "lagcn-hidden"
_NO_COLUMN_CHOICE = ("(none)", NO_COLUMN)
_ENCODINGS = [("Detect", _AUTOMATIC), "utf-8", "utf-16", "cp1252", "cp850", "mac-roman"]
_DATE_ORDERS = [("Detect", _AUTOMATIC), ("dmy (31/12/25)", "dmy"), ("mdy (12/31/25)", "mdy"), ("ymd (25/12/31)", "ymd")]


class FileTab:
    """Creates the tab's components and events in the current Gradio context. The page holds every choice."""

    def __init__(self, catalog: Catalog, store: UploadStore) -> None:
        self._catalog, self._store = catalog, store
        self._create_components()
        self._connect_events()

    def _create_components(self) -> None:
        def create_dropdown(parameter: str, choices: Sequence[Any] = (), **settings: Any) -> gr.Dropdown:
            value = [] if settings.get("multiselect") else _AUTOMATIC
            choices = choices or ([] if settings.get("multiselect") else [_NO_COLUMN_CHOICE])
            return gr.Dropdown(choices, value=value, label=CONTROL_LABELS[parameter], interactive=True, **settings)

        self.chooser = gr.HTML(
            render_part("chooser", suffixes=FILE_SUFFIXES, limits=limits),
            js_on_load=render_template("app_upload.js", limits=limits),
        )
        self.token, self.page_error, self.proposal = (gr.Textbox("", visible=False) for _ in range(3))
        self.previewed_format, self.described_selection = (gr.Textbox("", visible=False) for _ in range(2))
        self.preview = create_panel()
        with gr.Row(elem_classes=_HIDDEN) as self.format_row:
            self.sheet = create_dropdown("sheet")
            self.encoding = create_dropdown("encoding", _ENCODINGS, info="Change it if accents look wrong.")
        with gr.Column(elem_classes=_HIDDEN) as self.settings:
            with gr.Column() as self.column_pickers:
                with gr.Row():
                    self.text_columns = create_dropdown("text_column", multiselect=True)
                    self.group_by = create_dropdown("group_by", multiselect=True)
                    self.hidden_columns = create_dropdown("hide_column", multiselect=True)
                with gr.Row():
                    self.date_column = create_dropdown("date_column")
                    self.date_order = create_dropdown("date_order", _DATE_ORDERS)
                    self.rating_column = create_dropdown("rating_column")
            self.model = create_language_picker(self._catalog)
            self.description = create_panel()
            with gr.Row(elem_classes=_HIDDEN) as self.topic_row:
                self.topics = gr.Textbox(
                    "",
                    label=CONTROL_LABELS["topics"],
                    info="One a line, as “name” or “name: example; another example”. With none, aspects are ranked.",
                    lines=6,
                    max_lines=16,
                    scale=3,
                    autoscroll=False,
                    interactive=True,
                )
                lists: list[Any] = [("(the proposal)", _AUTOMATIC), *self._catalog.topic_lists]
                self.topic_list = gr.Dropdown(lists, value=_AUTOMATIC, label="Use a built-in list", interactive=True)
            with gr.Row():
                self.start_button = gr.Button("Analyse the file", variant="primary", scale=3)
                self.stop_button = gr.Button("Stop", elem_classes=_HIDDEN)
        self.status, self.report = create_panel(), create_panel()

    def _connect_events(self) -> None:
        components = [value for value in vars(self).values() if isinstance(value, gr.blocks.Block)]
        inputs = {value for value in components if isinstance(value, gr.Textbox | gr.Dropdown | gr.Radio)}

        def bind(handler: Handler, error_panel: gr.HTML, **settings: Any) -> dict[str, Any]:
            @wraps(handler)
            def handle(values: Values) -> Iterator[Values]:
                try:
                    yield from handler(values)
                except Exception as error:
                    unlocked = {self.topics: gr.update(interactive=True), **self._set_running(False)}
                    yield {error_panel: render_error(error), **unlocked}

            defaults = {"show_progress": "hidden", "trigger_mode": "always_last", "concurrency_limit": 2}
            return {"fn": handle, "inputs": inputs, "outputs": components, **defaults, **settings}

        # The page's script holds the upload's token and its own errors. A separate step copies them into components.
        read_page: dict[str, Any] = {
            "fn": None,
            "outputs": [self.token, self.page_error],
            "js": "() => window.lagcnCheckFile()",
        }
        self.start_button.click(**read_page).then(
            **bind(self._analyse, self.status, concurrency_limit=1, trigger_mode="once")
        )
        self.stop_button.click(self._request_stop, self.token)
        self.chooser.upload(**read_page).then(**bind(self._open_file, self.preview))
        gr.on([self.sheet.input, self.encoding.input], **bind(self._change_format, self.preview))
        gr.on([self.text_columns.input, self.model.input], **bind(self._change_selection, self.description))
        # This runs in the page, so that no late response can overwrite what the user types next.
        lists = json.dumps({name: _format_topics(topics) for name, topics in self._catalog.topic_lists.items()})
        load_list = f"(name, proposal) => ({lists})[name] ?? proposal"
        self.topic_list.change(None, [self.topic_list, self.proposal], self.topics, js=load_list)

    def _request_stop(self, token: str) -> None:
        """Not Gradio's `cancels`, after which the same event does not start again."""
        with suppress(InputError):
            self._store.get_upload(token).is_stop_requested = True

    def _change_format(self, values: Values) -> Iterator[Values]:
        """A dropdown also fires `input` when it loses the focus, which must not reset the user's other choices."""
        is_changed = _serialize(values, self.sheet, self.encoding) != values[self.previewed_format]
        yield from self._show_preview(values) if is_changed else [gr.skip()]

    def _change_selection(self, values: Values) -> Iterator[Values]:
        is_changed = _serialize(values, self.text_columns, self.model) != values[self.described_selection]
        yield from self._describe_file(values) if is_changed else [gr.skip()]

    def _open_file(self, values: Values) -> Iterator[Values]:
        defaults = {self.sheet: _AUTOMATIC, self.encoding: _AUTOMATIC, self.model: self._catalog.default_model}
        yield {**defaults, self.format_row: _set_visible(False), **self._hide_settings()}
        if values[self.page_error]:
            raise InputError(values[self.page_error])
        yield from self._show_preview({**values, **defaults})

    def _show_preview(self, values: Values) -> Iterator[Values]:
        upload = self._store.get_upload(values[self.token])
        upload.is_stop_requested = True
        is_workbook = upload.path.suffix == ".xlsx"
        yield {
            **self._hide_settings(),
            self.format_row: _set_visible(not is_workbook or bool(values[self.sheet])),
            self.sheet: _set_visible(bool(values[self.sheet])),
            self.encoding: _set_visible(not is_workbook),
            self.previewed_format: _serialize(values, self.sheet, self.encoding),
        }
        preview = preview_upload(upload, self._create_read_options(values))
        rows = [Record("", fields={n: v for n, v in r.items() if n not in preview.text_columns}) for r in preview.rows]
        columns, optional_columns = list(preview.columns), [_NO_COLUMN_CHOICE, *preview.columns]
        sheets = [("All that have reviews", _AUTOMATIC), *preview.sheets]
        yield {
            self.preview: render_part("preview", name=upload.name, preview=preview),
            self.format_row: _set_visible(not is_workbook or len(preview.sheets) > 1),
            self.sheet: _set_visible(len(preview.sheets) > 1, choices=sheets, value=values[self.sheet]),
            self.settings: _set_visible(True),
            self.start_button: gr.update(interactive=False),
            self.column_pickers: _set_visible(bool(columns)),
            self.text_columns: gr.update(choices=columns, value=list(preview.text_columns)),
            self.group_by: gr.update(choices=columns, value=[]),
            self.hidden_columns: gr.update(choices=columns, value=[]),
            self.date_column: gr.update(choices=optional_columns, value=infer_date_column(rows) or NO_COLUMN),
            self.rating_column: gr.update(choices=optional_columns, value=infer_rating_column(rows) or NO_COLUMN),
            self.date_order: _AUTOMATIC,
        }
        try:
            yield from self._describe_file({**values, self.text_columns: preview.text_columns})
        except InputError as error:
            yield {self.description: render_error(error), **self._set_running(False)}

    def _describe_file(self, values: Values) -> Iterator[Values]:
        """Count the reviews and their languages, and propose topics unless the user has edited the list."""
        yield {
            self.description: render_part("progress", activity="Reading the file"),
            self.described_selection: _serialize(values, self.text_columns, self.model),
            self.start_button: gr.update(interactive=False),
        }
        content = self._read_file(values)
        model, languages = values[self.model], count_languages(content.records)
        description, has_topics = self._render_description(content, model, languages)
        proposes_topics = has_topics and values[self.topics].strip() in ("", values[self.proposal])
        yield {
            self.description: description + proposes_topics * render_part("progress", activity="Proposing topics"),
            self.topic_row: _set_visible(has_topics),
            self.topics: gr.update(interactive=not proposes_topics),
        }
        if proposes_topics:
            proposal = _format_topics(propose_upload_topics(self._catalog, model, content.records))
            yield {self.topics: proposal, self.proposal: proposal, self.topic_list: _AUTOMATIC}
        yield {self.description: description, self.topics: gr.update(interactive=True), **self._set_running(False)}

    def _render_description(self, content: UploadContent, model: str, languages: Counter[str]) -> tuple[str, bool]:
        """Return the description, and whether the model for most reviews has a topic head."""
        models = list_models_in_use(self._catalog, model, languages)
        without_topics = [name for name in models if "topics" not in self._catalog.list_tasks(name)]
        description = render_part(
            "description",
            content=content,
            skipped_rows=list(map(translate_message, content.skipped_rows[:100])),
            notes=list(map(translate_message, content.notes)),
            languages=[(name_language(code), count / languages.total()) for code, count in languages.most_common(5)],
            omits_languages=model not in self._catalog.predictors and len(models) < len(languages),
            models_without_topics=list(map(name_language, without_topics)),
        )
        return description, bool(models) and models[0] not in without_topics

    def _analyse(self, values: Values) -> Iterator[Values]:
        if values[self.page_error]:
            raise InputError(values[self.page_error])
        upload, model = self._store.get_upload(values[self.token]), values[self.model]
        upload.is_stop_requested = False
        yield {
            self.status: render_part("progress", activity="Reading the file"),
            self.report: "",
            **self._set_running(True),
        }
        content = self._read_file(values)
        _, has_topics = self._render_description(content, model, count_languages(content.records))
        topics = values[self.topics].strip() if has_topics else ""
        states = analyse_upload(
            self._catalog,
            upload,
            content,
            model=model,
            options=PredictionOptions.from_arguments(topics=topics or None, errors_as_records=True),
            report_options=ReportOptions(
                date_column=values[self.date_column] or NO_COLUMN,
                rating_column=values[self.rating_column] or NO_COLUMN,
                group_by=values[self.group_by] or (),
                date_order=values[self.date_order] or None,
                hide_column=values[self.hidden_columns] or (),
                source_name=upload.name,
            ),
        )
        skipped_rows, shows_report = list(map(translate_message, content.skipped_rows)), False
        for state in states:
            if upload.is_stop_requested:
                yield self._clear_results()
                return
            self._store.get_upload(upload.token)  # postpones the expiry
            update = {self.status: render_part("status", state=state, skipped_rows=skipped_rows)}
            if state.urls and not shows_report:
                update[self.report], shows_report = render_part("report_frame", url=state.urls["report.html"]), True
            yield update
        yield self._set_running(False)

    def _create_read_options(self, values: Values, text_columns: Sequence[str] = ()) -> ReadOptions:
        return ReadOptions(
            text_column=text_columns or None,
            sheet=values[self.sheet] or None,
            encoding=values[self.encoding] or None,
            for_prediction=True,
        )

    def _read_file(self, values: Values) -> UploadContent:
        upload, text_columns = self._store.get_upload(values[self.token]), tuple(values[self.text_columns] or ())
        preview = preview_upload(upload, self._create_read_options(values))
        if preview.columns and not text_columns:
            raise InputError("choose the columns that hold the reviews under `text_column`")
        # If the user kept the inferred columns, each sheet of a workbook gets its own.
        is_inferred = text_columns == preview.text_columns
        return read_upload(upload, self._create_read_options(values, () if is_inferred else text_columns))

    def _set_running(self, is_running: bool) -> Values:
        return {
            self.start_button: gr.update(interactive=not is_running),
            self.stop_button: _set_visible(is_running),
        }

    def _clear_results(self) -> Values:
        return {self.status: "", self.report: "", **self._set_running(False)}

    def _hide_settings(self) -> Values:
        progress = render_part("progress", activity="Opening the file")
        return {self.preview: progress, self.settings: _set_visible(False), **self._clear_results()}


def _serialize(values: Values, *components: object) -> str:
    return json.dumps([values[component] or None for component in components])


def _format_topics(topics: Sequence[Topic]) -> str:
    return "\n".join(topic.to_line() for topic in topics)


def _set_visible(is_visible: bool, **properties: Any) -> dict[str, Any]:
    """Use a class: Gradio's `visible` remounts a component, and loses updates that follow in quick succession."""
    return gr.update(elem_classes=[] if is_visible else [_HIDDEN], **properties)
