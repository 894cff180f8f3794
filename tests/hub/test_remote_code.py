"""The usual transformers calls, compared with the predictor and with transformers' own classes."""

from pathlib import Path

import pytest
import torch
from datasets import Dataset
from implicit_model import build_implicit_model
from tiny import KINDS, predictor_of, tiny_encoder, tiny_model
from transformers import (
    AutoModel,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    DataCollatorWithPadding,
    TextClassificationPipeline,
    Trainer,
    TrainingArguments,
    default_data_collator,
    pipeline,
)
from transformers.dynamic_module_utils import get_relative_import_files, get_relative_imports
from without_lagcn import ASPECTS, TEXTS, classify_aspects

import lagcn
from lagcn.errors_lagcn import InputError, ModelError
from lagcn.pipeline_lagcn import AspectClassificationPipeline
from lagcn.records_lagcn import Aspect, Record
from lagcn.registration import AspectSentimentPipeline, LAGCNConfig, LAGCNModel
from lagcn.runtime.checkpoint import Checkpoint
from lagcn.utils.paths import PACKAGE_DIRECTORY

PAIRS = list(zip(TEXTS, ASPECTS, strict=True))
JOINED_PAIRS = [f"{text} [SEP] {aspect}" for text, aspect in PAIRS]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture
def model_and_tokenizer(encoder):
    return tiny_model(encoder)


@pytest.fixture
def classify(model_and_tokenizer):
    model, tokenizer = model_and_tokenizer
    return AspectClassificationPipeline(model=model, tokenizer=tokenizer, device="cpu")


def predict_probabilities(model, tokenizer):
    outputs = predictor_of(model, tokenizer)(Record(text, (Aspect(aspect),)) for text, aspect in PAIRS)
    return torch.tensor([list(output.aspects[0].scores.values()) for output in outputs])


def approximate_scores(output):
    if isinstance(output, list):
        return list(map(approximate_scores, output))
    return output | {"score": pytest.approx(output["score"], abs=2e-4)}


@pytest.mark.parametrize(
    ("entry_name", "later_names"), [("tokenization", []), ("configuration", ["modeling", "pipeline"])]
)
def test_entry_file_directly_imports_every_file_that_loading_needs(entry_name, later_names):
    """From a directory, transformers up to 5.5 copies only an entry file and its direct imports."""
    paths = [PACKAGE_DIRECTORY / f"{name}_lagcn.py" for name in (entry_name, *later_names)]
    required = {Path(file).stem for path in paths for file in get_relative_import_files(path)}
    assert required - set(get_relative_imports(paths[0])) - {paths[0].stem} == set()


def test_auto_classes_load_a_bundled_directory_without_a_prompt(monkeypatch):
    monkeypatch.setattr("builtins.input", lambda *_: pytest.fail("transformers asked whether to trust the code"))
    directory = Checkpoint.find("en").directory
    expected = classify_aspects(lagcn.load("en", runtime="torch", device="cpu"))
    assert not list(directory.glob("*.py"))
    tokenizer = AutoTokenizer.from_pretrained(directory)
    inputs = tokenizer(TEXTS, ASPECTS, padding=True, return_tensors="pt")
    for auto_class in (AutoModel, AutoModelForSequenceClassification):
        model = auto_class.from_pretrained(directory)
        rows = model(**inputs).logits.softmax(-1).tolist()
        assert rows == [pytest.approx(list(scores.values()), abs=2e-4) for scores in expected]
    assert classify_aspects(pipeline("aspect-sentiment", model=model, tokenizer=tokenizer, device="cpu")) == expected


