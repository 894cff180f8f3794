import pytest
import torch
from tiny import predictor_of, tiny_encoder, tiny_model

from lagcn.losses_lagcn import IN_SPAN
from lagcn.preprocess.collator import Collator
from lagcn.preprocess.features import APPROXIMATE_SPAN, Featurizer, to_dataset
from lagcn.preprocess.parsers import Parser
from lagcn.preprocess.readers import read_records
from lagcn.records_lagcn import Aspect, Opinion, Record, Tree
from lagcn.tasks_lagcn import LABELS
from lagcn.utils.paths import EXAMPLES_DIRECTORY

IGNORED = -100


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tiny")
    model, tokenizer = tiny_model(tiny_encoder(directory / "encoder"))
    model.save_pretrained(directory)
    tokenizer.save_pretrained(directory)
    return model, tokenizer, Featurizer(tokenizer.segmenter, model.config, Parser(str(directory)))


def test_a_sentence_is_one_row_with_the_labels_that_it_has(tiny, tmp_path):
    _, tokenizer, featurizer = tiny
    soup = Aspect("fish soup", 5, 14, "negative", opinions=(Opinion("Cold", 0, 4),))
    records = [
        Record("Cold fish soup, odd wine. We left.", (soup, Aspect("wine", 20, 24)), complete=True),
        Record("Dogs bark", tree=Tree(((0, 4), (5, 9)), ("NOUN", "VERB"), (2, 0))),
        Record("Bad tea", (Aspect("tea", label="negative"),), tree=Tree(((0, 3), (4, 7)), ("JJ", "NN"), (2, 0))),
    ]
    rows = featurizer.apply(to_dataset(records, LABELS), cache=tmp_path)
    assert list(rows["tasks"]) == [
        ["syntax", "spans", "polarity", "opinions"],
        ["syntax", "spans"],
        ["syntax"],
        ["polarity"],
    ]
    batch = Collator(tokenizer.segmenter, 3)(list(rows))
    assert batch["span_labels"][:3].tolist() == [
        [IGNORED, 0, 1, 2, 0, 0, 1, 0],
        [IGNORED, 0, 0, 0, IGNORED, IGNORED, IGNORED, IGNORED],
        [IGNORED] * 8,
    ]
    assert batch["head_labels"][2:].tolist() == [
        [IGNORED, 2, 0, IGNORED, IGNORED, IGNORED, IGNORED, IGNORED],
        [IGNORED] * 8,
    ]
    assert batch["opinion_labels"].tolist() == [[IGNORED, 1, 0, 0, 0, 0, 0, 0], [IGNORED] * 8, [IGNORED] * 8]
    assert batch["labels"].tolist() == [[1, 0, 0], [0, 0, 0], [1, 0, 0]]
    assert batch["input_ids"].shape[1] == max(rows["length"])


def test_a_terms_sentences_are_joined_into_one_row(tiny, tmp_path):
    record = Record("Big room. We left. Dirty rooms!", (Aspect("room", label="neutral"),))
    [row] = tiny[2].apply(to_dataset([record], LABELS), cache=tmp_path)
    assert (len(row["token_ids"]), row["mentions"]) == (6, [[0, 1, 2], [0, 4, 5]])


def test_attached_graphs_give_the_scores_that_raw_text_gives(tiny, tmp_path):
    model, tokenizer, featurizer = tiny
    records = list(read_records(EXAMPLES_DIRECTORY / "train.jsonl"))[:30]
    rows = featurizer.apply(to_dataset(records, LABELS), cache=tmp_path)
    trained_on = model(**Collator(tokenizer.segmenter, 3)(list(rows))).logits.softmax(-1)
    predicted = [list(a.scores.values()) for record in predictor_of(model, tokenizer)(records) for a in record.aspects]
    torch.testing.assert_close(trained_on, torch.tensor(predicted), atol=1e-3, rtol=0)


def test_the_map_is_cached_and_gives_the_same_rows_in_two_processes(tiny, tmp_path, monkeypatch):
    records = list(read_records(EXAMPLES_DIRECTORY / "train.jsonl"))[:40]
    rows = tiny[2].apply(to_dataset(records, LABELS), cache=tmp_path / "one").to_list()
    assert tiny[2].apply(to_dataset(records, LABELS), cache=tmp_path / "two", num_proc=2).to_list() == rows
    monkeypatch.setattr(Parser, "__call__", lambda *_: 1 / 0)
    assert tiny[2].apply(to_dataset(records, LABELS), cache=tmp_path / "one").to_list() == rows
    with pytest.raises(ZeroDivisionError):
        tiny[2].apply(to_dataset(records[1:], LABELS), cache=tmp_path / "one")


def build_batch(tiny, tmp_path, records):
    rows = tiny[2].apply(to_dataset(records, LABELS), cache=tmp_path)
    return Collator(tiny[1].segmenter, 3)(list(rows))


def test_only_records_with_all_their_phrases_teach_the_implicit_head(tiny, tmp_path):
    aspects = (Aspect("too slow", 0, 8, "negative", implicit=True), Aspect("app", 10, 13))
    records = [
        Record("too slow, app", aspects, complete=True, implicit_complete=True),
        Record("too slow, app", aspects[1:], complete=True),
        Record("too slow, app", (*aspects, Aspect("", label="positive", implicit=True)), implicit_complete=True),
    ]
    batch = build_batch(tiny, tmp_path, records)
    assert batch["implicit_labels"].tolist() == [[IGNORED, 1, 2, 0, 0], [IGNORED] * 5, [IGNORED] * 5]
    assert batch["span_labels"][0].tolist() == [IGNORED, 0, 0, 0, 1]


def test_an_approximate_span_leaves_its_neighbours_unlabelled_up_to_a_delimiter(tiny, tmp_path):
    aspect = Aspect("slow", 18, 22, "negative", implicit=True, fields={APPROXIMATE_SPAN: True})
    batch = build_batch(
        tiny, tmp_path, [Record("so it was far too slow today and big", (aspect,), implicit_complete=True)]
    )
    assert batch["implicit_labels"].tolist() == [[IGNORED, 0, 0, *[IGNORED] * 3, IN_SPAN, IGNORED, 0, 0]]
