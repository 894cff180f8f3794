"""Renders `model_card.md` from a model's config, its metrics and its own predictions."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCardData
from jinja2 import Environment, StrictUndefined

from lagcn.api.loading import load
from lagcn.hub.provenance import CREDITS, ENCODER_LICENCES, Provenance
from lagcn.pipeline_lagcn import AspectClassificationPipeline
from lagcn.runtime.checkpoint import Checkpoint
from lagcn.utils.paths import PACKAGE_DIRECTORY

CARD_FILE = "README.md"
REPO_PLACEHOLDER = "OWNER/NAME"  # replaced with the repository's name when the card is pushed
# No single licence covers the training data, so the link is to the card's table of terms.
LICENSE_FIELDS: dict[str, Any] = {
    "license": "other",
    "license_name": "training-data-terms",
    "license_link": f"https://huggingface.co/{REPO_PLACEHOLDER}#training-data-credit-and-terms",
}
METRIC_TITLES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "macro_f1": "Macro-F1",
    "span_f1": "Span F1",
    "end_to_end_f1": "End-to-end F1",
    "opinion_precision": "Opinion precision",
    "opinion_recall": "Opinion recall",
    "opinion_f1": "Opinion F1",
    "triplet_f1": "Triplet F1",
    "topic_accuracy": "Topic accuracy",
    "topic_f1": "Topic F1",
    "quadruple_f1": "Quadruple F1",
    "ars": "ARS",
    "term_f1": "Term F1",
    "substring_search_f1": "Term F1 of substring search",
    "uas": "UAS",
}
SAMPLES = {
    "en": (
        ("The pasta was delicious, but the waiter was rude.", "pasta"),
        ("The pasta was delicious, but the waiter was rude.", "waiter"),
        ("I love the screen, but the battery life is terrible.", "battery life"),
    ),
    "pt": (
        ("A localização é excelente, mas o quarto estava sujo.", "localização"),
        ("A localização é excelente, mas o quarto estava sujo.", "quarto"),
        ("O café da manhã é delicioso.", "café da manhã"),
    ),
}
# A text with a named aspect and an implicit one, and a topic list for it.
TOPIC_SAMPLES = {
    "en": ("Great pasta. Way too expensive.", ["food", "service", "price"]),
    "pt": ("Ótima massa. Caro demais.", ["comida", "atendimento", "preço"]),
}

Results = Sequence[tuple[str, Mapping[str, Any]]]


@dataclass(frozen=True)
class _SampleOutputs:
    """The model's outputs for the samples. Each is empty or None if the model lacks the task."""

    widget: Sequence[dict[str, Any]] = ()
    extracted: Sequence[tuple[Any, ...]] | None = None
    implicit: Sequence[tuple[Any, ...]] | None = None
    topics: Sequence[tuple[Any, ...]] | None = None


def write_card(model_directory: str | Path, *, name: str = "LA-GCN", tests: Results = ()) -> Path:
    """Write a model's README.md.

    Args:
        model_directory: The model's directory.
        name: The card's title.
        tests: (data set name, output of `lagcn evaluate --json`) pairs, shown instead of the development metrics.

    Returns:
        The card's path.
    """
    checkpoint = Checkpoint.find(Path(model_directory))
    card_path = checkpoint.directory / CARD_FILE
    card_path.write_text(render_card(checkpoint, name=name, tests=tests), encoding="utf-8")
    return card_path


def read_summary(model_directory: Path) -> dict[str, Any]:
    """Return the content of `summary.json`, or nothing for a Trainer checkpoint or a saved pipeline."""
    path = model_directory / "summary.json"
    return json.loads(path.read_bytes()) if path.is_file() else {}