@pytest.mark.parametrize("kind", KINDS)
def test_every_way_to_tokenize_pairs_gives_the_predictors_scores(tmp_path, kind):
    model, tokenizer = tiny_model(tiny_encoder(tmp_path, kind))
    batches = [
        tokenizer(TEXTS, ASPECTS, return_tensors="pt"),
        tokenizer(
            TEXTS, ASPECTS, padding=True, truncation=True, max_length=5, padding_side="left", return_tensors="pt"
        ),
        tokenizer(JOINED_PAIRS, return_tensors="pt"),
        tokenizer(PAIRS, return_tensors="pt"),
        DataCollatorWithPadding(tokenizer, pad_to_multiple_of=8)([tokenizer(text) for text in JOINED_PAIRS]),
        default_data_collator([tokenizer(*pair, padding="max_length", max_length=128) for pair in PAIRS]),
    ]
    expected = predict_probabilities(model, tokenizer)
    for batch in batches:
        torch.testing.assert_close(model(**batch).logits.softmax(-1), expected, atol=2e-4, rtol=0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((TEXTS[0],), "needs an aspect"),
        ((TEXTS[0], "screen"), "'screen' is not in the text"),
        ((TEXTS, ASPECTS[:1]), "1 aspects for 2 texts"),
        (([JOINED_PAIRS[0], TEXTS[1]],), "needs a text and an aspect"),
        ((TEXTS, [ASPECTS[0], None]), "needs a text and an aspect"),
    ],
)
def test_an_input_without_a_usable_aspect_is_rejected(model_and_tokenizer, arguments, message):
    model, tokenizer = model_and_tokenizer
    with pytest.raises(InputError, match=message):
        model(**tokenizer(*arguments, return_tensors="pt"))


@pytest.mark.parametrize("at_construction", [False, True])
@pytest.mark.parametrize(
    "options",
    [{}, {"top_k": None}, {"top_k": 2}, {"function_to_apply": "none", "top_k": None}, {"function_to_apply": "sigmoid"}],
)
def test_classification_pipeline_equals_the_stock_one(model_and_tokenizer, options, at_construction):
    model, tokenizer = model_and_tokenizer
    init_options, call_options = (options, {}) if at_construction else ({}, options)
    ours, stock = (
        pipeline_class(model=model, tokenizer=tokenizer, device="cpu", **init_options)
        for pipeline_class in (AspectClassificationPipeline, TextClassificationPipeline)
    )
    for inputs, arguments in (
        (JOINED_PAIRS[0], {}),
        (JOINED_PAIRS, {"batch_size": 2}),
        (TEXTS[1], {"text_pair": ASPECTS[1]}),
        ([TEXTS[0], "Cold pasta."], {"text_pair": "pasta"}),
        ({"text": TEXTS[0], "text_pair": ASPECTS[0]}, {}),
        ([[list(pair)] for pair in PAIRS], {}),
    ):
        assert ours(inputs, **arguments, **call_options) == approximate_scores(
            stock(inputs, **arguments, **call_options)
        )


def test_classification_pipeline_takes_lists_of_pairs(classify):
    expected = classify(JOINED_PAIRS)
    assert classify(PAIRS) == classify(list(map(list, PAIRS))) == classify(TEXTS, text_pair=ASPECTS) == expected
    assert classify(text=TEXTS[0], text_pair=ASPECTS[0]) == expected[0]


@pytest.mark.parametrize("options", [{"top_k": 0}, {"top_k": "2"}, {"function_to_apply": "relu"}, {"text_pair": ["a"]}])
def test_classification_pipeline_rejects_invalid_options(classify, options):
    with pytest.raises(InputError, match=f"`{next(iter(options))}`"):
        classify(TEXTS, **options)


@pytest.mark.parametrize("pipeline_class", [AspectSentimentPipeline, AspectClassificationPipeline])
def test_pipelines_take_topics_and_implicit(tmp_path, pipeline_class):
    model, tokenizer = build_implicit_model(tmp_path)
    pipe = pipeline_class(model=model, tokenizer=tokenizer, device="cpu", topics=["decor"])
    assert {(entry["topic"], entry["implicit"]) for entry in pipe("keeps crashing")} == {("decor", True)}
    assert {entry["topic"] for entry in pipe("keeps crashing", topics=["bugs"])} == {"bugs"}
    assert pipe("keeps crashing", implicit=False) == []
    model.config.trained_heads = ["syntax", "spans", "polarity"]
    with pytest.raises(ModelError, match="topics"):
        pipeline_class(model=model, tokenizer=tokenizer, device="cpu")("keeps crashing", topics=["bugs"])


def test_hidden_states_and_attentions_are_the_encoders(model_and_tokenizer):
    model, tokenizer = model_and_tokenizer
    model.set_attn_implementation("eager")
    inputs = tokenizer(TEXTS, ASPECTS, return_tensors="pt")
    flags = {"output_hidden_states": True, "output_attentions": True}
    output = model(**inputs, **flags)
    assert len(output.hidden_states) == len(output.attentions) + 1 == 3
    # The second row has two mentions, so its last sentence is encoded by itself.
    start = (inputs["input_ids"][1] == tokenizer.cls_token_id).nonzero()[1, 0]
    for row, tokens in ((0, slice(0, inputs["attention_mask"][0].sum())), (1, slice(start, None))):
        expected = model.encoder(inputs["input_ids"][row : row + 1, tokens], **flags)
        torch.testing.assert_close(output.hidden_states[-1][row, tokens], expected.hidden_states[-1][0])
        torch.testing.assert_close(output.attentions[-1][row, :, tokens, tokens], expected.attentions[-1][0])
    torch.testing.assert_close(output.attentions[0].sum(-1)[:, 0], inputs["attention_mask"].float())
    assert model(**inputs).hidden_states is None


