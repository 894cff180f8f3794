"""The invariants in docs/method.md, on the bundled English model and both runtimes."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from texts import generate_texts

from lagcn.options_lagcn import PredictionOptions
from lagcn.preprocess.readers import read_records
from lagcn.records_lagcn import Aspect, Record
from lagcn.runtime.loading import load_predictor
from lagcn.text_lagcn import find_words, mask_markup
from lagcn.utils.paths import EXAMPLES_DIRECTORY


@pytest.fixture(scope="module", params=["auto", "torch"])
def predictor(request):
    return load_predictor("en", runtime=request.param, device="cpu")


@pytest.fixture(scope="module")
def records():
    return list(read_records(EXAMPLES_DIRECTORY / "reviews.csv"))


def predict(predictor, records):
    topics = ["food", "service", "price", "overall"] if "topics" in predictor.task_names else None
    return list(predictor(records, PredictionOptions.from_arguments(topics=topics)))


def assert_same_aspects(actual, expected):
    assert [(a.start, a.end, a.label, a.topic) for a in actual] == [
        (a.start, a.end, a.label, a.topic) for a in expected
    ]
    for first, second in zip(actual, expected, strict=True):
        assert first.scores == pytest.approx(second.scores, abs=0.01)


def test_records_keep_their_order_across_chunks(predictor, records, monkeypatch):
    monkeypatch.setattr("lagcn.streaming_lagcn.CHUNK_CHARACTERS", 700)
    outputs = predict(predictor, records)
    assert [(output.text, output.fields) for output in outputs] == [(record.text, record.fields) for record in records]
    assert sum(len(output.aspects) for output in outputs) > 40


@settings(max_examples=15)
@given(texts=st.lists(generate_texts(), min_size=4, max_size=4))
def test_offsets_are_exact_and_predictions_do_not_depend_on_neighbours(predictor, records, texts):
    inputs = [*map(Record, texts), *records[:2]]
    for record, batched in zip(inputs, predict(predictor, inputs), strict=True):
        [alone] = predict(predictor, [record])
        assert_same_aspects(alone.aspects, batched.aspects)
        assert batched.validate().text == record.text


@settings(max_examples=12)
@given(text=generate_texts(20, 150), data=st.data())
def test_any_span_is_classified_independently_of_other_aspects(predictor, text, data):
    words = find_words(mask_markup(text))
    assume(words)
    ranges = data.draw(
        st.lists(st.tuples(st.integers(0, len(words) - 1), st.sampled_from((0, 1, 5, 60))), min_size=1, max_size=4)
    )
    spans = [(words[start][0], words[min(start + length, len(words) - 1)][1]) for start, length in ranges]
    aspects = tuple(Aspect(text[start:end], start, end) for start, end in spans)
    together, *alone = predict(predictor, [Record(text, aspects), *(Record(text, (aspect,)) for aspect in aspects)])
    assert [(aspect.start, aspect.end) for aspect in together.aspects] == spans
    assert all(aspect.label for aspect in together.aspects)
    assert_same_aspects([record.aspects[0] for record in alone], together.aspects)


def test_an_extracted_aspect_gets_the_same_prediction_when_it_is_given(predictor, records):
    extracted = predict(predictor, records)
    for expected, actual in zip(extracted, predict(predictor, extracted), strict=True):
        assert_same_aspects(actual.aspects, expected.aspects)


@pytest.mark.parametrize("filler", ["We walked there on a Monday. ", "and then we walked on for a while "])
def test_an_aspect_at_the_end_of_100_000_characters_is_extracted_and_classified(en, filler):
    text = filler * (100_000 // len(filler) + 1) + "the pizza was delicious"
    [record] = en([Record(text)])
    last = record.aspects[-1]
    assert (last.aspect, last.start, last.label) == ("pizza", text.index("pizza"), "positive")


@settings(max_examples=20)
@given(text=generate_texts(100, 300))
def test_windows_contain_each_word_once_and_stay_within_their_size(en, text):
    text = " ".join(word for word in text.split() if word.isalnum())
    segments = en.segmenter.split(Record(text))
    assert [word for segment in segments for word in segment.words[slice(*segment.core)]] == find_words(text)
    assert all(segment.token_count <= en.segmenter.settings.window_pieces for segment in segments)
