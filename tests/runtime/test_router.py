from dataclasses import replace

import pytest
from tiny import predictor_of, tiny_encoder, tiny_model

from lagcn import ModelError
from lagcn.options_lagcn import PredictionOptions
from lagcn.records_lagcn import Aspect, Record
from lagcn.runtime import router as router_module
from lagcn.runtime.router import Router

ENGLISH = "The waiter was rude and the pasta was cold."
PORTUGUESE = "O café da manhã era péssimo e o chuveiro não funcionava."
GERMAN = "Das Zimmer war schmutzig und das Frühstück war leider auch nicht gut."


@pytest.fixture
def use_models(monkeypatch):
    return lambda **predictors: monkeypatch.setattr(router_module, "load_predictor", lambda name: predictors[name])


@pytest.fixture
def router(use_models, en, pt):
    use_models(en=en, pt=pt)
    return Router()


def summarize(record, offset=0):
    return [(aspect.aspect, aspect.start + offset, aspect.end + offset, aspect.scores) for aspect in record.aspects]


def test_router_keeps_the_order_and_marks_a_third_language(router, en, pt):
    outputs = list(router(map(Record, [PORTUGUESE, GERMAN, "", ENGLISH])))
    assert [record.language for record in outputs] == ["pt", "de", "en", "en"]
    assert outputs[0] == replace(next(pt([Record(PORTUGUESE)])), language="pt")
    assert outputs[3] == replace(next(en([Record(ENGLISH)])), language="en")
    assert (outputs[1].aspects, outputs[1].complete) == ((), False) and "(de)" in outputs[1].error


def test_a_review_in_both_languages_equals_its_halves(router, en, pt):
    record = Record(f"{ENGLISH} {PORTUGUESE}")
    expected = summarize(next(en([Record(ENGLISH)]))) + summarize(next(pt([Record(PORTUGUESE)])), len(ENGLISH) + 1)
    [output] = router([record])
    assert summarize(output) == expected and {"waiter", "chuveiro"} <= {entry[0] for entry in expected}
    assert output.complete and output.error is None
    explained, explanations = router.explain(record)
    assert explained == output and [item.aspect.start for item in explanations] == [entry[1] for entry in expected]


def test_given_aspects_and_terms_go_to_the_model_of_their_sentence(router, en, pt):
    text = f"{ENGLISH} {PORTUGUESE}"
    record = Record(text, tuple(map(Aspect, ["chuveiro", "parking", "waiter"])))
    [output], [english], [portuguese] = router([record]), en([record]), pt([record])
    assert output.aspects == (*portuguese.aspects[:2], english.aspects[2])
    [output] = router([Record(text)], PredictionOptions(terms=("chuveiro", "parking", "waiter")))
    assert summarize(output) == summarize(replace(english, aspects=(english.aspects[2], portuguese.aspects[0])))


def test_a_sentence_in_a_third_language_gets_the_error_and_the_rest_its_aspects(router, en):
    text = f"{ENGLISH} {GERMAN}"
    extracted, given = router([Record(text), Record(text, (Aspect("Zimmer"), Aspect("waiter")))])
    assert extracted.aspects == next(en([Record(ENGLISH)])).aspects
    assert "(de)" in extracted.error and not extracted.complete
    assert [(aspect.label, aspect.error) for aspect in given.aspects] == [(None, given.error), ("negative", None)]


def test_a_routed_model_without_the_topic_head_gives_null_topics_and_one_warning(use_models, tmp_path, caplog):
    encoder = tiny_encoder(tmp_path)
    use_models(
        en=predictor_of(*tiny_model(encoder, topic_threshold=-1.0)),
        pt=predictor_of(*tiny_model(encoder, trained_heads=["syntax", "spans", "polarity"])),
    )
    records = [Record(ENGLISH, (Aspect("pasta"),)), Record(PORTUGUESE, (Aspect("chuveiro"),))]
    router, options = Router(), PredictionOptions.from_arguments(topics=["food"])
    entries = [record.to_dict()["aspects"][0] for _ in range(2) for record in router(records, options)]
    assert [entry["topic"] for entry in entries] == ["food", None] * 2 and all(entry["label"] for entry in entries)
    assert caplog.messages == ["the pt model has no topics head, so its entries have no topic"]
    with pytest.raises(ModelError, match="topics head"):
        list(Router("pt")(records, options))


def test_router_rejects_an_unknown_option_before_loading_a_model():
    with pytest.raises(TypeError, match="thread"):
        Router(thread=2)
