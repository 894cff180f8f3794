"""What is written can be opened by other programs, and read back by ours."""

import ast
import csv
import io
import json
from dataclasses import replace

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from table_files import read_content

from lagcn.errors_lagcn import LAGCNError, OutputError
from lagcn.preprocess.readers import read_records
from lagcn.records_lagcn import Aspect, Opinion, Record, Tree
from lagcn.writers import parquet, workbook
from lagcn.writers.arrow import build_record_batch, build_result_schema
from lagcn.writers.delimited import choose_csv_format
from lagcn.writers.formats import infer_output_format, make_writer
from lagcn.writers.output import serialize_records

TEXT = "=Great pasta, rude waiter 🙂 Too dear"
PASTA = Aspect("pasta", 7, 12, "positive", {"positive": 0.75}, (Opinion("Great", 1, 6),), implicit=False, topic="food")
WAITER = Aspect("waiter", 19, 25, "negative", {"negative": 0.5}, implicit=False, fields={"category": "SERVICE"})
PRICE = Aspect("Too dear", 28, 36, "negative", {"negative": 0.9}, (Opinion("Too dear", 28, 36),), implicit=True)
REVIEW = Record(TEXT, (PASTA, WAITER, PRICE), True, language="en", fields={"id": "007"}, implicit_complete=True)
EMPTY = Record("We left.", (), True, language="en", fields={"id": "8"})
FOREIGN = Record("Sehr gut", language="de", error="not supported", fields={"id": "9"})
READABLE_FORMATS = ["jsonl", "csv", "csv-semicolon", "xlsx", "parquet"]
PIECES = [*"ab '\",;=+-@\t\n\r\\é日\u0301\u2028\x00", "\r\n", "👩‍🍳", "_x0041_", "-5"]
NOISE = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


def serialize_text(records, output_format):
    return serialize_records(records, output_format).decode()


def load_parquet(records):
    return pyarrow.parquet.read_table(io.BytesIO(serialize_records(records, "parquet")))


def load_workbook(records):
    return openpyxl.load_workbook(io.BytesIO(serialize_records(records, "xlsx")))


@pytest.fixture(scope="module")
def round_trip(tmp_path_factory):
    directory = tmp_path_factory.mktemp("round_trip")
    return lambda records, name: read_content(
        directory / f"out.{name.partition('-')[0]}", serialize_records(records, name)
    )


@st.composite
def generate_record(draw):
    text, aspects = draw(NOISE), []
    for term in draw(st.lists(st.sampled_from(["tea", "=pão", "'-x", "a, b"]), max_size=3)):
        start, end, implicit = len(text), len(text) + len(term), draw(st.sampled_from([None, False, True]))
        label, topic = draw(st.sampled_from(["neutral", "negative", None])), draw(st.sampled_from(["+x", None]))
        opinions = (Opinion(term, start, end),) if implicit else None
        aspects.append(Aspect(term, start, end, label, opinions=opinions, implicit=implicit, topic=topic))
        text += term + draw(NOISE)
    complete, implicit_complete = draw(st.booleans()), draw(st.booleans())
    return Record(text, tuple(aspects), complete, fields={"note": draw(NOISE)}, implicit_complete=implicit_complete)


@pytest.mark.parametrize("output_format", READABLE_FORMATS)
def test_predictions_read_back_unchanged(round_trip, output_format):
    absent = Record("Tea", (Aspect("wifi", error="not in the text"),), fields={"id": "10"})
    whole_text = Record("Ugh", (Aspect("", label="negative", implicit=True),), fields={"id": "11"})
    records = [REVIEW, EMPTY, FOREIGN, absent, whole_text]
    assert round_trip(records, output_format) == records


@pytest.mark.parametrize("output_format", READABLE_FORMATS)
@settings(max_examples=15)
@given(records=st.lists(generate_record(), min_size=1, max_size=5))
def test_any_unicode_records_read_back_unchanged(round_trip, output_format, records):
    assert round_trip(records, output_format) == records


@pytest.mark.parametrize("output_format", READABLE_FORMATS)
def test_records_of_several_text_columns_keep_their_input_row(round_trip, output_format):
    records = [
        replace(record, fields={"row": row, "text_column": column})
        for record, row, column in [(REVIEW, 3, "Title"), (REVIEW, 3, "Body"), (EMPTY, 4, "Body")]
    ]
    assert round_trip(records, output_format) == records


@pytest.mark.parametrize("output_format", ["csv", "xlsx", "parquet"])
def test_lone_surrogate_is_replaced_and_keeps_the_offsets(round_trip, output_format):
    aspects = (Aspect("tea", 2, 5),)
    records = round_trip([Record("\ud83d tea", aspects, fields={"a\ud83d": "\ud83d"})], output_format)
    assert records == [Record("\ufffd tea", aspects, fields={"a\ufffd": "\ufffd"})]


