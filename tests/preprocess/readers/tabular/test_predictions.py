"""A predictions table after a user has edited it in a spreadsheet."""

import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest
from table_files import get_texts

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers import read_records
from lagcn.records_lagcn import Aspect, Opinion, Record
from lagcn.writers.output import serialize_records

FORMAT_1_DIRECTORY = Path(__file__).resolve().parents[3] / "fixtures" / "format_1"
TEXT = "Kind barista, slow bar, stale barley. Never again. The bar is loud."


def build_aspect(term, label, **attributes):
    start = TEXT.index(term)
    opinions = (Opinion(term, start, start + len(term)),) if attributes.setdefault("implicit", False) else None
    return Aspect(term, start, start + len(term), label, opinions=opinions, **attributes)


BARISTA, BARLEY = build_aspect("barista", "positive", topic="staff"), build_aspect("barley", "negative")
VERDICT = build_aspect("Never again", "negative", implicit=True)
REVIEW = Record(TEXT, (BARISTA, BARLEY, VERDICT), True, fields={"id": "007"}, implicit_complete=True)
EMPTY = Record("We left.", (), True, fields={"id": "8"}, implicit_complete=True)


def build_rows(*records):
    return list(csv.DictReader(io.StringIO(serialize_records(records, "csv").decode("utf-8-sig"), newline="")))


def get_spans(record):
    return [(aspect.aspect, aspect.start) for aspect in record.aspects]


@pytest.fixture
def resave(read):
    def save_and_read(rows, deleted_columns=(), **options):
        """Save as Brazilian Excel does: semicolons, Windows-1252 with "?" for the rest, and its own booleans."""
        names = [name for name in dict.fromkeys(name for row in rows for name in row) if name not in deleted_columns]
        writer = csv.DictWriter(stream := io.StringIO(), names, delimiter=";", extrasaction="ignore")
        writer.writeheader()
        localized = {"true": "VERDADEIRO", "false": "FALSO"}
        writer.writerows({name: localized.get(cell, cell) for name, cell in row.items()} for row in rows)
        return read("edited.csv", stream.getvalue().encode("cp1252", errors="replace"), **options)

    return save_and_read


def test_sorting_and_blank_row_numbers_do_not_split_a_record(resave):
    barista, barley, verdict, empty = build_rows(REVIEW, EMPTY)
    assert resave([barista, empty, barley, verdict]) == [REVIEW, EMPTY]
    assert resave([empty, barista | {"row": ""}, barley, verdict | {"row": ""}]) == [REVIEW, EMPTY]


def test_typed_label_topic_aspect_and_implicit_phrase_become_training_data(resave):
    barista, barley, _, empty = build_rows(REVIEW, EMPTY)
    added_aspect = {"row": "1", "aspect": "Bar", "label": "NEG", "topic": " speed "}
    added_phrase = {"row": "1", "aspect": "never again", "label": "negativo", "implicit": "x", "topic": "overall"}
    rows = [barista | {"label": "Neutro", "topic": "service"}, barley | {"aspect": ""}, empty, {"text": "New"}]
    review, *others = resave([*rows, added_aspect, added_phrase])
    assert review == replace(
        REVIEW,
        aspects=(
            replace(BARISTA, label="neutral", topic="service"),
            Aspect("bar", 19, 22, "negative", topic="speed"),
            replace(VERDICT, topic="overall"),
        ),
    )
    assert others == [EMPTY, Record("New", (), fields={"id": ""})]


def test_added_aspects_take_distinct_mentions(resave):
    added = {"row": "1", "aspect": "bar", "label": "negative"}
    (record,) = resave([*build_rows(replace(REVIEW, aspects=())), added, added])
    assert get_spans(record) == [("bar", 19), ("bar", TEXT.rindex("bar"))]


@pytest.mark.parametrize("row_index", [0, 1])
def test_retyped_aspect_moves_to_whole_words(resave, row_index):
    rows = build_rows(REVIEW)
    rows[row_index]["aspect"] = "bar"  # a prefix of both "barista" and "barley"
    assert get_spans(resave(rows)[0])[row_index] == ("bar", 19)


def test_retyped_implicit_phrase_is_its_own_opinion(resave):
    *_, verdict = build_rows(REVIEW)
    (record,) = resave([verdict | {"aspect": "is loud"}])
    assert record.aspects == (build_aspect("is loud", "negative", implicit=True),)


