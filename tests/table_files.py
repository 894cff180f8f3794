"""Input files in each format, built with the libraries that users' own tools are built on."""

import csv
import io
import json

import openpyxl
import pyarrow
import pyarrow.parquet

from lagcn.preprocess.readers import ReadOptions, read_records
from lagcn.records_lagcn import Record

ROWS = [["id", "text"], ["007", 'Café “ótimo”; mas, "caro"\nno fim'], ["8", "NA"], ["9", ""], ["10", "null"]]
RECORDS = [Record(text, fields={"id": row_id}) for row_id, text in ROWS[1:]]
COMPLAINT = "The soup was cold and the waiter was rude."
PRAISE = "Lovely terrace with a great view."


def read_content(path, content, **options):
    """Write `content` to `path` and return its records."""
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_records(path, ReadOptions(**options)))


def get_texts(records):
    return [record.text for record in records]


def build_csv(rows, **dialect):
    csv.writer(stream := io.StringIO(), **dialect).writerows(rows)
    return stream.getvalue()


def build_xlsx(hidden_titles=(), **rows_by_title):
    workbook = openpyxl.Workbook(write_only=True)
    for title, rows in rows_by_title.items():
        sheet = workbook.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden_titles else "visible"
        for row in rows:
            sheet.append(row)
    workbook.save(stream := io.BytesIO())
    return stream.getvalue()


def build_parquet(table):
    table = pyarrow.Table.from_pylist(table) if isinstance(table, list) else table
    pyarrow.parquet.write_table(table, stream := io.BytesIO())
    return stream.getvalue()


def build_objects(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def build_jsonl(objects):
    return "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in objects)


BUILDER_BY_NAME = {
    "a.csv": lambda rows: build_csv(rows).encode(),
    "a.jsonl": lambda rows: build_jsonl(build_objects(rows)).encode(),
    "a.json": lambda rows: json.dumps(build_objects(rows), indent=1).encode(),
    "a.xlsx": lambda rows: build_xlsx(Notes=[["nothing here"]], Data=rows),
    "a.parquet": lambda rows: build_parquet(build_objects(rows)),
}
