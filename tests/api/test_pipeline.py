import pickle

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from datasets import Dataset
from tiny import save_implicit_checkpoint

import lagcn

TEXTS = ["Great pasta, rude waiter.", "", "The screen is gorgeous."]


@pytest.fixture(scope="module")
def pipe():
    return lagcn.load("en")


@pytest.fixture(scope="module")
def expected(pipe):
    return [pipe(text) for text in TEXTS]


def test_the_pipeline_takes_strings_records_lists_generators_and_datasets(pipe, expected):
    assert [[entry["aspect"] for entry in entries] for entries in expected] == [["pasta", "waiter"], [], ["screen"]]
    assert pipe(TEXTS) == list(pipe(text for text in TEXTS)) == expected and pipe([]) == []
    record = pipe({"text": TEXTS[2], "id": 7})
    assert (record["id"], record["aspects"], record["complete"]) == (7, expected[2], True)
    assert pipe(TEXTS[0], aspects=["waiter"]) == expected[0][1:]
    assert pipe(TEXTS[0], terms=["waiters", "Waiter", "view"]) == [{**expected[0][1], "term": "Waiter"}]
    mapped = Dataset.from_dict({"text": TEXTS}).map(lambda batch: {"aspects": pipe(batch["text"])}, batched=True)
    assert list(mapped["aspects"]) == expected


def test_the_pipeline_rejects_unknown_arguments_and_inputs(pipe):
    with pytest.raises(lagcn.InputError, match="no argument aspect"):
        pipe(TEXTS[0], aspect="waiter")
    with pytest.raises(lagcn.InputError, match="input 1: expected a string"):
        pipe(["Fine.", 3.5])
    with pytest.raises(lagcn.InputError, match="column named 'text'"):
        pipe(pd.DataFrame({"review": TEXTS}))


@pytest.mark.parametrize("build_column", [pd.Series, pl.Series, pa.array])
def test_a_column_gives_a_list_and_a_missing_value_no_aspects(pipe, expected, build_column):
    assert pipe(build_column([text or None for text in TEXTS])) == expected


def test_a_pickled_pipeline_predicts_the_same(pipe, expected):
    assert pickle.loads(pickle.dumps(pipe))(TEXTS) == expected


def test_the_auto_pipeline_routes_reports_a_third_language_and_pickles(expected, tmp_path):
    pipe = pickle.loads(pickle.dumps(lagcn.load("auto")))
    english, portuguese, [german] = pipe([TEXTS[0], "O quarto era amplo.", "Das Bett war sehr unbequem."])
    assert english == expected[0] and portuguese[0]["aspect"] == "quarto"
    assert german["label"] is None and "(de)" in german["error"]
    assert pipe({"text": "O quarto era amplo."})["language"] == "pt"
    with pytest.raises(lagcn.ModelError, match="two models"):
        pipe.save_pretrained(tmp_path)


def test_topics_may_be_a_file(tmp_path):
    pipe = lagcn.load(save_implicit_checkpoint(tmp_path), runtime="torch")
    (tmp_path / "topics.txt").write_text("price\n")
    assert pipe("Too dear.", topics=tmp_path / "topics.txt")[0]["topic"] == "price"
    with pytest.raises(lagcn.InputError, match="neither a file nor a built-in list"):
        pipe("Too dear.", topics="missing.txt")
