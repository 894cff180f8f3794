"""The controls and HTML fragments that both tabs of the app use."""

from __future__ import annotations

from typing import Any

import gradio as gr

from lagcn.serving.batcher import describe_exception
from lagcn.serving.catalog import AUTO_MODEL, Catalog
from lagcn.serving.messages import CONTROL_LABELS, translate_message
from lagcn.views.pages import render_template

_LANGUAGE_NAMES = {
    "en": "English",
    "pt": "Portuguese",
    "es": "Spanish",
    "fr": "French",
    "de": "German",
    "it": "Italian",
    "nl": "Dutch",
}


def name_language(code: str) -> str:
    """Return a language's English name, or else `code` itself."""
    return _LANGUAGE_NAMES.get(code, code)


def create_panel() -> gr.HTML:
    """Return an empty HTML output."""
    return gr.HTML(js_on_load=None)


def create_language_picker(catalog: Catalog) -> gr.Radio:
    """Return the control whose value is a served model's name. It is hidden if the server has only one model."""
    is_routed = catalog.default_model == AUTO_MODEL
    choices = [("Detect for each review", AUTO_MODEL)] * is_routed + [(name_language(n), n) for n in catalog.predictors]
    return gr.Radio(choices, value=catalog.default_model, label=CONTROL_LABELS["model"], visible=is_routed)


def render_part(part: str, **values: Any) -> str:
    """Render the template `app_{part}.html`."""
    return render_template(f"app_{part}.html", **values)


def render_error(error: Exception) -> str:
    """Return an error as HTML, in terms of the app's controls."""
    return render_part("error", message=translate_message(describe_exception(error)))