def test_return_dict_false_gives_a_tuple_that_starts_with_the_loss(model_and_tokenizer):
    model, tokenizer = model_and_tokenizer
    labels = torch.tensor([2, 0])
    output = model(**tokenizer(PAIRS, return_tensors="pt"), labels=labels, return_dict=False)
    assert type(output) is tuple
    torch.testing.assert_close(output[0], torch.nn.functional.cross_entropy(output[1], labels))


@pytest.mark.parametrize("label_count", [2, 3, 5])
def test_num_labels_sets_the_width_of_the_logits(model_and_tokenizer, tmp_path, label_count):
    model, tokenizer = model_and_tokenizer
    config = LAGCNConfig(num_labels=label_count, encoder_config=model.config.encoder_config, trained_heads=["polarity"])
    LAGCNModel(config).save_pretrained(tmp_path / "new")
    model.save_pretrained(tmp_path / "resized")
    for loaded in (
        AutoModel.from_pretrained(tmp_path / "new"),
        AutoModel.from_pretrained(tmp_path / "resized", num_labels=label_count, ignore_mismatched_sizes=True),
    ):
        assert loaded(**tokenizer(PAIRS, return_tensors="pt")).logits.shape == (2, label_count)
        assert len(loaded.config.label2id) == label_count


def test_stock_trainer_fine_tunes_on_text_aspect_and_label(model_and_tokenizer, tmp_path):
    model, tokenizer = model_and_tokenizer
    labels = [0, 2, 1]
    columns = {"text": [*TEXTS, TEXTS[1]], "aspect": [*ASPECTS, "Monday"], "label": labels}
    dataset = Dataset.from_dict(columns).map(lambda rows: tokenizer(rows["text"], rows["aspect"]), batched=True)
    trainer = Trainer(
        model,
        TrainingArguments(tmp_path, learning_rate=3e-3, max_steps=30, use_cpu=True, save_strategy="no", report_to=[]),
        DataCollatorWithPadding(tokenizer),
        dataset,
        dataset,
        processing_class=tokenizer,
        compute_metrics=lambda output: {"accuracy": (output.predictions.argmax(-1) == output.label_ids).mean()},
    )
    before = trainer.evaluate()
    trainer.train()
    after = trainer.evaluate()
    assert before["eval_accuracy"] < after["eval_accuracy"] == 1
    trainer.save_model()
    pipe = lagcn.load(tmp_path, runtime="torch", device="cpu")
    outputs = [pipe(row["text"], aspects=[row["aspect"]])[0]["label"] for row in dataset]
    assert outputs == [model.config.id2label[label] for label in labels]


@pytest.mark.parametrize("block_index", [0, 1])
def test_documented_fine_tuning_saves_a_changed_model(model_and_tokenizer, tmp_path, monkeypatch, block_index):
    section = (PACKAGE_DIRECTORY / "docs/hub.md").read_text(encoding="utf-8").split("## Fine-tune")[1]
    code = section.split("```python")[1 + block_index].split("```")[0]
    for part in model_and_tokenizer:
        part.save_pretrained(tmp_path / "initial")
    (tmp_path / "examples").mkdir()
    lines = (PACKAGE_DIRECTORY / "examples/train.jsonl").read_bytes().splitlines(keepends=True)
    (tmp_path / "examples/train.jsonl").write_bytes(b"".join(lines[:8]))
    monkeypatch.chdir(tmp_path)
    variables = {}
    exec(code.replace('"en"', repr(str(tmp_path / "initial"))), variables)
    tuned = lagcn.load(variables["arguments"].output_dir, runtime="torch", device="cpu").model
    initial = model_and_tokenizer[0]
    assert not torch.equal(tuned.polarity.weight, initial.polarity.weight)
    assert torch.equal(tuned.word_heads.spans.weight, initial.word_heads.spans.weight) == (block_index == 0)