@pytest.mark.parametrize(
    "cells", [{"aspect": "pizza"}, {"aspect": "ale"}, {"aspect": "ale", "start": "", "implicit": "1"}]
)
def test_aspect_that_is_not_whole_words_of_the_text_is_an_invalid_row(resave, cells):
    barista, barley, _ = build_rows(REVIEW)
    errors = []
    (record,) = resave([barista, barley | cells], on_skip=errors.append)
    assert (record.aspects, record.complete, record.implicit_complete) == ((BARISTA,), False, False)
    assert f"line 3: '{cells['aspect']}' is not in the text" in str(errors[0])


def test_offsets_follow_a_text_that_was_edited_in_all_its_rows(resave):
    (record,) = resave([row | {"text": f"Well. {TEXT}"} for row in build_rows(REVIEW)])
    assert get_spans(record) == [(term, start + 6) for term, start in get_spans(REVIEW)]


@pytest.mark.parametrize("edited_text", [TEXT.replace("slow", "very slow"), "Kind barista."])
def test_text_edited_in_one_row_is_an_error_with_both_texts(resave, edited_text):
    empty, barista, *other_rows = build_rows(EMPTY, REVIEW)
    rows = [barista | {"text": edited_text}, empty, *other_rows]
    with pytest.raises(InputError) as error:
        resave(rows)
    assert f"line 2: row 2 has two texts: {edited_text!r} here and {TEXT!r} at " in str(error.value)
    assert resave(rows, on_skip=print) == [EMPTY]


def test_concatenated_tables_keep_reviews_with_the_same_row_number_apart(resave):
    assert resave([*build_rows(REVIEW), *build_rows(EMPTY)]) == [REVIEW, EMPTY]


@pytest.mark.parametrize(
    "deleted_columns",
    [
        ["score", "opinions", "language", "error", "aspect_fields", "other_fields"],
        ["row"],
        ["start", "end"],
        ["implicit"],
        ["row", "start", "end", "score", "opinions", "other_fields"],
    ],
)
def test_deleted_columns_do_not_change_the_records(resave, deleted_columns):
    same_text = replace(REVIEW, fields={"id": "9"})
    no_text = replace(EMPTY, text="", fields={"id": "10"})
    records = [REVIEW, EMPTY, same_text, no_text]
    assert resave(build_rows(*records), deleted_columns) == records


def test_table_without_the_completeness_columns_is_grouped_but_incomplete(resave):
    rows = [{name: row[name] for name in ("row", "text", "aspect", "label")} for row in build_rows(REVIEW, EMPTY)]
    assert [(len(r.aspects), r.complete, r.implicit_complete) for r in resave(rows)] == [
        (3, False, False),
        (0, False, False),
    ]


def test_deleting_every_mark_of_implicit_entries_is_an_error(resave):
    with pytest.raises(InputError, match="the 'implicit' column is missing"):
        resave(build_rows(REVIEW), ["implicit", "opinions"])


def test_added_aspect_joins_the_text_column_that_mentions_it(resave):
    records = [
        Record(text, (), True, fields={"row": 5, "text_column": column})
        for column, text in [("Liked", "The pool"), ("Disliked", "The bed"), ("Other", "The bed")]
    ]
    liked, disliked, other = resave([*build_rows(*records), {"row": "5", "aspect": "bed", "label": "negative"}])
    assert (liked, other) == (records[0], records[2])
    assert disliked == replace(records[1], aspects=(Aspect("bed", 4, 7, "negative"),))


def test_format_1_json_lines_open_whole():
    path = FORMAT_1_DIRECTORY / "review_predictions.jsonl"
    expected = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    assert [record.to_dict() for record in read_records(path)] == expected


def test_format_1_csv_opens_whole_and_is_not_implicit_complete():
    records = list(read_records(FORMAT_1_DIRECTORY / "review_predictions.csv"))
    lines = (FORMAT_1_DIRECTORY / "review_predictions.jsonl").read_text("utf-8").splitlines()
    expected = list(map(json.loads, lines))
    for aspect in (aspect for data in expected for aspect in data["aspects"]):  # the CSV has only the label's score
        aspect["scores"] = {aspect["label"]: aspect["score"]}
        if not aspect["opinions"]:
            del aspect["opinions"]
    assert [{"aspects": [], **record.to_dict()} for record in records] == expected
    assert {"topic", "implicit"} <= records[0].fields.keys()  # the input's own columns
    assert not any(record.implicit_complete for record in records)


def test_topic_column_added_to_a_format_1_csv_is_read(read):
    content = "row,text,aspect,start,end,label,score,complete,Topic\n1,Good tea,tea,5,8,positive,0.9,true,drinks\n"
    records = read("a.csv", content)
    assert (get_texts(records), records[0].aspects[0].topic, records[0].fields) == (["Good tea"], "drinks", {})
