"""The paper's figures for any text: each mention's pruned tree, lexical weights, opinion words and scores."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lagcn.api.options import resolve_topics
from lagcn.options_lagcn import PredictionOptions
from lagcn.records_lagcn import Record
from lagcn.views.marking import mark_text
from lagcn.views.pages import Page
from lagcn.views.palette import assign_label_styles
from lagcn.views.tree import build_word_cells

if TYPE_CHECKING:
    from lagcn.explanation_lagcn import Explanation
    from lagcn.pipeline_lagcn import AspectSentimentPipeline

MAX_DRAWINGS = 100


def explain(
    pipe: AspectSentimentPipeline,
    text: str,
    aspects: str | Sequence[str] | None = None,
    *,
    topics: Iterable[str] | Path | None = None,
    implicit: bool | None = None,
) -> Page:
    """Show how the model classified each aspect of a text.

    >>> "waiter: negative" in explain(lagcn.load("en"), "Great pasta, rude waiter.").html
    True

    Args:
        pipe: The result of `lagcn.load`.
        text: A sentence or a review.
        aspects: The aspects to classify. By default they are extracted.
        topics: The topics to assign, as for `pipe`.
        implicit: False omits the opinions that name no aspect.

    Returns:
        A page that displays itself in a notebook, and has `save`.
    """
    record = Record.from_dict({"text": text, "aspects": [aspects] if isinstance(aspects, str) else aspects})
    options = PredictionOptions.from_arguments(topics=resolve_topics(topics), implicit=implicit)
    return build_explanation_page(*pipe.predictor.explain(record, options))


def build_explanation_page(record: Record, explanations: Sequence[Explanation]) -> Page:
    """Render the result of a predictor's `explain`.

    Args:
        record: The output record.
        explanations: One per mention. The first `MAX_DRAWINGS` are drawn.

    Returns:
        The page.
    """
    mentions = [explanation.aspect for explanation in explanations]
    sections = [
        (
            explanation.aspect,
            mark_text(record.text, [explanation.aspect], explanation.tree.words[0][0], explanation.tree.words[-1][1]),
            build_word_cells(record.text, explanation),
        )
        for explanation in explanations[:MAX_DRAWINGS]
    ]
    return Page.from_template(
        "How each aspect was judged",
        "explanation.html",
        record=record,
        text_runs=mark_text(record.text, mentions),
        mentions=mentions,
        sections=sections,
        label_styles=assign_label_styles(label for mention in mentions for label in mention.scores or ()),
    )