def render_card(checkpoint: Checkpoint, *, name: str = "LA-GCN", tests: Results = ()) -> str:
    """Render `model_card.md`.

    Args:
        checkpoint: The model, which is run on the card's examples.
        name, tests: As for `write_card`.

    Returns:
        The card, with `REPO_PLACEHOLDER` for the repository's name.
    """
    provenance, summary = Provenance.from_config(checkpoint.config), read_summary(checkpoint.directory)
    # Numbered, because the summary's keys are the names of the user's files.
    development = [
        (f"Development set {number}", metrics)
        for number, metrics in enumerate(summary.get("development", {}).values(), 1)
    ]
    results = [
        (title, percentages)
        for title, metrics in tests or development
        if (percentages := {key: round(100 * metrics[key], 2) for key in METRIC_TITLES if key in metrics})
    ]
    language = provenance.language or "en"
    outputs = _predict_samples(checkpoint, language)
    metadata = ModelCardData(
        language=provenance.language,
        base_model=provenance.encoder,
        library_name="transformers",
        pipeline_tag="text-classification",
        tags=["aspect-based-sentiment-analysis", "sentiment-analysis", "lagcn"],
        model_name=name,
        eval_results=_build_eval_results(results, "test" if tests else "validation") or None,
        widget=list(outputs.widget) or None,
        **LICENSE_FIELDS,
    )
    environment = Environment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    return environment.from_string((PACKAGE_DIRECTORY / "model_card.md").read_text(encoding="utf-8")).render(
        metadata=metadata.to_yaml(),
        name=name,
        repo=REPO_PLACEHOLDER,
        config=checkpoint.config,
        provenance=provenance,
        credits=[credit for key, credit in CREDITS.items() if key in provenance.data],
        licences=ENCODER_LICENCES,
        results=results,
        are_tests=bool(tests),
        runtimes=sorted({metrics["runtime"] for _, metrics in tests if "runtime" in metrics}),
        metric_titles={key: title for key, title in METRIC_TITLES.items() if any(key in row for _, row in results)},
        sample=SAMPLES[language][1],
        topic_sample=TOPIC_SAMPLES[language],
        outputs=outputs,
    )


def complete_license_fields(card: str) -> str:
    """Add the name and link that the Hub requires beside `license: other`, if the card's metadata has neither."""
    if re.search(r"^license_(?:name|link):", card, re.MULTILINE):
        return card
    fields = "\n".join(f"{name}: {value}" for name, value in LICENSE_FIELDS.items())
    return re.sub(r"^license: other$", fields, card, count=1, flags=re.MULTILINE)


def _predict_samples(checkpoint: Checkpoint, language: str) -> _SampleOutputs:
    """Run the stored weights in float32, as loading the repository does."""
    task_names = set(checkpoint.config["trained_heads"])
    if "polarity" not in task_names:
        return _SampleOutputs()
    extract = load(checkpoint.directory, runtime="torch", device="cpu")
    classify = AspectClassificationPipeline(model=extract.model, tokenizer=extract.tokenizer, device="cpu")

    def extract_fields(task: str, text: str, keys: Sequence[str], **options: Any) -> list[tuple[Any, ...]] | None:
        if not {"spans", task} <= task_names:
            return None
        return [tuple(entry[key] for key in keys) for entry in extract(text, **options)]

    widget_texts = [f"{text} [SEP] {aspect}" for text, aspect in SAMPLES[language]]
    topic_text, topics = TOPIC_SAMPLES[language]
    return _SampleOutputs(
        [{"text": text, "output": classify(text, top_k=None)} for text in widget_texts],
        extract_fields("spans", SAMPLES[language][1][0], ("aspect", "label")),
        extract_fields("implicit", topic_text, ("aspect", "label", "implicit")),
        extract_fields("topics", topic_text, ("aspect", "topic"), topics=topics),
    )


def _build_eval_results(results: Results, split: str) -> list[EvalResult]:
    return [
        EvalResult(
            task_type="text-classification",
            task_name="Aspect-based sentiment analysis",
            dataset_type=re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-"),
            dataset_name=title,
            dataset_split=split,
            metric_type=key,
            metric_name=METRIC_TITLES[key],
            metric_value=value,
        )
        for title, percentages in results
        for key, value in percentages.items()
    ]
