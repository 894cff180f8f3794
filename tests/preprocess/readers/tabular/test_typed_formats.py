"""JSON, Parquet and workbooks."""

import datetime
import decimal
import json
import logging
import subprocess
import sys

import pyarrow
import pytest
from table_files import COMPLAINT, PRAISE, build_jsonl, build_parquet, build_xlsx, get_texts

from lagcn.errors_lagcn import InputError
from lagcn.records_lagcn import Record


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a"', "not valid JSON"),
        ("[1]", "must be an object"),
        ('{"txt": "The soup was cold."}', "has no 'text', but has text in 'txt'"),
        ('{"text": 5}', "must be a string"),
        ('{"text": "a b", "aspects": [{"aspect": "b", "start": 0, "end": 1}]}', "which contain 'a'"),
        ('{"text": "a", "aspects": [{"aspect": "a", "label": "great"}]}', "unknown label 'great'"),
    ],
)
def test_invalid_json_line_is_named_with_its_cause(read, line, cause):
    with pytest.raises(InputError, match=rf"a\.jsonl, line 3: .*{cause}"):
        read("a.jsonl", f'{{"text": "fine"}}\n\n{line}\n')


def test_object_without_the_text_key_is_an_empty_text_unless_it_has_another_standard_key(read):
    objects = [{"stars": 4, "summary": "Four Stars"}, {"reviewText": PRAISE}, {"stars": 1}, {"comment": COMPLAINT}]
    records = read("a.jsonl", build_jsonl(objects[:3]))
    assert records == [Record("", fields=objects[0]), Record(PRAISE), Record("", fields={"stars": 1})]
    assert get_texts(read("a.jsonl", build_jsonl([objects[1]] * 3 + objects[3:]))) == [PRAISE] * 3 + [COMPLAINT]


@pytest.mark.parametrize(
    "document",
    [
        [PRAISE, COMPLAINT],
        {"count": 2, "reviews": [PRAISE, COMPLAINT]},
        {"count": 2, "reviews": [{"text": PRAISE}, {"text": COMPLAINT}]},
        {"a": {"text": PRAISE}, "b": {"text": COMPLAINT}},
        {"id": {"0": 1, "1": 2}, "text": {"0": PRAISE, "1": COMPLAINT}},
        {"id": [1, 2], "text": [PRAISE, COMPLAINT]},
        {"status": "OK", "response": {"items": [{"message": PRAISE}, {"message": COMPLAINT}]}},
        {"data": {"reviews": {"edges": [{"node": {"body": PRAISE}}, {"node": {"body": COMPLAINT}}]}}},
        {"feed": {"link": [{"rel": "x"}], "entry": [{"content": {"label": text}} for text in (PRAISE, COMPLAINT)]}},
        [{"title": "A set of knives", "reviews": [{"body": PRAISE}, {"body": COMPLAINT}]}, {"reviews": []}],
        [{"message": text, "comments": [{"text": "We are sorry."}]} for text in (PRAISE, COMPLAINT)],
        [
            {"comments": [{"userComment": {"text": text}}, {"developerComment": {"text": "We are sorry."}}]}
            for text in (PRAISE, COMPLAINT)
        ],
    ],
)
def test_json_document_of_any_usual_shape_gives_its_reviews(read, document):
    assert get_texts(read("a.json", json.dumps(document, indent=1))) == [PRAISE, COMPLAINT]


def test_concatenated_json_values_are_read(read):
    assert read("a.json", '{"text": "a"}\n{"text": "b"}') == [Record("a"), Record("b")]


def test_nested_text_flattens_the_other_keys_and_top_level_text_does_not(read):
    details = {"stars": 1, "title": "Never again", "body": COMPLAINT}
    title, body = read("a.json", json.dumps({"data": [{"id": "7", "attributes": details}], "meta": {}}))
    assert (title.text, body.text) == ("Never again", COMPLAINT)
    assert body.fields == {"row": 1, "text_column": "attributes.body", "id": "7", "attributes.stars": 1}
    line = build_jsonl([{"text": PRAISE, "user": {"name": "Ana"}}])
    assert read("a.jsonl", line) == [Record(PRAISE, fields={"user": {"name": "Ana"}})]
    assert get_texts(read("a.jsonl", line, text_column="user.name")) == ["Ana"]


def test_typed_values_pass_through_as_json(read):
    row = {"text": "a", "day": datetime.date(2024, 5, 1), "price": decimal.Decimal("1.50"), "x": [float("nan")]}
    assert read("a.parquet", build_parquet([row]))[0].fields == {"day": "2024-05-01", "price": "1.50", "x": [None]}
    (record,) = read("a.xlsx", build_xlsx(Sheet=[["text", "day", "stars"], [10, row["day"], 4]]))
    assert record == Record("10", fields={"day": "2024-05-01", "stars": 4})


def test_parquet_nanosecond_timestamps_are_read_without_pandas(tmp_path):
    timestamp = pyarrow.timestamp("ns")
    table = pyarrow.table(
        {
            "text": ["tea"],
            "day": pyarrow.array([86_400 * 10**9], timestamp),
            "exact": pyarrow.array([1], timestamp),
            "edits": pyarrow.array([[{"at": 2}]], pyarrow.list_(pyarrow.struct([("at", timestamp)]))),
        }
    )
    (path := tmp_path / "a.parquet").write_bytes(build_parquet(table))
    script = (
        "import json, sys; sys.modules['pandas'] = None; from lagcn.preprocess.readers import read_records;"
        "print(json.dumps(next(read_records(sys.argv[1])).fields))"
    )
    assert json.loads(subprocess.check_output([sys.executable, "-c", script, path])) == {
        "day": "1970-01-02T00:00:00",
        "exact": "1970-01-01 00:00:00.000000001",
        "edits": [{"at": "1970-01-01 00:00:00.000000002"}],
    }


def test_workbook_gives_every_visible_sheet_of_reviews_and_logs_the_others(read, caplog):
    workbook = build_xlsx(
        ["Old"],
        Notes=[["This export was made on a Monday."]],
        May=[["text"], ["a"]],
        Old=[["text"], ["b"]],
        Empty=[],
        June=[["id", "Comments"], [1, "c"]],
    )
    with caplog.at_level(logging.INFO, "lagcn"):
        records = read("a.xlsx", workbook)
    assert records == [Record("a", fields={"sheet": "May"}), Record("c", fields={"sheet": "June", "id": 1})]
    assert [message.partition(", sheet ")[2][:17] for message in caplog.messages] == [
        "'Notes': not read",
        "'May': reading th",
        "'June': reading t",
    ]
    assert read("a.xlsx", workbook, sheet="old") == [Record("b")]
    with pytest.raises(InputError, match=r"no sheet 'July'.*'May'"):
        read("a.xlsx", workbook, sheet="July")


def test_sheet_with_an_unclear_text_column_is_not_silently_omitted(read):
    workbook = build_xlsx(May=[["text"], ["a"]], June=[["review", "comment"], [PRAISE, COMPLAINT]])
    with pytest.raises(InputError, match="sheet 'June': cannot infer"):
        read("a.xlsx", workbook)
