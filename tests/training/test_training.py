import json
import shutil
import sys

import pytest
import torch
from launching import two_ranks
from safetensors.torch import load_file
from tiny import tiny_encoder, tiny_model

import lagcn
from lagcn.evaluation import compute_metrics, predict_examples
from lagcn.preprocess.parsers import Parser, _load_supar
from lagcn.preprocess.readers import read_records
from lagcn.records_lagcn import Record
from lagcn.runtime.checkpoint import Checkpoint
from lagcn.runtime.loading import load_predictor
from lagcn.text_lagcn import find_words
from lagcn.training.arguments import parse_arguments
from lagcn.training.models import create_optimizer
from lagcn.training.run import build_trainer, train
from lagcn.training.topic_head import train_topic_head
from lagcn.utils.paths import EXAMPLES_DIRECTORY, PACKAGE_DIRECTORY, RECIPE_DATA_DIRECTORY

pytestmark = pytest.mark.slow
TRAIN = EXAMPLES_DIRECTORY / "train.jsonl"
SMALL = ["--model_config", "{fusion_size: 24, arc_size: 16}"]


def run_training(*flags):
    return train(*parse_arguments([*map(str, flags), "--use_cpu", "true", "--disable_tqdm", "true"]))


def load_reference(directory):
    return load_predictor(directory, runtime="torch", device="cpu")


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="module")
def tiny(encoder, tmp_path_factory):
    directory = tmp_path_factory.mktemp("tiny")
    for part in tiny_model(encoder):
        part.save_pretrained(directory)
    return directory


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    """Sentences of one pattern: the NOUN was ADJ ."""
    path = tmp_path_factory.mktemp("treebank") / "trees.conllu"
    sentences = []
    for noun in ("soup", "room", "bed", "fan", "staff", "price", "view", "wine"):
        for adjective in ("cold", "good", "bad", "fine", "loud", "slow", "nice", "old"):
            words = zip(
                ["the", noun, "was", adjective, "."],
                ["DET", "NOUN", "AUX", "ADJ", "PUNCT"],
                [2, 4, 4, 0, 4],
                strict=True,
            )
            sentences.append(
                "".join(f"{i}\t{w}\t_\t{tag}\t_\t_\t{head}\tdep\t_\t_\n" for i, (w, tag, head) in enumerate(words, 1))
            )
    path.write_text("\n".join(sentences) + "\n")
    return path


def test_fine_tuning_the_bundled_model_learns_new_labels_and_keeps_its_parser(tmp_path):
    rows = [json.loads(line) for line in TRAIN.read_text(encoding="utf-8").splitlines()[:80]]
    for aspect in (aspect for row in rows for aspect in row["aspects"]):
        aspect["label"] = "praise" if aspect["label"] == "positive" else "other"
    (tmp_path / "mine.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    flags = [
        "--labels",
        "praise",
        "other",
        "--head_learning_rate",
        3e-3,
        "--eval_strategy",
        "no",
        "--save_strategy",
        "no",
    ]
    run_training("--train_file", tmp_path / "mine.jsonl", "--output_dir", tmp_path / "out", *flags)
    entries = lagcn.load(tmp_path / "out", runtime="torch")("Great pasta, rude waiter.")
    assert [(aspect["aspect"], aspect["label"]) for aspect in entries] == [("pasta", "praise"), ("waiter", "other")]
    sentences = [
        (r.text, find_words(r.text)) for r in list(read_records(RECIPE_DATA_DIRECTORY / "labelled_en.jsonl"))[:50]
    ]
    before, after = (
        [h for tree in load_reference(name).parse(sentences) for h in tree.heads] for name in ("en", tmp_path / "out")
    )
    assert sum(a == b for a, b in zip(before, after, strict=True)) > 0.93 * len(before)
    assert {path.suffix for path in (tmp_path / "out").iterdir()} == {".json", ".py", ".safetensors"}


def test_tasks_that_the_files_do_not_teach_are_replayed_and_a_missing_term_is_refused(tiny, tmp_path):
    (tmp_path / "gold.csv").write_text("text,aspect,label\nGreat pasta and rude waiters.,pasta,positive\n")
    flags = [
        "--model",
        tiny,
        "--train_file",
        tmp_path / "gold.csv",
        "--validation_fraction",
        0,
        "--output_dir",
        tmp_path / "out",
    ]
    labelled, replayed = build_trainer(*parse_arguments(list(map(str, flags))))[0].train_dataset
    assert labelled["tasks"] == ["syntax", "polarity"]
    assert {"spans", "opinions", "implicit", "topics"} <= set(replayed["tasks"])
    [prediction] = load_reference(tiny)([Record("Great pasta and rude waiters.")])
    assert replayed["span_labels"].count(1) == sum(not aspect.implicit for aspect in prediction.aspects) > 0
    (tmp_path / "gold.csv").write_text("text,aspect,label\nGreat pasta.,pizza,positive\n")
    with pytest.raises(lagcn.LAGCNError, match=r"gold\.csv, line 2: the aspect 'pizza' is not in the text"):
        run_training(*flags)


