"""CSV and TSV as people save them, and the search for the header."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from table_files import (
    COMPLAINT,
    PRAISE,
    RECORDS,
    ROWS,
    build_csv,
    build_jsonl,
    build_objects,
    build_xlsx,
    get_texts,
    read_content,
)

from lagcn.errors_lagcn import InputError
from lagcn.records_lagcn import Record

PIECES = [*"ab \"',;\t|\n\r\\=é€日\u0301\u00a0\u2028\x85\x0b", "\r\n", "👩‍🍳", "NA", "text"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_delimiter_encoding_and_line_ending_do_not_change_the_records(read, encoding, delimiter, ending):
    assert read("a.csv", build_csv(ROWS, delimiter=delimiter, lineterminator=ending).encode(encoding)) == RECORDS


@given(
    texts=st.lists(st.lists(st.sampled_from(PIECES), max_size=20).map("".join), min_size=1, max_size=10),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    delimiter=st.sampled_from(",;\t"),
)
def test_any_unicode_text_survives_csv_and_json_lines(tmp_path_factory, texts, encoding, delimiter):
    directory = tmp_path_factory.getbasetemp()
    rows = [["id", "text"], *([str(number), text] for number, text in enumerate(texts))]
    expected = [Record(text, fields={"id": row_id}) for row_id, text in rows[1:]]
    assert read_content(directory / "a.csv", build_csv(rows, delimiter=delimiter).encode(encoding)) == expected
    assert read_content(directory / "a.jsonl", build_jsonl(build_objects(rows)).encode(encoding)) == expected


@pytest.mark.parametrize("title", [[["Reviews"]], [["Reviews", ""], []], [["Exported", "May"], ["", ""]]])
def test_titles_blank_rows_totals_and_padded_headers_do_not_change_the_records(read, title):
    rows = [*title, [" id", " TEXT "], [], *ROWS[1:3], ["", ""], *ROWS[3:], ["Total", ""]]
    assert read("a.csv", build_csv(rows)) == read("a.xlsx", build_xlsx(Sheet=rows)) == RECORDS


@pytest.mark.parametrize("title", ["Hotel Sol, reviews", "Hotel Sol;Reviews;", "Reviews", "sep=;"])
@pytest.mark.parametrize("column", ["text", "Q1"])
def test_title_is_not_the_header(read, title, column):
    content = f"{title}\nid;{column};stars\n1;{PRAISE};5\n2;{COMPLAINT};1\n"
    assert read("a.csv", content)[0] == Record(PRAISE, fields={"id": "1", "stars": "5"})


def test_header_repeated_by_concatenation_is_not_a_review(read):
    assert get_texts(read("a.csv", "\ufeffid,text\n1,a\n\ufeffid,text\n2,b\n")) == ["a", "b"]


def test_commas_in_a_single_column_are_text(read):
    assert get_texts(read("a.csv", 'Comentário\nBom, barato\n""\n"a\nb"\n')) == ["Bom, barato", "", "a\nb"]


def test_space_after_each_comma_is_not_part_of_the_value(read):
    assert read("a.csv", '"id", "text"\n1, "Good, hot"\n') == [Record("Good, hot", fields={"id": "1"})]


def test_unnamed_and_repeated_columns_are_kept(read):
    assert read("a.csv", ",text,note,note\n0,tea,a,b\n")[0].fields == {"column_1": "0", "note": "a", "note_2": "b"}


def test_thousands_of_repeated_names_are_numbered_in_order(read):
    (record,) = read("a.csv", build_csv([["text", "n_3", *["n"] * 10_000], ["tea", *range(10_001)]]))
    assert list(record.fields) == ["n_3", "n", "n_2", *(f"n_{number}" for number in range(4, 10_002))]


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2, 0), (0, 2, 1), (0, 1), (1, 2)])
@pytest.mark.parametrize(
    "texts",
    [
        ['"Nice case but it cracked', "Slow fan.", 'Tiny at 11"', "Loud keys."],
        ['"Great" tea', '"Open', "last", 'a "b" c'],
    ],
)
def test_unquoted_tsv_keeps_each_row_and_its_rating(read, order, texts):
    rows = [["id", "text", "stars"], *([str(number), text, str(number + 1)] for number, text in enumerate(texts))]
    rows = [[row[index] for index in order] for row in rows]
    expected = [Record(cells.pop("text"), fields=cells) for cells in build_objects(rows)]
    assert read("a.tsv", "".join("\t".join(row) + "\n" for row in rows)) == expected


def test_unquoted_tsv_does_not_pair_quotes_across_cells(read):
    (record,) = read("a.tsv", 'text\tsize\tid\n"Too small\t13"\t1\n')
    assert record == Record('"Too small', fields={"size": '13"', "id": "1"})


def test_invalid_rows_stop_the_run_or_are_each_reported(read):
    content = 'id,text\n1,"two\nlines"\n2,a,b\n3\n4,"open\n5,fine\n'
    with pytest.raises(InputError, match=r"a\.csv, line 4: the row '2,a,b' has 3 cells"):
        read("a.csv", content)
    errors = []
    assert get_texts(read("a.csv", content, on_skip=errors.append)) == ["two\nlines", "fine"]
    assert [str(error).split(": ")[0][-6:] for error in errors] == ["line 4", "line 5", "line 6"]


def test_footer_error_quotes_the_line_and_names_the_option(read):
    with pytest.raises(InputError, match=r"line 3: the row 'Exported by admin' has 1 of .*`on_skip`") as error:
        read("a.csv", f"id,review\n1,{PRAISE}\nExported by admin\n")
    assert "quote" not in str(error.value).rpartition("line 3")[2]


@pytest.mark.parametrize(
    "rows",
    [
        [[COMPLAINT], [PRAISE]],
        [["1", COMPLAINT, "2"], ["2", PRAISE, "5"]],
        [["R1", "2024-01-05", "Cold soup"], ["R2", "2024-01-06", PRAISE]],
        [[COMPLAINT, "negative"], [PRAISE, "positive"]],
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx"])
def test_table_without_a_header_keeps_its_first_row(read, rows, name):
    content = (
        build_xlsx(Sheet=rows) if name == "a.xlsx" else build_csv(rows, delimiter="," if name == "a.csv" else "\t")
    )
    assert get_texts(read(name, content)) == [next(cell for cell in row if " " in cell) for row in rows]


def test_lines_without_a_header_are_not_split_at_their_commas(read):
    lines = ["Great pasta, rude waiter.", "Cold soup, good wine."]
    assert get_texts(read("a.csv", "\n".join(lines))) == lines


def test_ambiguous_first_row_requires_a_choice(read):
    content = "Ana,Cold soup\nRui,Lovely terrace\n"
    with pytest.raises(InputError, match="may be the first row of data"):
        read("a.csv", content)
    assert get_texts(read("a.csv", content, text_column="column_2")) == ["Cold soup", "Lovely terrace"]
    assert get_texts(read("a.csv", content, text_column="Cold soup")) == ["Lovely terrace"]


QUALTRICS_ROWS = [
    ["StartDate", "Q1", "Q2", "Q3"],
    ["Start Date", "How satisfied are you?", "Please tell us why", "What could we do better?"],
    ['{"ImportId":"startDate"}', '{"ImportId":"QID1"}', '{"ImportId":"QID2_TEXT"}', '{"ImportId":"QID3_TEXT"}'],
    ["2024-01-05", "Somewhat satisfied", PRAISE, "Parking"],
]


@pytest.mark.parametrize("rows", [QUALTRICS_ROWS, [*QUALTRICS_ROWS[:2], QUALTRICS_ROWS[3]]])
def test_qualtrics_header_rows_are_questions_and_not_reviews(read, rows):
    for records in (read("a.csv", build_csv(rows)), read("a.xlsx", build_xlsx(Sheet=rows))):
        actual = [(r.fields["row"], r.fields["text_column"], r.text, r.heading_label) for r in records]
        assert actual == [(1, "Q2", PRAISE, None), (1, "Q3", "Parking", "negative")]
    assert get_texts(read("a.csv", build_csv(rows), text_column="Please tell us why")) == [PRAISE]


def test_surveymonkey_second_header_row_names_the_parts_of_a_question(read):
    content = f"Respondent ID,Rate us,,Why?\n,Food,Service,Open-Ended Response\n1,Good,Very poor,{COMPLAINT}\n"
    fields = {"Respondent ID": "1", "Rate us - Food": "Good", "Rate us - Service": "Very poor"}
    assert read("a.csv", content) == [Record(COMPLAINT, fields=fields)]
