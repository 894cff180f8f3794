from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lagcn.analytics.columns import infer_date_column, infer_rating_column, parse_rating, resolve_columns
from lagcn.analytics.dates import list_period_starts, parse_date
from lagcn.analytics.options import NO_COLUMN, ReportOptions
from lagcn.errors_lagcn import InputError
from lagcn.records_lagcn import Record


def make_records(**columns):
    rows = enumerate(zip(*columns.values(), strict=True), 2)
    return [Record("", fields=dict(zip(columns, row, strict=True)), origin=f"a.csv, line {n}") for n, row in rows]


def resolve_table(columns, **options):
    return resolve_columns(lambda: make_records(**columns), ReportOptions(source_name="a.csv", **options))


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-05", "2024/3/5", "2024-03-05T23:59:00-03:00", datetime(2024, 3, 5, 9), "05/03/2024", "5.3.24 10:30",
        "Tue 05/03/2024", "5 March 2024", "March 5th, 2024", "05-Mar-24", "Reviewed in Canada on March 5, 2024",
        "Tue Mar 05 11:35:52 +0000 2024", "5 de março de 2024", "5 de mar. de 2024 às 14h30", "05/mar/2024",
        "terça-feira, 5º de março de 2024", 45356, "45356,75", 20240305, 1709640000, 1709640000123,
    ],
)  # fmt: skip
def test_parse_date_reads_common_spellings(value):
    assert parse_date(value, "dmy") == date(2024, 3, 5)


@pytest.mark.parametrize("value", ["", None, "2 weeks ago", "31/02/2024", "5 March", "1900-01-01", 7, 2024, "4.5"])
def test_parse_date_rejects_incomplete_and_placeholder_dates(value):
    assert parse_date(value, "dmy") is None


@given(st.dates(date(1990, 1, 1), date(2068, 12, 31)), st.sampled_from(["dmy", "mdy", "ymd"]))
def test_parse_date_inverts_strftime(day, order):
    assert parse_date(day.strftime("/".join(f"%{part}" for part in order)), order) == day
    assert parse_date(day.strftime("%b %d, %Y"), order) == day


@pytest.mark.parametrize(
    ("period", "expected"),
    [
        ("week", ["2024-12-30", "2025-01-06"]),
        ("month", ["2024-12-01", "2025-01-01"]),
        ("quarter", ["2024-10-01", "2025-01-01"]),
    ],
)
def test_list_period_starts_crosses_a_year(period, expected):
    assert list(map(str, list_period_starts(date(2024, 12, 31), date(2025, 1, 6), period))) == expected


@pytest.mark.parametrize(("last_value", "expected"), [("13/04/2024", "dmy"), ("04/13/2024", "mdy")])
def test_resolve_columns_infers_the_date_order_from_the_last_row(last_value, expected):
    assert resolve_table({"date": ["03/04/2024"] * 1500 + [last_value]}).date_order == expected


def test_resolve_columns_refuses_ambiguous_and_mixed_date_orders():
    with pytest.raises(InputError, match=r"a.csv, line 3: the date '03/04/2024' .* ambiguous.*`date_order`"):
        resolve_table({"date": ["01/01/2024", "03/04/2024"]})
    with pytest.raises(InputError, match=r"mixes.*'13/04/2024' \(a.csv, line 2\).*'04/13/2024' \(a.csv, line 3\)"):
        resolve_table({"date": ["13/04/2024", "04/13/2024"]})
    assert resolve_table({"date": ["03/04/2024"]}, date_order="mdy").date_order == "mdy"
    assert resolve_table({"date": ["03/04/2024"]}, date_column=NO_COLUMN).date is None


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Reply date": ["2024-01-02"], "Date of stay": ["2024-01-01"], "Review Date": ["2024-01-03"]}, "Review Date"),
        ({"id": [45356], "price": ["45356.50"], "when": ["5 March 2024"]}, "when"),
        ({"createdAt": [1709640000]}, "createdAt"),
        ({"Data": [45356]}, "Data"),
        ({"id": [45356], "time": ["10:30"], "Date of birth": ["1995-01-01"], "version": ["3.1.20"]}, None),
    ],
)
def test_infer_date_column_selects_the_date_of_the_review(columns, expected):
    assert infer_date_column(make_records(**columns)) == expected


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Food rating": [3], "Overall Rating": [4], "rating count": [7]}, "Overall Rating"),
        ({"Nota fiscal": [5], "Nota": ["4,5"]}, "Nota"),
        ({"starRating": ["FIVE"]}, "starRating"),
        ({"Food rating": [3], "Service rating": [4]}, None),
        ({"score": [0.93], "nights": [3], "hotel stars": [4], "review id": [2]}, None),
    ],
)
def test_infer_rating_column_selects_only_an_obvious_one(columns, expected):
    assert infer_rating_column(make_records(**columns)) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (4, 4), ("4,5", 4.5), ("４", 4), ("4/5", 4), ("4.0 out of 5 stars", 4), ("4 estrelas", 4), ("★★★★☆", 4),
        ("4 - Satisfied", 4), (0, 0), ("", None), ("good", None), ("-1", None), ("2024-03-05", None), (True, None),
        ("FOUR", 4),
    ],
)  # fmt: skip
def test_parse_rating_reads_common_spellings(value, expected):
    assert parse_rating(value) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group_by": ["shop"]}, "a.csv: `group_by` names 'shop', which is not a column; the columns are 'Branch'"),
        ({"date_column": "branch"}, "'Branch' cannot be the `date_column`: it holds values such as 'North'"),
        ({"rating_column": "branch"}, "'Branch' cannot be the `rating_column`"),
        ({"date_order": "dym"}, "`date_order` must be one of dmy, mdy, ymd"),
    ],
)
def test_resolve_columns_names_the_invalid_option(options, message):
    with pytest.raises(InputError, match=message):
        resolve_table({"Branch": ["North"]}, **options)
