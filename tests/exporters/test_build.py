import json

import pytest
import torch
from texts import REVIEWS
from tiny import predictor_of, tiny_encoder, tiny_model

from lagcn.cli.main import main
from lagcn.exporters.build import write_graph_file
from lagcn.exporters.calibration import MIN_AGREEMENT, measure_agreement, read_validation_texts
from lagcn.options_lagcn import PredictionOptions
from lagcn.predictor_lagcn import RecordPredictor
from lagcn.records_lagcn import Record
from lagcn.runtime.graph_file import FP32, STAGES
from lagcn.runtime.loading import load_predictor
from lagcn.runtime.onnx_backend import OnnxBackend, create_session
from lagcn.text_lagcn import compute_text_key
from lagcn.utils.paths import EXAMPLES_DIRECTORY, PACKAGE_DIRECTORY, RECIPE_DATA_DIRECTORY


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "graph_shape"), [("roberta", "tree"), ("modernbert", "star")])
def test_a_model_that_fails_the_int8_check_runs_in_float32_and_equals_pytorch(
    tmp_path, monkeypatch, assert_equal_records, kind, graph_shape
):
    model, tokenizer = tiny_model(tiny_encoder(tmp_path / "encoder", kind), graph_shape=graph_shape, topic_threshold=0)
    with torch.no_grad():  # large weights make a random model chaotic, so that rounding changes its predictions
        for name, weight in model.encoder.named_parameters():
            weight *= 4 if weight.ndim == 2 and "embeddings" not in name else 1
    model.save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")
    write_graph_file(tmp_path / "model")
    monkeypatch.setenv("LAGCN_CACHE", str(tmp_path / "cache"))
    exported = load_predictor(tmp_path / "model", runtime="onnx")
    assert exported.backend.name == FP32 and not (tmp_path / "cache").exists()
    records, options = (
        list(map(Record, ["a", *REVIEWS[:8]])),
        PredictionOptions.from_arguments(topics=["food", "staff"]),
    )
    actual, expected = ([r.to_dict() for r in p(records, options)] for p in (exported, predictor_of(model, tokenizer)))
    assert_equal_records(actual, expected, tolerance=0.01)


@pytest.mark.parametrize(
    ("parameter", "expected_failures"),
    [
        ("word_heads.implicit.weight", {"implicit_spans"}),
        ("topics.output.weight", {"entry_embeddings"}),
        ("topics.projection.weight", {"entry_embeddings", "phrase_embeddings"}),
    ],
)
def test_the_int8_check_detects_a_change_in_each_new_head(tmp_path, parameter, expected_failures):
    encoder, predictors = tiny_encoder(tmp_path), []
    for sign in (1, -1):
        torch.manual_seed(0)
        model, tokenizer = tiny_model(encoder)
        model.get_parameter(parameter).data *= sign
        predictors.append(predictor_of(model, tokenizer))
    agreement = measure_agreement(*predictors, read_validation_texts(tokenizer.segmenter, {})[:20])
    assert {name for name, value in agreement.items() if value < MIN_AGREEMENT[name]} == expected_failures


def test_validation_texts_match_the_language_and_are_in_no_shipped_training_file(en, pt):
    english, portuguese = read_validation_texts(en.segmenter, {}), read_validation_texts(pt.segmenter, pt.config)
    assert english[0].startswith("The ") and portuguese[0].startswith("O ")
    paths = [EXAMPLES_DIRECTORY / "train.jsonl", *RECIPE_DATA_DIRECTORY.glob("*.jsonl")]
    rows = (json.loads(line) for path in paths for line in path.read_bytes().splitlines())
    training_keys = {compute_text_key(row.get("text", "")) for row in rows}
    long_texts = [text for text in english + portuguese if len(text.split()) > 5]  # shorter ones are stock phrases
    assert [text for text in long_texts if compute_text_key(text) in training_keys] == []


@pytest.mark.parametrize(("flags", "runtime"), [([], "onnx"), (["--fp32"], "onnx-fp32")])
def test_exported_files_run_by_themselves_and_contain_no_local_path(tmp_path, flags, runtime):
    assert main(["export", "-o", str(tmp_path), *flags]) == 0
    assert {path.name for path in tmp_path.iterdir()} == {
        *("encode.onnx", "classify.onnx", "onnx.json", "config.json", "tokenizer.json", "tokenizer_config.json")
    }
    sessions = {stage: create_session(tmp_path / f"{stage}.onnx") for stage in STAGES}
    assert [value.name for value in sessions["encode"].get_inputs()] == ["input_ids", "word_ids", "word_mask"]
    reference, records = load_predictor("en", runtime=runtime), list(map(Record, REVIEWS[:4]))
    exported = RecordPredictor(reference.segmenter, OnnxBackend(sessions, runtime), reference.config)
    assert list(exported(records)) == list(reference(records))
    assert all(str(PACKAGE_DIRECTORY).encode() not in path.read_bytes() for path in tmp_path.iterdir())
    assert main(["export", "-o", str(tmp_path)]) == 1
