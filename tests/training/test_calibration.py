import copy
import random
from dataclasses import replace

import pytest
from tiny import predictor_of, tiny_encoder, tiny_model

from lagcn.decoding_lagcn import OUTSIDE
from lagcn.preprocess.readers import read_records
from lagcn.records_lagcn import Record
from lagcn.tasks_lagcn import LABELS
from lagcn.training.calibration import calibrate_implicit_bias, calibrate_temperature, restore_label_prior
from lagcn.utils.paths import EXAMPLES_DIRECTORY


@pytest.fixture
def tiny(tmp_path):
    model, tokenizer = tiny_model(tiny_encoder(tmp_path))
    return model, tokenizer, predictor_of(model, tokenizer), list(read_records(EXAMPLES_DIRECTORY / "train.jsonl"))


def test_calibrate_temperature_recovers_the_scale_of_an_overconfident_model(tiny):
    model, _, predictor, records = tiny
    model.polarity.weight.data *= 2
    rng = random.Random(0)
    references = [
        replace(
            record, aspects=tuple(replace(a, label=rng.choices(LABELS, a.scores.values())[0]) for a in record.aspects)
        )
        for record in list(predictor(records)) * 6
    ]
    original_weight = model.polarity.weight.clone()
    model.polarity.weight.data *= 2
    assert calibrate_temperature(model, predictor, references[:20]) == 1
    assert calibrate_temperature(model, predictor, references) == pytest.approx(2, abs=0.25)
    assert model.polarity.weight.norm().item() == pytest.approx(original_weight.norm().item(), rel=0.15)


def test_restore_label_prior_removes_a_constant_shift(tiny):
    model, tokenizer, predictor, records = tiny
    initial = predictor_of(copy.deepcopy(model), tokenizer)
    model.polarity.bias.data[1] += 0.9
    assert restore_label_prior(model, predictor, initial, records * 20) == []
    assert restore_label_prior(model, predictor, initial, records) == pytest.approx([0.3, -0.6, 0.3], abs=0.01)
    assert model.polarity.bias.tolist() == pytest.approx([0.3] * 3, abs=0.01)


def test_calibrate_implicit_bias_recovers_a_shift(tiny, monkeypatch):
    monkeypatch.setattr("lagcn.training.calibration._MIN_ASPECT_COUNT", 10)
    model, _, predictor, records = tiny
    model.word_heads.spans.bias.data[OUTSIDE] = 100  # no named aspect, whose random opinions would hide the phrases
    references = list(predictor(Record(record.text) for record in records[:60]))
    model.word_heads.implicit.bias.data[OUTSIDE] += 0.5
    assert calibrate_implicit_bias(model, predictor, {"dev": references}) == 0.5
    assert model.word_heads.implicit.bias[OUTSIDE].item() == pytest.approx(0)
