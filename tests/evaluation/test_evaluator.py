import json
import runpy
from dataclasses import replace
from itertools import islice

import pytest
from tiny import predictor_of, tiny_encoder, tiny_model

from lagcn.cli.main import main
from lagcn.errors_lagcn import ModelError
from lagcn.evaluation import EvaluationExample, compute_metrics, list_errors, predict_examples
from lagcn.options_lagcn import PredictionOptions
from lagcn.preprocess.readers import read_records
from lagcn.preprocess.readers.corpora.annotations import Annotation, build_aspects
from lagcn.records_lagcn import Aspect, Opinion, Record, Tree
from lagcn.tasks_lagcn import LABELS
from lagcn.training.metrics import AspectSentimentMetric

TEXT = "soup cold, bread fine, wine so-so, nice view, too pricey, never again"


def find_span(phrase):
    return TEXT.index(phrase), TEXT.index(phrase) + len(phrase)


def make_named(term, label, *opinions, **fields):
    spans = tuple(Opinion(word, *find_span(word)) for word in opinions)
    return Aspect(term, *find_span(term), label, opinions=spans, **fields)


def make_implicit(phrase, label, **fields):
    return make_named(phrase, label, phrase, implicit=True, **fields)


def select_metrics(metrics, expected):
    return {name: metrics.get(name) for name in expected}


@pytest.fixture(scope="module")
def model_and_tokenizer(tmp_path_factory):
    model, tokenizer = tiny_model(tiny_encoder(tmp_path_factory.mktemp("encoder")), topic_threshold=-1.0)
    # Bias the random heads towards "outside", so that named aspects and their opinions leave room for implicit ones.
    model.word_heads.spans.bias.data[0] = 1.5
    model.opinions.bias.data[0] = 1.5
    return model, tokenizer


@pytest.fixture
def quadruple_example():
    """The reference gives "soup" two labels and two topics, and has one opinion without any span."""
    annotations = [
        Annotation(find_span("soup"), find_span("cold"), "negative", "food"),
        Annotation(find_span("soup"), find_span("fine"), "positive", "value"),
        Annotation(find_span("view"), find_span("nice"), "positive", "ambience"),
        Annotation(None, find_span("too pricey"), "negative", "value"),
        Annotation(None, None, "positive", "overall"),
    ]
    reference = Record(TEXT, build_aspects(TEXT, annotations, has_opinions=True), True, implicit_complete=True)
    soup = make_named("soup", "negative", "cold", topic="value", topics_requested=True)
    view = make_named("view", "positive", "nice", topic="food", topics_requested=True)
    pricey = make_implicit("too pricey", "negative", topic="value", topics_requested=True)
    never = make_implicit("never again", "negative", topic="overall", topics_requested=True)
    return EvaluationExample(reference, [soup, view, pricey, never], [soup, view, pricey, never])


def test_compute_metrics_matches_a_worked_example_of_named_aspects():
    references = (
        make_named("soup", "negative", "cold"),
        make_named("bread", "positive", "fine"),
        make_named("wine", None),
    )
    named = [references[0], make_named("bread", "neutral", "fine"), make_named("wine", "neutral")]
    extracted = [*named, make_named("view", "positive", "nice"), make_implicit("too pricey", "negative")]
    tree = Tree(((0, 4), (5, 9), (9, len(TEXT))), ("NOUN", "ADJ", "PUNCT"), (2, 0, 2))
    example = EvaluationExample(Record(TEXT, references, True, tree), named, extracted, replace(tree, heads=(2, 0, 1)))
    metrics = compute_metrics([example], LABELS)
    # The reference has no implicit labels, so "too pricey" changes nothing.
    expected = {"accuracy": 1 / 2, "span_f1": 6 / 7, "end_to_end_f1": 2 / 5, "triplet_f1": 2 / 5, "uas": 2 / 3}
    assert select_metrics(metrics, expected) == pytest.approx(expected)
    assert "opinion_f1" not in metrics
    assert AspectSentimentMetric().compute_from_examples([example], LABELS) == metrics


def test_compute_metrics_matches_a_worked_example_of_quadruples(quadruple_example):
    metrics = compute_metrics([quadruple_example], LABELS)
    expected = {
        "aspects": 1,  # "soup" has no single label, and the implicit entries are scored apart
        "span_f1": 1,
        "opinion_precision": 3 / 4,
        "opinion_recall": 3 / 5,  # the only positive prediction cannot match two references
        "triplet_f1": 2 * 3 / (4 + 4),
        "quadruple_f1": 2 * 1 / (4 + 5),
        "topic_accuracy": 2 / 3,  # "value" is one of the topics of "soup"
        "topic_f1": 2 * 1 / (3 + 5),
        "implicit_accuracy": 1 / 2,
    }
    assert select_metrics(metrics, expected) == pytest.approx(expected)
    assert AspectSentimentMetric().compute_from_examples([quadruple_example], LABELS) == metrics