def test_a_first_parser_comes_from_a_treebank_alone_and_the_best_checkpoint_is_kept(encoder, treebank, tmp_path):
    flags = [
        "--learning_rate",
        2e-3,
        "--head_learning_rate",
        1e-2,
        "--num_train_epochs",
        6,
        "--validation_fraction",
        0.2,
        "--per_device_train_batch_size",
        2,
    ]
    trainer = run_training("--encoder", encoder, "--train_file", treebank, "--output_dir", tmp_path, *SMALL, *flags)
    predictor = load_reference(tmp_path)
    assert predictor.task_names == ("syntax",)
    assert compute_metrics(predict_examples(predictor, list(read_records(treebank))), predictor.labels)["uas"] > 0.9
    assert trainer.state.best_metric == max(
        log["eval_score"] for log in trainer.state.log_history if "eval_score" in log
    )
    best, final = (
        load_file(f"{directory}/model.safetensors") for directory in (trainer.state.best_model_checkpoint, tmp_path)
    )
    torch.testing.assert_close(best, final)
    with pytest.raises(lagcn.LAGCNError, match="contains a model"):
        run_training("--encoder", encoder, "--train_file", treebank, "--output_dir", tmp_path)


def test_a_resumed_run_ends_with_the_weights_of_an_uninterrupted_one(tiny, tmp_path):
    flags = [
        "--model",
        tiny,
        "--train_file",
        TRAIN,
        "--num_train_epochs",
        2,
        "--save_total_limit",
        5,
        "--eval_strategy",
        "no",
    ]
    flags += ["--train_sampling_strategy", "random", "--keep_label_prior", "false", "--logging_steps", 1]
    run_training(*flags, "--output_dir", tmp_path / "whole")
    first = min((tmp_path / "whole").glob("checkpoint-*"), key=lambda path: int(path.name.split("-")[1]))
    shutil.copytree(first, tmp_path / "resumed" / first.name)
    # Only a run that resumes keeps the checkpoint's log; one that starts again would also reach the same weights.
    state_path = tmp_path / "resumed" / first.name / "trainer_state.json"
    state = json.loads(state_path.read_text())
    state["log_history"][0]["loss"] = -1
    state_path.write_text(json.dumps(state))
    trainer = run_training(*flags, "--output_dir", tmp_path / "resumed", "--resume_from_checkpoint", "true")
    assert trainer.state.log_history[0]["loss"] == -1
    torch.testing.assert_close(*(load_file(tmp_path / name / "model.safetensors") for name in ("whole", "resumed")))
    assert next(load_reference(first)([Record("Bad soup")])).aspects is not None


def test_two_ranks_end_with_equal_weights_with_checkpointing_and_a_teacher(tiny, treebank, tmp_path):
    (tmp_path / "ranks.py").write_text(
        "import sys, torch\n"
        "from lagcn.training.arguments import parse_arguments\n"
        "from lagcn.training.run import train\n"
        "import lagcn.training.teacher\n"
        "lagcn.training.teacher._CHUNK_RECORDS = 50\n"
        "trainer = train(*parse_arguments(sys.argv[1:]))\n"
        "assert trainer.args.world_size == 2\n"
        "torch.save(trainer.model.state_dict(), f'{trainer.args.output_dir}/rank{trainer.args.process_index}.pt')\n"
    )
    flags = [
        "--use_cpu",
        "true",
        "--num_train_epochs",
        1,
        "--per_device_train_batch_size",
        4,
        "--load_best_model_at_end",
        "false",
    ]
    flags += [
        "--gradient_checkpointing",
        "true",
        "--teacher",
        tiny,
        "--teacher_share",
        0.5,
        "--keep_label_prior",
        "false",
        "--validation_fraction",
        0,
    ]
    two_ranks(
        tmp_path / "ranks.py",
        "--model",
        tiny,
        "--train_file",
        TRAIN,
        treebank,
        "--output_dir",
        tmp_path / "out",
        *flags,
    )
    first, second = (torch.load(tmp_path / f"out/rank{rank}.pt") for rank in (0, 1))
    torch.testing.assert_close(first, second, atol=0, rtol=0)
    assert not torch.equal(first["polarity.weight"], load_file(tiny / "model.safetensors")["polarity.weight"])


