"""Which columns are analysed, and the records of several."""

import logging

import pytest
from table_files import BUILDER_BY_NAME, COMPLAINT, PRAISE, build_csv, get_texts

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers.tabular.column_roles import get_heading_label
from lagcn.preprocess.readers.tabular.table import SAMPLE_ROW_COUNT
from lagcn.records_lagcn import Record

REPLY = "Thank you for your visit, and sorry about the wait."


@pytest.mark.parametrize("name", BUILDER_BY_NAME)
@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"Review": "4", "Comments": COMPLAINT}, [COMPLAINT]),
        ({"Review": "4 out of 5 stars", "Details": COMPLAINT}, [COMPLAINT]),
        ({"Review": "Very good", "Details": COMPLAINT}, [COMPLAINT]),
        ({"Avaliação": "★★★★", "Opinião": COMPLAINT, "Resposta do proprietário": REPLY}, [COMPLAINT]),
        ({"userName": "ana maria", "content": COMPLAINT, "replyContent": REPLY}, [COMPLAINT]),
        ({"Customer feedback": COMPLAINT, "Owner response": REPLY, "Product": "A set of knives"}, [COMPLAINT]),
        ({"Review Title": "Never again", "Review Content": COMPLAINT, "Reply": REPLY}, ["Never again", COMPLAINT]),
        ({"product_title": "A set of knives", "title": "Bad", "body": COMPLAINT}, ["Bad", COMPLAINT]),
        ({"job_title": "line cook", "pros": "Pay", "cons": "Long hours"}, ["Pay", "Long hours"]),
        (
            {"O que você achou?": PRAISE, "O que podemos melhorar?": "Piscina", "Comentários": "não"},
            [PRAISE, "Piscina"],
        ),
        ({"What is your name?": "ana maria", "How was it?": "Very good", "Why?": PRAISE}, [PRAISE]),
        ({"What went well?": "Pool", "Comments": COMPLAINT, "Other remarks": PRAISE}, ["Pool", COMPLAINT, PRAISE]),
    ],
)
def test_text_columns_are_inferred_from_names_and_values(read, name, cells, expected):
    assert get_texts(read(name, BUILDER_BY_NAME[name]([["id", *cells], ["1", *cells.values()]]))) == expected


def test_repeated_title_is_a_product_name(read):
    rows = [["title", "review"], *(["The Long Road", f"I read it {number} times."] for number in range(4))]
    assert [record.fields for record in read("a.csv", build_csv(rows))] == [{"title": "The Long Road"}] * 4


def test_categories_under_a_polar_name_are_not_text(read):
    rows = [["negative_reason", "text"], *(["Late flight", f"We waited {number} hours."] for number in range(12))]
    assert len(read("a.csv", build_csv(rows))) == 12


def test_comments_that_begin_after_the_sample_are_analysed(read):
    rows = [["Liked", "Comments"], *[["The pool is great.", ""]] * SAMPLE_ROW_COUNT, ["", COMPLAINT]]
    assert read("a.csv", build_csv(rows))[-1].text == COMPLAINT


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["id", "Review"], ["1", "4/5"]], r"\['id', 'Review'\]; none holds free text"),
        ([["review", "comment"], [PRAISE, COMPLAINT]], "with text are 'review', 'comment'"),
        ([["id", "Description", "Rating comment"], ["1", PRAISE, COMPLAINT]], "are 'Description', 'Rating comment'"),
        ([["Comments", "Q7"], ["", PRAISE], ["", PRAISE], ["see above", COMPLAINT]], "with text are 'Comments', 'Q7'"),
        ([["id", "Liked", "Q7"], ["1", "Pool", COMPLAINT]], "with text are 'Liked', 'Q7'"),
        ([["row", "aspect", "label"], ["1", "the front desk", "negative"]], "cannot infer"),
    ],
)
def test_unclear_choice_lists_the_candidates_even_when_skipping(read, rows, message):
    with pytest.raises(InputError, match=message):
        read("a.csv", build_csv(rows), on_skip=print)


def test_requested_column_overrides_inference_and_the_other_is_kept(read):
    assert read("a.csv", "text,Notes\na,b\n", text_column="notes") == [Record("b", fields={"input_text": "a"})]
    with pytest.raises(InputError, match=r"'nodes' is not among the columns \['text', 'Notes'\]"):
        read("a.csv", "text,Notes\na,b\n", text_column=["text", "nodes"])


@pytest.mark.parametrize("name", BUILDER_BY_NAME)
def test_several_columns_give_one_record_per_row_and_filled_column(read, name):
    rows = [["row", "Q1", "Disliked"], ["A", "Pool", "Bed"], ["B", "", " "], ["C", "", "Noise"]]

    def build_record(text, row, column, input_row, heading_label=None):
        fields = {"row": row, "text_column": column, "input_row": input_row}
        return Record(text, fields=fields, heading_label=heading_label)

    assert read(name, BUILDER_BY_NAME[name](rows), text_column=["Q1", "Disliked"]) == [
        build_record("Pool", 1, "Q1", "A"),
        build_record("Bed", 1, "Disliked", "A", "negative"),
        build_record("", 2, "Q1", "B"),
        build_record("Noise", 3, "Disliked", "C", "negative"),
    ]


def test_single_column_has_its_heading_label_and_no_extra_fields(read):
    assert read("a.csv", "Liked,Disliked\nPool,Bed\n", text_column="Liked") == [
        Record("Pool", fields={"Disliked": "Bed"}, heading_label="positive")
    ]


def test_rows_with_aspects_have_one_text_column(read):
    content = f"title,text,aspect\nNever again,{COMPLAINT},soup\n"
    assert get_texts(read("a.csv", content)) == [COMPLAINT]
    with pytest.raises(InputError, match="give one `text_column`"):
        read("a.csv", content, text_column=["title", "text"])


def test_log_names_the_columns_that_are_read_and_those_that_are_not(read, caplog):
    with caplog.at_level(logging.INFO, "lagcn"):
        read("a.csv", f"review,Notes\n{PRAISE},{COMPLAINT}\n")
    assert caplog.messages[0].endswith("a.csv: reading the text in 'review'; not analysed: 'Notes'")


@pytest.mark.parametrize(
    ("expected", "headings"),
    [
        ("positive", ["Positive review", "Liked", "pros", "What did you like most?", "What went well?"]),
        ("positive", ["Pontos positivos", "Do que você mais gostou?", "Prós", "O que foi bom?"]),
        ("negative", ["Negative_Review", "Disliked", "What could we improve?", "What didn’t you like?"]),
        ("negative", ["What did you like least?", "How could we do better?", "What would you like us to improve?"]),
        ("negative", ["Avaliação negativa", "Do que você não gostou?", "O que podemos melhorar?", "Contras"]),
        (None, ["Comments", "How did you like it?", "Did you like it?", "What would you like us to know?"]),
        (None, ["Pros and cons", "What did you like or dislike?", "O que você achou?", "Você gostou?"]),
    ],
)
def test_get_heading_label(expected, headings):
    assert {heading: get_heading_label(heading) for heading in headings} == dict.fromkeys(headings, expected)
