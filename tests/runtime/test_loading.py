import pytest
import torch
from texts import REVIEWS
from tiny import tiny_encoder, tiny_model

from lagcn import InputError
from lagcn.batching_lagcn import build_encoder_arrays
from lagcn.records_lagcn import Record
from lagcn.runtime import devices
from lagcn.runtime.devices import RuntimeSelection, select_runtime
from lagcn.runtime.loading import load_predictor


@pytest.fixture(scope="module")
def load_in_memory(tmp_path_factory):
    model, tokenizer = tiny_model(tiny_encoder(tmp_path_factory.mktemp("encoder")))
    return lambda **options: load_predictor(model.train(), segmenter=tokenizer.segmenter, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"runtime": "onnx", "device": "cuda"}, "runs only on the CPU"),
        ({"runtime": "onnx", "dtype": "float16"}, "applies only to PyTorch"),
        ({"runtime": "tensorrt"}, "`runtime` must be one of"),
        ({"dtype": "int8"}, "`dtype` must be one of"),
        ({"device": "abacus"}, "`device` 'abacus' cannot be used"),
        ({"threads": 0}, "`threads` must be a positive integer"),
        ({"max_batch_tokens": "many"}, "`max_batch_tokens` must be a positive integer"),
    ],
)
def test_load_predictor_rejects_invalid_options(format_1, options, message):
    with pytest.raises(InputError, match=message):
        load_predictor(format_1, **options)


@pytest.mark.parametrize(
    ("runtime", "expected"),
    [("auto", ("torch", "cuda", "float16")), ("torch", ("torch", "cuda", "float32")), ("onnx", ("onnx", "cpu"))],
)
def test_select_runtime_defaults_on_a_machine_with_a_gpu(monkeypatch, runtime, expected):
    monkeypatch.setattr(devices, "_find_default_device", lambda: "cuda")
    assert select_runtime(runtime, None, None, supports_onnx=True) == RuntimeSelection(*expected)


def test_an_in_memory_model_computes_in_the_given_type_and_keeps_its_weights(load_in_memory):
    predictor = load_in_memory(dtype=torch.bfloat16, max_batch_tokens=7)
    arrays = build_encoder_arrays(predictor.segmenter, predictor.segmenter.split(Record("Great pasta.")))
    span_scores = torch.from_numpy(predictor.backend.encode(arrays).span_scores)
    assert torch.equal(span_scores, span_scores.bfloat16().float())
    model = predictor.backend.model
    assert (model.dtype, model.training, predictor.backend.max_batch_tokens) == (torch.float32, False, 7)


def test_the_gpu_worker_thread_gives_the_results_of_the_calling_thread(load_in_memory):
    predictor, records = load_in_memory(max_batch_tokens=64), list(map(Record, REVIEWS))
    expected = list(predictor(records))
    predictor.backend.uses_worker_thread = True
    assert predictor.backend.pool is not None and list(predictor(records)) == expected