def test_the_papers_recipe_carries_its_parser_and_works_on_raw_text(encoder, tiny, tmp_path):
    flags = [
        "--encoder",
        encoder,
        "--parser",
        tiny,
        "--train_file",
        TRAIN,
        "--test_file",
        EXAMPLES_DIRECTORY / "reviews.csv",
        *SMALL,
    ]
    run_training(
        PACKAGE_DIRECTORY / "recipes/paper-restaurant.yaml", *flags, "--max_steps", 3, "--output_dir", tmp_path
    )
    ours, parser = load_predictor(tmp_path, device="cpu"), load_reference(tiny)
    assert (ours.backend.name, ours.task_names) == ("torch", ("implicit", "polarity", "spans", "syntax"))
    text = "The soup was cold but the bread was fine"
    assert ours.parse([(text, find_words(text))]) == parser.parse([(text, find_words(text))])
    # Many sentences, since a random model may find no span in any one of them.
    texts = [Record(" ".join(filter(str.isalpha, r.text.split()))) for r in list(read_records(TRAIN))[:60]]
    spans = [
        [(a.start, a.end) for r in predictor(texts) for a in r.aspects if not a.implicit]
        for predictor in (ours, parser)
    ]
    assert spans[0] == spans[1] != []


def test_a_student_learns_from_the_teachers_labels_but_not_on_test_sentences(encoder, tiny, tmp_path):
    (tmp_path / "raw.txt").write_text("The soup was cold. The bed was great.\nThe staff were rude!\n")
    (tmp_path / "test.txt").write_text("the bed was great\n")
    flags = [
        "--teacher",
        "en",
        "--unlabelled_file",
        tmp_path / "raw.txt",
        "--test_file",
        tmp_path / "test.txt",
        "--max_steps",
        1,
    ]
    trainer = run_training("--encoder", encoder, "--parser", tiny, *SMALL, *flags, "--output_dir", tmp_path / "out")
    targets = [target for row in trainer.train_dataset for target in row["labels"]]
    assert len(targets) == 2 and all(0.5 < negative < 1 for negative, _, _ in targets)
    assert json.loads((tmp_path / "out/summary.json").read_text())["test_sentences_removed"] == 1


def get_recipe_targets(tmp_path, tiny, records, entry, *flags):
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    (tmp_path / "r.yaml").write_text(json.dumps({"train_file": {"path": str(tmp_path / "a.jsonl"), **entry}}))
    flags = [tmp_path / "r.yaml", "--model", tiny, "--heads", "polarity", "spans", "--output_dir", tmp_path, *flags]
    trainer, _, _ = build_trainer(*parse_arguments([*map(str, flags), "--validation_fraction", "0"]))
    return [row["labels"] for row in trainer.train_dataset]


def test_a_teacher_softens_given_labels_by_its_share(tiny, tmp_path):
    aspects = [{"aspect": "soup", "label": "positive"}, {"aspect": "bread"}]
    record = {"text": "The soup and the bread were awful.", "aspects": aspects, "complete": True}
    [[soup, bread]] = get_recipe_targets(tmp_path, tiny, [record], {"teacher_share": 0.75}, "--teacher", "en")
    [predicted] = load_reference("en")([Record.from_dict(record)])
    negative, neutral, positive = predicted.aspects[0].scores.values()
    assert soup == pytest.approx([0.75 * negative, 0.75 * neutral, 0.75 * positive + 0.25], abs=1e-3)
    assert bread == [0, 0, 0]
    with pytest.raises(lagcn.LAGCNError, match="needs both --teacher"):
        get_recipe_targets(tmp_path, tiny, [record], {"teacher_share": 0.75})


@pytest.mark.parametrize(("empty", "rows"), [(True, 2), (False, 1)])
def test_a_recipe_can_leave_out_texts_without_aspects(tiny, tmp_path, empty, rows):
    records = [
        {"text": "Good soup.", "aspects": [{"aspect": "soup", "label": "positive"}], "complete": True},
        {"text": "Bad bread.", "aspects": [], "complete": True},
    ]
    assert len(get_recipe_targets(tmp_path, tiny, records, {"empty": empty})) == rows


