"""The app's tab for one typed review."""

from __future__ import annotations

import base64
import json
from dataclasses import replace

import gradio as gr

from lagcn.errors_lagcn import InputError
from lagcn.options_lagcn import PredictionOptions
from lagcn.records_lagcn import Record
from lagcn.serving.catalog import AUTO_MODEL, Catalog
from lagcn.serving.components import create_language_picker, create_panel, name_language, render_error, render_part
from lagcn.serving.limits import MAX_ASPECTS, MAX_TYPED_CHARACTERS
from lagcn.serving.messages import translate_message
from lagcn.views.explanation import build_explanation_page
from lagcn.writers.output import serialize_records

_EXAMPLES = (
    "The pasta was delicious, but the waiter was rude.",
    "O quarto era amplo e limpo, mas o café da manhã decepcionou.",
)


def create_text_tab(catalog: Catalog) -> None:
    """Create the tab's components and events in the current Gradio context."""
    text = gr.Textbox("", label="Review", lines=2, placeholder="In English or Portuguese")
    with gr.Row():
        for example in _EXAMPLES:  # `gr.Examples` needs a route that `FilteredMount` omits
            gr.Button(example, size="sm").click(None, outputs=text, js=f"() => {json.dumps(example)}")
    placeholder, has_topics = "Optional, separated by commas", "topics" in catalog.list_tasks(None)
    with gr.Row():
        aspects = gr.Textbox("", label="Aspects", placeholder=placeholder)
        topics = gr.Textbox("", label="Topics to assign", placeholder=placeholder, visible=has_topics)
    model = create_language_picker(catalog)

    def handle_click(*values: str | None) -> str:
        try:
            return render_review(catalog, *(value or "" for value in values))
        except Exception as error:
            return render_error(error)

    button = gr.Button("Analyse the review", variant="primary")
    button.click(handle_click, [text, aspects, topics, model], create_panel(), concurrency_limit=2)


def render_review(catalog: Catalog, text: str, aspects: str, topics: str, model: str) -> str:
    """Predict and explain one review.

    Args:
        catalog: The served models.
        text: The review.
        aspects: The aspects to classify, separated by commas. With none, they are extracted.
        topics: The topics to assign, separated by commas.
        model: The name of a served model.

    Returns:
        HTML with the language, the downloads and the explanation.
    """
    if not text.strip():
        raise InputError("type a review first")
    aspect_list, topic_list = ([*filter(None, map(str.strip, names.split(",")))] for names in (aspects, topics))
    if max(map(len, (text, aspects, topics))) > MAX_TYPED_CHARACTERS or len(aspect_list) > MAX_ASPECTS:
        raise InputError(f"the limit is {MAX_TYPED_CHARACTERS:,} characters in each box, and {MAX_ASPECTS} aspects")
    record = Record.from_dict({"text": text, "aspects": aspect_list or None})
    predictor, options = catalog.get_predictor(model), PredictionOptions.from_arguments(topics=topic_list or None)
    # A model without a syntax head has no tree to draw, but still has the marked text.
    has_trees = "syntax" in catalog.list_tasks(model)
    output, explanations = predictor.explain(record, options) if has_trees else (next(predictor([record], options)), [])
    output = replace(output, error=output.error and translate_message(output.error))
    downloads = {
        f"predictions.{name}": base64.b64encode(serialize_records([output], name)).decode() for name in ("jsonl", "csv")
    }
    language = output.language or (model if catalog.default_model == AUTO_MODEL else None)
    return render_part(
        "review",
        language=language and name_language(language),
        is_detected=output.language is not None,
        lacks_topics=bool(topic_list) and "topics" not in catalog.list_tasks(language or model),
        downloads=downloads,
        page=build_explanation_page(output, explanations),
    )