def test_compute_metrics_counts_predictions_in_a_text_without_opinions(quadruple_example):
    empty = EvaluationExample(Record(TEXT, (), True, implicit_complete=True), (), quadruple_example.extracted)
    metrics = compute_metrics([quadruple_example, empty], LABELS)
    assert (metrics["opinion_precision"], metrics["triplet_precision"]) == (3 / 8, 3 / 8)


def test_list_errors_names_each_kind(quadruple_example):
    example = replace(quadruple_example, extracted=quadruple_example.extracted[1:])
    errors = [(error.fields["mistake"], error.aspects[0].aspect) for error in list_errors([example])]
    assert errors == [
        ("label", "never again"),
        ("topic", "view"),
        ("missed", "soup"),
        ("missed", "never again"),  # the prediction for the opinion without a span
        ("extra", "never again"),
    ]


def test_ars_counts_a_unit_only_if_every_row_is_correct():
    references = (make_named("soup", "negative"),)
    rows = [("a", "negative"), ("a", "positive"), ("b", "negative"), ("b", "negative"), ("c", "negative")]
    examples = [
        EvaluationExample(Record(TEXT, references, fields={"arts_unit": unit}), [make_named("soup", label)])
        for unit, label in rows
    ]
    assert compute_metrics(examples, LABELS)["ars"] == pytest.approx(2 / 3)


@pytest.mark.parametrize("name", ["en_restaurants", "en_products", "pt_hotels_translated"])
@pytest.mark.parametrize("model_name", ["tiny", "en"])
def test_opinion_and_topic_f1_equal_the_reference_script(
    data, tmp_path, request, model_and_tokenizer, model_name, name
):
    script = runpy.run_path(str(data.parent / "score_opinions.py"))
    with (data / f"opinion_sets/{name}.dev.jsonl").open(encoding="utf-8") as file:
        lines = list(islice(file, 15 if name == "en_products" else 80))
    (tmp_path / "gold.jsonl").write_text("".join(lines), encoding="utf-8")
    references = [json.loads(line) for line in lines]
    predictor = predictor_of(*model_and_tokenizer) if model_name == "tiny" else request.getfixturevalue("en")
    topic_names = script["get_topic_names"](references) if "topics" in predictor.task_names else []
    outputs = predictor(
        (Record(reference["text"]) for reference in references),
        PredictionOptions.from_arguments(topics=topic_names or None),
    )
    predictions = [output.to_dict() for output in outputs]
    scores = script["compute_opinion_scores"](references, predictions)
    expected = {f"opinion_{metric}": score / 100 for metric, score in scores.items()}
    if topic_names:
        expected["topic_f1"] = script["compute_topic_f1"](references, predictions) / 100

    metrics = compute_metrics(predict_examples(predictor, list(read_records(tmp_path / "gold.jsonl"))), LABELS)
    assert select_metrics(metrics, expected) == pytest.approx(expected)
    assert all(expected.values())


def test_predict_examples_uses_given_topics_instead_of_the_references(model_and_tokenizer, quadruple_example):
    predictor, records = predictor_of(*model_and_tokenizer), [quadruple_example.reference]
    [default] = predict_examples(predictor, records)
    [given] = predict_examples(predictor, records, PredictionOptions.from_arguments(topics=["decor"]))
    assert {aspect.topic for aspect in default.classified} <= {"food", "value", "ambience", "overall"}
    assert {aspect.topic for aspect in given.classified} == {"decor"}


def test_a_model_without_topics_gets_no_topic_metrics(pt, quadruple_example):
    records = [quadruple_example.reference]
    metrics = compute_metrics(predict_examples(pt, records), LABELS)
    assert "opinion_f1" in metrics
    assert not [name for name in metrics if name.startswith(("topic", "quadruple"))]
    with pytest.raises(ModelError, match="topics"):
        predict_examples(pt, records, PredictionOptions.from_arguments(topics=["food"]))


def test_evaluate_command_takes_no_implicit(model_and_tokenizer, quadruple_example, tmp_path, capsys):
    for part in model_and_tokenizer:
        part.save_pretrained(tmp_path / "model")
    texts = [TEXT, "the screen keeps freezing and it is way too heavy", "would not buy again, love the colour"]
    records = [quadruple_example.reference, *(Record(text, (), True, implicit_complete=True) for text in texts)]
    (tmp_path / "gold.jsonl").write_text("".join(json.dumps(record.to_dict()) + "\n" for record in records))

    def count_extra_implicit(*flags):
        paths = [tmp_path / "gold.jsonl", "--model", tmp_path / "model", "--errors", tmp_path / "errors.jsonl"]
        assert main(["evaluate", *map(str, paths), "--runtime", "torch", "--json", *flags]) == 0
        assert {"opinion_f1", "topic_accuracy", "topic_f1", "quadruple_f1"} <= json.loads(
            capsys.readouterr().out
        ).keys()
        errors = map(json.loads, (tmp_path / "errors.jsonl").read_text().splitlines())
        return sum(error["mistake"] == "extra" and error["aspects"][0]["implicit"] for error in errors)

    assert count_extra_implicit("--no-implicit") == 0 < count_extra_implicit()