def test_a_trimmed_vocabulary_keeps_the_training_texts_pieces(tmp_path, treebank):
    source = tiny_encoder(tmp_path / "encoder", "xlm-roberta")
    flags = ["--train_file", treebank, "--max_steps", 1, "--freeze_embeddings", "--validation_fraction", 0, *SMALL]
    trainer = run_training("--encoder", source, "--vocabulary_size", 200, *flags, "--output_dir", tmp_path / "out")
    whole, tokenizer = tiny_model(source)
    text = "the soup was cold ."
    old, new = (torch.tensor(t(text)["input_ids"]) for t in (tokenizer, trainer.processing_class))
    assert len(trainer.processing_class) == 200 < len(tokenizer)
    torch.testing.assert_close(whole.get_input_embeddings()(old), trainer.model.get_input_embeddings()(new))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "nothing to train on"),
        (["--train_file", EXAMPLES_DIRECTORY / "reviews.csv"], "no labels|no training text"),
        (["--train_file", TRAIN, "--model_config", "{use_gnc: false}"], "no field use_gnc"),
        (["--train_file", TRAIN, "--labels", "good", "bad"], "train.jsonl, line"),
        (["--train_file", "{data}/mams/train.xml", "--data_dir", "none"], "lagcn fetch-data"),
        (["--train_file", TRAIN, "--parser", "supar:missing.pt"], "no SuPar model 'missing.pt'"),
    ],
)
def test_invalid_arguments_raise_an_error_that_names_the_cause(tiny, tmp_path, flags, message):
    with pytest.raises(lagcn.LAGCNError, match=message):
        run_training("--model", tiny, "--output_dir", tmp_path, *flags)


@pytest.mark.parametrize("recipe", sorted(path.name for path in (PACKAGE_DIRECTORY / "recipes").glob("*.yaml")))
def test_every_recipe_names_test_files_to_keep_out(recipe):
    _, data, _ = parse_arguments([str(PACKAGE_DIRECTORY / "recipes" / recipe), "--use_cpu", "true"])
    assert data.test_file or not data.train_file


def test_a_supar_parser_gives_the_heads_and_our_tagger_the_tags(tiny, treebank, tmp_path, monkeypatch):
    from supar import BiaffineDependencyParser

    path, sizes = (
        str(tmp_path / "supar.pt"),
        {
            "n_embed": 16,
            "n_feat_embed": 16,
            "n_pretrained": 0,
            "n_lstm_hidden": 16,
            "n_lstm_layers": 1,
            "n_arc_mlp": 16,
            "n_rel_mlp": 8,
        },
    )
    files = dict.fromkeys(("train", "dev", "test"), str(treebank))
    with monkeypatch.context() as training:
        training.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1")  # SuPar reloads its best model when it ends
        parser = BiaffineDependencyParser.build(
            path, build=True, encoder="lstm", feat=["char"], embed=None, **files, **sizes
        )
        optimizer = {
            "lr": 0.02,
            "mu": 0.9,
            "nu": 0.9,
            "eps": 1e-12,
            "weight_decay": 0,
            "decay": 0.75,
            "decay_steps": 5000,
        }
        parser.train(
            **files, **optimizer, epochs=12, batch_size=100, buckets=1, punct=True, verbose=False, checkpoint=False
        )
    sentences = [(text, find_words(text)) for text in ("the wine was old .", "the soup", "the bed was nice .")]
    trees = Parser(f"supar:{path}", str(tiny))(sentences)
    assert [trees[0].heads, len(trees[1].heads), trees[2].heads] == [(2, 4, 4, 0, 4), 2, (2, 4, 4, 0, 4)]
    assert [tree.tags for tree in trees] == [tree.tags for tree in Parser(str(tiny))(sentences)]
    trainer = run_training(
        "--model",
        tiny,
        "--parser",
        f"supar:{path}",
        "--train_file",
        TRAIN,
        "--max_steps",
        1,
        "--output_dir",
        tmp_path / "out",
    )
    assert all("syntax" not in tasks for tasks in trainer.train_dataset["tasks"])

    monkeypatch.setattr("supar.Parser.load", lambda name: f"loaded {name}")
    assert _load_supar("biaffine-dep-en") == "loaded biaffine-dep-en"
    monkeypatch.setitem(sys.modules, "supar", None)
    with pytest.raises(lagcn.LAGCNError, match=r"\[supar\]"):
        _load_supar("crf2o-dep-en")