@pytest.mark.parametrize("output_format", ["csv", "xlsx"])
def test_text_beyond_a_cells_limit_is_written_once_and_whole(round_trip, output_format):
    aspects = tuple(Aspect("tea", index * 4, index * 4 + 3, "neutral") for index in range(200))
    record = Record("tea " * 20_000, aspects, fields={"id": "1"})
    assert len(serialize_records([record], output_format)) < 100_000
    assert round_trip([record, EMPTY], output_format) == [record, EMPTY]


def test_json_lines_are_readable_and_escape_a_lone_surrogate():
    content = serialize_records([Record("pão \ud83d")], "jsonl")
    assert content == '{"text": "pão \\ud83d"}\n'.encode()
    assert json.loads(content)["text"] == "pão \ud83d"


def test_csv_has_a_row_for_each_aspect_and_one_for_a_text_with_none():
    assert serialize_text([REVIEW, EMPTY], "csv").split("\r\n") == [
        "\ufeffrow,id,text,aspect,start,end,label,score,opinions,implicit,topic,language,error,complete,"
        "implicit_complete,aspect_fields,other_fields",
        f'1,007,"\'{TEXT}",pasta,7,12,positive,0.7500,Great,false,food,en,,true,true,,',
        f'1,007,"\'{TEXT}",waiter,19,25,negative,0.5000,,false,,en,,true,true,"{{""category"": ""SERVICE""}}",',
        f'1,007,"\'{TEXT}",Too dear,28,36,negative,0.9000,Too dear,true,,en,,true,true,,',
        "2,8,We left.,,,,,,,,,en,,true,,,",
        "",
    ]


def test_semicolon_csv_has_decimal_commas():
    record = replace(REVIEW, aspects=(PASTA,), fields={"stars": 4.5, "version": "1.2"})
    row = serialize_text([record], "csv-semicolon").splitlines()[1]
    assert row == f"1;4,5;1.2;'{TEXT};pasta;7;12;positive;0,7500;Great;false;food;en;;true;true;;"


@pytest.mark.parametrize(
    ("locale_name", "input_delimiter", "expected"),
    [
        ("en_US.UTF-8", ",", "csv"),
        ("C", None, "csv"),
        ("C", ";", "csv-semicolon"),
        ("pt_BR.UTF-8", ",", "csv-semicolon"),
    ],
)
def test_choose_csv_format_follows_the_input_and_the_locale(monkeypatch, locale_name, input_delimiter, expected):
    monkeypatch.setenv("LC_ALL", locale_name)
    assert choose_csv_format(input_delimiter) == expected


@pytest.mark.parametrize("text", ["=1+1", "+1", "-a", "@a", "\ta", "\ra"])
def test_no_csv_cell_is_a_formula(text):
    record = Record(text, (Aspect(text, error=text, topic=text),), fields={text: text, "change": -5})
    (row,) = csv.DictReader(io.StringIO(serialize_text([record], "csv"), newline=""))
    assert [row[name] for name in ("text", "aspect", "error", "topic", f"'{text}")] == [f"'{text}"] * 5
    assert row["change"] == "-5"


def test_csv_keeps_late_fields_and_those_named_like_its_columns(round_trip):
    records = [Record("a", (), fields={"Topic": "5"}), Record("b", (), fields={"Topic": "1", "tags2": ["x"]})]
    expected_fields = [{"input_Topic": "5"}, {"input_Topic": "1", "tags2": ["x"]}]
    assert [record.fields for record in round_trip(records, "csv")] == expected_fields


def test_xlsx_cells_are_typed_and_text_is_never_a_formula():
    fields = {"=A1": "#N/A", "order": 12345678901234567890}
    header, row = load_workbook([replace(REVIEW, aspects=(PASTA,), fields=fields)]).active.iter_rows()
    assert [(cell.value, cell.data_type) for cell in (header[1], *row[:9])] == [
        ("=A1", "s"),
        (1, "n"),
        ("#N/A", "s"),
        ("12345678901234567890", "s"),
        (TEXT, "s"),
        ("pasta", "s"),
        (7, "n"),
        (12, "n"),
        ("positive", "s"),
        (0.75, "n"),
    ]


def test_xlsx_continues_on_another_sheet_between_records(round_trip, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_SHEET_ROWS", 4)
    records = [EMPTY, REVIEW, FOREIGN]
    assert [sheet.max_row for sheet in load_workbook(records)] == [2, 4, 2]
    assert round_trip(records, "xlsx") == records


def test_parquet_columns_are_typed_and_nested():
    table = load_parquet([replace(REVIEW, fields={"stars": 4, "user": {"name": "Ana"}})])
    assert table.schema.types[:3] == [pyarrow.int64(), pyarrow.struct([("name", pyarrow.string())]), pyarrow.string()]
    assert table["aspects"][0][0].as_py() == {
        **{"aspect": "pasta", "start": 7, "end": 12, "implicit": False, "label": "positive", "score": 0.75},
        **{"scores": {"positive": 0.75, "negative": None}, "opinions": [{"text": "Great", "start": 1, "end": 6}]},
        **{"topic": "food", "topic_score": None, "error": None, "term": None, "other_fields": None},
    }


@pytest.mark.parametrize("row_group_characters", [1, 1000])
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([None, 4, 4.5], [None, 4.0, 4.5]),
        ([4, "n/a", None], ["4", "n/a", None]),
        ([2**60 + 1, 0.5], [str(2**60 + 1), "0.5"]),
        ([2**70, 1], [str(2**70), "1"]),
        ([{}, {}], ["{}", "{}"]),
        ([[], ["a"]], [[], ["a"]]),
        ([True, 2.5], ["true", "2.5"]),
    ],
)
def test_parquet_field_gets_a_type_that_fits_every_value(monkeypatch, row_group_characters, values, expected):
    monkeypatch.setattr(parquet, "ROW_GROUP_CHARACTERS", row_group_characters)
    assert load_parquet([Record("a", fields={"x": value}) for value in values])["x"].to_pylist() == expected


