import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from tiny import save_implicit_checkpoint

from lagcn import InputError, ModelError, Predictor
from lagcn.records_lagcn import MAX_CHARACTERS

TEXTS = ["Great pasta, rude waiter.", None, "O quarto era amplo."]


@pytest.fixture(scope="module")
def predictor():
    return Predictor()


@pytest.fixture(scope="module")
def expected(predictor):
    return predictor.predict([text or "" for text in TEXTS])


def test_predict_returns_one_routed_record_per_text(predictor, expected):
    assert [(record["language"], [entry["aspect"] for entry in record["aspects"]]) for record in expected] == [
        ("en", ["pasta", "waiter"]),
        ("en", []),
        ("pt", ["quarto"]),
    ]
    assert predictor.predict(TEXTS[0]) == expected[:1] and predictor.predict([]) == []
    assert predictor.predict(TEXTS[0], aspects="waiter")[0]["aspects"] == expected[0]["aspects"][1:]


@pytest.mark.parametrize(
    "convert",
    [
        list,
        iter,
        pd.Series,
        lambda texts: pd.Series(texts, index=[7, 5, 3], dtype="string"),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: np.array(texts, dtype=object),
        pl.Series,
        pa.array,
        lambda texts: pa.chunked_array([texts[:1], texts[1:]]),
    ],
)
def test_predict_takes_columns_with_missing_values(predictor, expected, convert):
    assert predictor.predict(convert(TEXTS)) == expected


@pytest.mark.parametrize("build_table", [pd.DataFrame, pl.DataFrame, pa.table])
def test_predict_takes_a_table_only_with_a_text_column(predictor, expected, build_table):
    records = predictor.predict(build_table({"text": TEXTS, "id": [0, 1, 2]}))
    assert records == [{**record, "id": index} for index, record in enumerate(expected)]
    with pytest.raises(InputError, match=r"column named 'text', but has \['review'\]"):
        predictor.predict(build_table({"review": TEXTS}))


def test_predict_names_the_index_of_an_invalid_input(predictor):
    with pytest.raises(InputError, match="input 1: expected a string"):
        predictor.predict(["Fine.", 3.5])


def test_a_pickled_predictor_is_small_and_predicts_the_same(predictor, expected):
    content = pickle.dumps(predictor)
    assert len(content) < 2000 and pickle.loads(content).predict(TEXTS) == expected


def test_an_unpickled_predictor_refuses_a_changed_model(format_1):
    content = pickle.dumps(Predictor(format_1, runtime="torch"))
    with (format_1 / "config.json").open("a") as file:
        file.write("\n")
    with pytest.raises(ModelError, match="differs from the one"):
        pickle.loads(content).predict("Fine.")


def test_topics_may_be_a_list_or_a_file_and_survive_pickling(tmp_path):
    model, path = save_implicit_checkpoint(tmp_path), tmp_path / "topics.txt"
    path.write_text("price: too expensive\n")
    predictors = [
        Predictor(model, topics=topics, runtime="torch") for topics in (["price: too expensive"], path, str(path))
    ]
    path.unlink()
    outputs = [pickle.loads(pickle.dumps(predictor)).predict("Too dear.") for predictor in predictors]
    assert outputs[0] == outputs[1] == outputs[2] and outputs[0][0]["aspects"][0]["topic"] == "price"


def test_topics_for_a_model_without_that_head_fail_at_construction(format_1):
    with pytest.raises(ModelError, match="topics head"):
        Predictor(format_1, topics=["price"], runtime="torch")


def test_predict_arrow_keeps_the_other_columns_and_marks_an_oversized_text(predictor, expected):
    times = pa.array([1, 2, 3, 4], pa.timestamp("ns"))
    batch = pa.record_batch({"language": times, "review": [*TEXTS, "a" * (MAX_CHARACTERS + 1)]})
    output = predictor.predict_arrow(batch, "review")
    assert output["input_language"] == times and output["language"].to_pylist() == ["en", "en", "pt", None]
    assert [[(entry["start"], entry["scores"]) for entry in row] for row in output["aspects"].to_pylist()] == [
        *([(entry["start"], entry["scores"]) for entry in record["aspects"]] for record in expected),
        [],
    ]
    assert "the limit is" in output["error"][3].as_py()
    assert predictor.predict_arrow(batch[:0], "review").schema == output.schema
    for text_column, message in (("text", "but the columns are"), ("language", "not a string type")):
        with pytest.raises(InputError, match=message):
            predictor.predict_arrow(batch, text_column)