def write_records(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_implicit_entries_and_typed_topics_train_new_heads(encoder, tiny, tmp_path):
    def build_record(subject, phrase, label, topic):
        entry = {"start": len(subject), "end": len(subject + phrase), "implicit": True, "label": label, "topic": topic}
        return {"text": subject + phrase, "aspects": [entry], "complete": True, "implicit_complete": True}

    entries = [("too slow", "negative", "speed"), ("very cheap", "positive", "price")]
    records = [
        build_record(subject, *entry) for subject in ("it is ", "this was ", "they are ", "and ") for entry in entries
    ]
    flags = [
        "--learning_rate",
        2e-3,
        "--head_learning_rate",
        1e-2,
        "--max_steps",
        60,
        "--validation_fraction",
        0,
        "--save_strategy",
        "no",
    ]
    run_training(
        "--encoder",
        encoder,
        "--parser",
        tiny,
        "--train_file",
        write_records(tmp_path / "a.jsonl", records),
        "--output_dir",
        tmp_path,
        *SMALL,
        *flags,
    )
    outputs = lagcn.load(tmp_path, runtime="torch")(
        ["it is too slow", "they are very cheap"], topics=["price", "speed"]
    )
    assert [(entry["aspect"], entry["label"], entry["topic"]) for [entry] in outputs] == entries


def test_metrics_reach_loggers_and_a_worse_fine_tune_is_reported(tmp_path, caplog):
    rows = [json.loads(line) for line in TRAIN.read_text(encoding="utf-8").splitlines()[:40]]
    dev_path = write_records(tmp_path / "dev.jsonl", rows[:16])
    for aspect in (aspect for row in rows for aspect in row["aspects"]):
        aspect["label"] = "negative" if aspect["label"] == "positive" else "positive"
    flags = ["--train_file", write_records(tmp_path / "a.jsonl", rows[16:]), "--validation_file", dev_path]
    flags += [
        "--output_dir",
        tmp_path / "out",
        "--learning_rate",
        1e-3,
        "--max_steps",
        4,
        "--warmup_steps",
        0,
        "--freeze_embeddings",
    ]
    trainer = run_training(*flags)
    assert any("eval_accuracy" in entry and "eval_loss" not in entry for entry in trainer.state.log_history)
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert (
        summary["initial_model_development"]["dev.jsonl"]["accuracy"] > summary["development"]["dev.jsonl"]["accuracy"]
    )
    assert "worse than the initial one" in caplog.text


def test_label_weights_scale_the_targets(tiny, tmp_path):
    aspects = [{"aspect": "soup", "label": "positive"}, {"aspect": "bread", "label": "neutral"}]
    record = {"text": "Good soup with bread.", "aspects": aspects, "complete": True}
    assert get_recipe_targets(tmp_path, tiny, [record], {"label_weights": {"neutral": 0.25}}) == [
        [[0, 0, 1], [0, 0.25, 0]]
    ]


def test_layer_decay_lowers_the_learning_rate_with_depth(encoder):
    arguments, _, training = parse_arguments("--layer_decay 0.5 --learning_rate 0.08 --head_learning_rate 0.3".split())
    model, _ = tiny_model(encoder)
    groups = create_optimizer(model, arguments, training).param_groups
    rate_by_id = {id(parameter): group["lr"] for group in groups for parameter in group["params"]}
    layers = model.encoder.encoder.layer
    modules = (model.polarity, layers[1].output.dense, layers[0].output.dense, model.get_input_embeddings())
    assert [rate_by_id[id(module.weight)] for module in modules] == [0.3, 0.08, 0.04, 0.02]


def test_the_topic_head_alone_learns_topics_and_leaves_the_rest_unchanged(tmp_path):
    entries = [("The soup was cold.", "soup", "alpha"), ("The waiter was rude.", "waiter", "omega")]
    records = [{"text": text, "aspects": [{"aspect": aspect, "topic": topic}]} for text, aspect, topic in entries]
    flags = ["--train_file", write_records(tmp_path / "a.jsonl", records), "--output_dir", tmp_path / "out"]
    flags += ["--validation_fraction", 0, "--num_train_epochs", 40, "--head_learning_rate", 1e-3]
    train_topic_head(*parse_arguments(list(map(str, flags))))
    outputs = lagcn.load(tmp_path / "out", runtime="torch")([text for text, _, _ in entries], topics=["omega", "alpha"])
    assert [entry["topic"] for [entry] in outputs] == ["alpha", "omega"]
    before, after = (
        load_file(path / "model.safetensors") for path in (Checkpoint.find("en").directory, tmp_path / "out")
    )
    assert {name.split(".")[0] for name in before if not torch.equal(before[name].float(), after[name])} == {"topics"}