def test_parquet_keeps_trees_and_omits_topics_that_were_not_requested(round_trip):
    records = [Record("Go", (Aspect("Go"),), tree=Tree(((0, 2),), ("VERB",), (0,))), Record("Stop")]
    assert [record.to_dict() for record in round_trip(records, "parquet")] == [record.to_dict() for record in records]


@pytest.mark.parametrize("output_format", ["xlsx", "parquet"])
def test_binary_output_without_records_is_a_valid_file(round_trip, output_format):
    assert round_trip([], output_format) == []


def test_build_record_batch_follows_the_given_schema():
    schema = pyarrow.schema([("id", pyarrow.string()), *build_result_schema()])
    batch = build_record_batch([FOREIGN], schema)
    assert batch.schema == schema
    assert batch.to_pylist() == [FOREIGN.to_dict() | {"aspects": None, "complete": False, "implicit_complete": False}]


@pytest.mark.parametrize("output_format", ["jsonl", "csv", "csv-semicolon", "table"])
def test_resumed_writer_gives_the_same_bytes(tmp_path, output_format):
    records = [replace(REVIEW, fields={"=id": "7"}), replace(EMPTY, fields={"late": 1, "=id": "8"})]
    for number, record in enumerate(records, 1):
        with (tmp_path / "out").open("a+", encoding="utf-8", newline="") as stream:
            make_writer(output_format, stream, resumed=number > 1).write(number, record)
    assert (tmp_path / "out").read_bytes() == serialize_records(records, output_format)


def test_terminal_table_shows_each_aspect_under_its_text():
    second_column = replace(EMPTY, fields={"row": 7, "text_column": "Liked"})
    assert serialize_text([REVIEW, second_column, FOREIGN], "table").split("\n") == [
        f"1. {TEXT}",
        "   pasta                     positive  0.75  Great [food]",
        "   waiter                    negative  0.50",
        "   Too dear                  negative  0.90  (implicit)",
        "",
        "7. Liked: We left.",
        "   (no aspects)",
        "",
        "3. Sehr gut",
        "   (not supported)",
        "",
    ]


def test_terminal_table_has_no_control_characters():
    text = "\x1b[2Jtea\r\x07\x9b\u202e\ud83d"
    record = Record(text, (Aspect(text, error=text, topic=text),), error=text, fields={"row": 1, "text_column": text})
    assert serialize_text([record], "table").replace("\n", "").isprintable()


def test_absapt_formats_reproduce_the_winning_submission(data):
    directory = data / "absapt2022"
    expected = (directory / "winner_predictions/DeepLearningBrasil_task1.csv").read_text(encoding="utf-8")
    term_lists = [ast.literal_eval(row[1]) for row in csv.reader(io.StringIO(expected), delimiter=";")]
    pairs = zip(read_records(directory / "test_task1.csv"), term_lists, strict=True)
    assert serialize_text([replace(r, aspects=tuple(map(Aspect, terms))) for r, terms in pairs], "absapt1") == expected

    expected = (directory / "winner_predictions/DeepLearningBrasil_task2.csv").read_text(encoding="utf-8")
    labels = iter(["neutral", "positive", "negative"][int(line.split(";")[1])] for line in expected.split())
    records = read_records(directory / "test_task2.csv")
    predictions = [replace(r, aspects=tuple(replace(a, label=next(labels)) for a in r.aspects)) for r in records]
    assert serialize_text(predictions, "absapt2") == expected


def test_absapt_task_1_omits_implicit_entries():
    assert serialize_text([REVIEW], "absapt1") == "007;\"['pasta', 'waiter']\"\n"


def test_absapt_task_2_requires_an_id_for_each_aspect():
    with pytest.raises(LAGCNError, match="an id for each given aspect"):
        serialize_records([REVIEW], "absapt2")


def test_infer_output_format_uses_the_suffix():
    names = ("a.jsonl", "b.CSV", "c.txt", "d.xlsx", "e.parquet")
    assert list(map(infer_output_format, names)) == ["jsonl", "csv", "table", "xlsx", "parquet"]
    with pytest.raises(OutputError, match=r"a\.ods: .*\.jsonl.*\.csv"):
        infer_output_format("a.ods")
