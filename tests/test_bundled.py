"""The bundled models' quality. The floors are the lowest scores allowed; docs/results.md has the figures."""

import json

import pytest

from lagcn.evaluation import compute_metrics, predict_examples
from lagcn.options_lagcn import PredictionOptions
from lagcn.preprocess.readers import read_records
from lagcn.records_lagcn import Record
from lagcn.runtime.checkpoint import BUNDLED_MODELS, Checkpoint
from lagcn.runtime.loading import load_predictor
from lagcn.runtime.router import Router
from lagcn.utils.paths import EXAMPLES_DIRECTORY

CASES = [
    ("en", "The bed was heavenly but the shower barely worked.", {"bed": "positive", "shower": "negative"}),
    ("en", "camera is awesome, battery sucks tho", {"camera": "positive", "battery": "negative"}),
    ("en", "Awful coffee.Lovely cakes!", {"coffee": "negative", "cakes": "positive"}),
    ("en", "My cousin lives nearby.", {}),
    ("pt", "Entrega rapida mas a embalagem veio rasgada", {"Entrega": "positive", "embalagem": "negative"}),
    ("pt", "O colcha\u0303o e\u0301 horri\u0301vel.", {"colcha\u0303o": "negative"}),
]


@pytest.mark.parametrize(("model", "text", "expected"), CASES)
def test_everyday_reviews_get_the_obvious_labels(request, model, text, expected):
    [record] = request.getfixturevalue(model)([Record(text)])
    assert {aspect.aspect: aspect.label for aspect in record.aspects} == expected
    assert all(aspect.opinions for aspect in record.aspects)


@pytest.mark.parametrize("name", BUNDLED_MODELS)
def test_a_bundled_model_is_small_and_contains_no_code(name):
    files = list(Checkpoint.find(name).directory.iterdir())
    assert sum(file.stat().st_size for file in files) < 70e6
    assert {file.suffix for file in files} == {".json", ".safetensors", ".md", ".npz"}


def test_the_trimmed_vocabulary_covers_ordinary_portuguese(pt):
    texts = [record.text for record in read_records(EXAMPLES_DIRECTORY / "avaliacoes.csv")]
    words = [word for text in texts for segment in pt.segmenter.split(Record(text)) for word in segment.token_ids]
    assert sum(map(len, words)) < 1.5 * len(words)
    assert not any(pt.segmenter._unk_id in word for word in words)


def read_cases(data, name):
    return [json.loads(line) for line in (data.parent / "cases" / name).read_text(encoding="utf-8").splitlines()]


def test_every_hard_input_passes(request, data):
    for case in read_cases(data, "hard_inputs.jsonl"):
        [record] = request.getfixturevalue(case["model"])([Record.from_dict(case)])
        named = [{"aspect": aspect.aspect, "label": aspect.label} for aspect in record.aspects if not aspect.implicit]
        assert all(expected in named for expected in case["expect"]) and bool(named) == bool(case["expect"]), case[
            "kind"
        ]


def test_every_opinion_case_passes_for_the_tasks_that_its_model_has(data):
    for case in read_cases(data, "opinions.jsonl"):
        if case["model"] == "pt" and case["kind"] in ("no named aspect", "stated as a fact"):
            continue  # the Portuguese model has no implicit head
        text = case["text"]
        [record] = Router(case["model"])([Record(text)])
        polar = [aspect for aspect in record.aspects if aspect.label != "neutral"]
        assert bool(polar) == bool(case["expect"]), text
        for expected in case["expect"]:
            start = text.index(expected["words"])
            spans = [
                span for aspect in polar if aspect.label == expected["label"] for span in (aspect, *aspect.opinions)
            ]
            assert any(span.start < start + len(expected["words"]) and start < span.end for span in spans), text


@pytest.mark.parametrize(
    ("text", "label", "topic"),
    [
        ("It crashes constantly.", "negative", "crashes"),
        ("Far too pricey.", "negative", "price"),
        ("We left three hours late.", "negative", "delays"),
        ("Absolutely love it!", "positive", "overall"),
    ],
)
def test_an_opinion_without_an_aspect_gets_a_label_and_a_topic(en, text, label, topic):
    [record] = en([Record(text)], PredictionOptions.from_arguments(topics=["crashes", "price", "delays", "overall"]))
    assert [(aspect.implicit, aspect.label, aspect.topic) for aspect in record.aspects] == [(True, label, topic)]


@pytest.mark.parametrize(("model", "name"), [("en", "reviews.csv"), ("pt", "avaliacoes.csv")])
def test_case_does_not_change_a_label(request, model, name):
    texts = [record.text for record in read_records(EXAMPLES_DIRECTORY / name)]
    expected, actual = (
        [[(a.start, a.label) for a in r.aspects] for r in request.getfixturevalue(model)(map(Record, variant))]
        for variant in (texts, map(str.upper, texts))
    )
    assert actual == expected


@pytest.mark.parametrize(
    ("model", "file", "floors"),
    [
        ("en", "ud_english_ewt/en_ewt-ud-test.conllu", {"uas": 0.86}),
        ("en", "opinion_sets/en_opener.test.jsonl", {"opinion_f1": 0.7}),
        ("pt", "ud_portuguese_bosque/pt_bosque-ud-test.conllu", {"uas": 0.85}),
        ("pt", "pt_mabsa/hotel/test.txt", {"span_f1": 0.62}),
    ],
)
def test_floors_on_public_test_sets(request, data, model, file, floors):
    predictor = request.getfixturevalue(model)
    found = compute_metrics(predict_examples(predictor, list(read_records(data / file))), predictor.labels)
    assert all(found[name] >= floor for name, floor in floors.items()), found


@pytest.mark.parametrize(("name", "accuracy", "span_f1"), [("Restaurants", 0.82, 0.79), ("Laptops", 0.735, 0.74)])
def test_semeval_floors_hold_and_int8_stays_with_the_reference(en, data, name, accuracy, span_f1):
    references = list(read_records(data / f"semeval2014/xml/{name}_Test_Gold.xml"))
    examples = predict_examples(en, references), predict_examples(load_predictor("en", runtime="torch"), references)
    fast, reference = (compute_metrics(found, en.labels) for found in examples)
    assert fast["accuracy"] >= accuracy and fast["span_f1"] >= span_f1
    assert abs(fast["accuracy"] - reference["accuracy"]) <= 0.004
    assert abs(fast["span_f1"] - reference["span_f1"]) <= 0.012
    labels = [[aspect.label for example in found for aspect in example.classified] for found in examples]
    assert sum(first == second for first, second in zip(*labels, strict=True)) >= 0.99 * len(labels[0])
