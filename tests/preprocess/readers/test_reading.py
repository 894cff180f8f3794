"""What every format shares: sources, encodings, limits, several files and directories."""

import gzip
import io
import subprocess
import sys
import tracemalloc

import pytest
from table_files import (
    BUILDER_BY_NAME,
    COMPLAINT,
    PRAISE,
    RECORDS,
    ROWS,
    build_parquet,
    build_xlsx,
    get_texts,
    read_content,
)

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers import (
    ReadOptions,
    preview_file,
    read_dataset,
    read_files,
    read_lines,
    read_records,
    read_topics,
    topics,
)
from lagcn.records_lagcn import MAX_CHARACTERS, Aspect, Record
from lagcn.topics_lagcn import Topic


@pytest.fixture
def read(tmp_path):
    return lambda name, content, **options: read_content(tmp_path / name, content, **options)


@pytest.mark.parametrize("name", BUILDER_BY_NAME)
def test_each_format_reads_the_same_from_a_file_gzip_and_standard_input(read, monkeypatch, name):
    content = BUILDER_BY_NAME[name](ROWS)
    assert read(name, content) == read(f"{name}.gz", gzip.compress(content)) == RECORDS
    for piped_content in (content, gzip.compress(content)):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped_content)))
        assert list(read_records("-")) == RECORDS


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.csv.gz"])
def test_truncated_file_is_an_error_even_when_skipping(read, name):
    content = BUILDER_BY_NAME[name.removesuffix(".gz")](ROWS)
    with pytest.raises(InputError, match=name):
        read(name, (gzip.compress(content) if name.endswith(".gz") else content)[:-20], on_skip=print)


def test_parquet_without_pyarrow_names_the_package(read, monkeypatch):
    content = BUILDER_BY_NAME["a.parquet"](ROWS)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match="pip install pyarrow"):
        read("a.parquet", content)


def test_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: cannot be read: No such file"):
        list(read_records(tmp_path / "absent.csv"))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("ascii_byte_count", [0, 65_534, 65_535, 65_536, 300_000])
def test_first_accent_is_decoded_at_any_offset(read, encoding, ascii_byte_count):
    lines = ["x" * ascii_byte_count + "€5", "pão"]
    assert get_texts(read("a.txt", "\r\n".join(lines).encode(encoding))) == lines


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_with_a_byte_order_mark_is_decoded_across_blocks(read, encoding):
    lines = ["é 😊 ótimo"] * 8000
    assert get_texts(read("a.txt", ("\ufeff" + "\n".join(lines)).encode(encoding))) == lines


@pytest.mark.parametrize(("first_line", "line_count"), [("O pão é bom", 1), ("It’s fine", 1), ("pão", 20_000)])
def test_byte_from_another_encoding_is_an_error_with_its_line(read, first_line, line_count):
    with pytest.raises(InputError, match=rf"line {line_count + 1}: byte 0xe9 is not valid utf-8.*`encoding`"):
        read("a.txt", f"{first_line}\n".encode() * line_count + "O café é ruim\n".encode("cp1252"))


def test_capitals_with_a_tilde_stay_windows_1252(read):
    lines = ["«CAFÉ DA MANHÃ»", "MANHÃ\xa0ÓTIMA, NÃO"]
    assert get_texts(read("a.txt", "\n".join(lines).encode("cp1252"))) == lines


@pytest.mark.parametrize("content", ["good tea\n".encode("utf-16-le"), bytes(range(256))])
def test_content_in_no_default_encoding_is_refused(read, content):
    with pytest.raises(InputError, match="save it as UTF-8"):
        read("a.txt", content)


@pytest.mark.parametrize("encoding", ["cp850", "mac_roman", "utf-16-le", "utf-8-sig"])
def test_encoding_option_names_any_codec(read, encoding):
    content = "id,comentário\n1,O açaí é ótimo.\n".encode(encoding)
    assert read("a.csv", content, encoding=encoding) == [Record("O açaí é ótimo.", fields={"id": "1"})]


@pytest.mark.parametrize("encoding", ["klingon", "zlib"])
def test_encoding_option_refuses_an_unknown_or_binary_codec(read, encoding):
    with pytest.raises(InputError, match=f"`encoding` is '{encoding}'"):
        read("a.csv", "text\ntea\n", encoding=encoding)


def test_plain_text_is_one_unchanged_text_a_line(read):
    records = read("a.txt", ' "Good", I said\u2028so \r\n\n[sic] {fine}\rlast')
    assert get_texts(records) == [' "Good", I said\u2028so ', "[sic] {fine}", "last"]
    assert [record.origin[-6:] for record in records] == ["line 1", "line 3", "line 4"]


def test_format_detection_tells_a_survey_table_from_lines_with_commas(read):
    assert get_texts(read("a.txt", f"Timestamp,What did you like?\n2024,{PRAISE}\n")) == [PRAISE]
    assert get_texts(read("a.txt", "Nice,cheap\nGood,5\nBad,1\n")) == ["Nice,cheap", "Good,5", "Bad,1"]


def test_read_lines_strips_whitespace_and_blank_lines(tmp_path):
    (tmp_path / "terms").write_bytes(" café da manhã \r\n\r\npreço".encode("cp1252"))
    assert read_lines(tmp_path / "terms") == ["café da manhã", "preço"]


def test_read_topics_takes_a_file_or_a_builtin_name(tmp_path, monkeypatch):
    monkeypatch.setattr(topics, "TOPIC_LISTS_DIRECTORY", tmp_path)
    (tmp_path / "cafe.txt").write_text("# drinks\npreço: caro; barato\nwifi\n", "utf-8-sig")
    assert (
        read_topics("cafe") == read_topics(tmp_path / "cafe.txt") == (Topic("preço", ("caro", "barato")), Topic("wifi"))
    )
    with pytest.raises(InputError, match=r"'bar', which is neither a file nor a built-in list \(cafe\)"):
        read_topics("bar")


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_longest_text_is_read_whole_and_a_longer_one_is_refused(read, name):
    assert len(read(name, "text\n" + "é" * MAX_CHARACTERS)[-1].text) == MAX_CHARACTERS
    with pytest.raises(InputError, match="line 2: the text has 1,000,001 characters"):
        read(name, "text\n" + "é" * (MAX_CHARACTERS + 1))


@pytest.mark.parametrize(
    ("name", "header", "line"),
    [
        ("a.txt", "", "{text}"),
        ("a.jsonl", "", '{{"text": "{text}"}}'),
        ("a.csv", "id,text\n", "{number},{text}"),
        ("predictions.csv", "row,text,aspect,score\n", "{number},{text},,"),
    ],
)
def test_memory_stays_far_below_the_file_size(tmp_path, name, header, line):
    path = tmp_path / name
    path.write_text(header + "".join(line.format(number=n, text="pão " * 10_000) + "\n" for n in range(500)), "utf-8")
    tracemalloc.start()
    record_count = sum(1 for _ in read_records(path))
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert record_count == 500
    assert peak_bytes < path.stat().st_size / 5


def test_reading_imports_only_the_library_of_the_format(tmp_path):
    for name in ("a.csv", "a.parquet"):
        (tmp_path / name).write_bytes(BUILDER_BY_NAME[name](ROWS))
    script = (
        "import sys; from lagcn.preprocess.readers import read_records\n"
        "libraries = {'torch', 'transformers', 'onnxruntime', 'datasets', 'openpyxl', 'pyarrow'}\n"
        "for name in ('a.csv', 'a.parquet'):\n"
        "    print(len(list(read_records(f'{sys.argv[1]}/{name}'))), *sorted(libraries & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True) == "4\n4 pyarrow\n"


def test_read_files_names_each_file_and_continues_the_row_numbers(tmp_path):
    paths = [tmp_path / "may.csv", tmp_path / "june.xlsx"]
    paths[0].write_text("Liked,Disliked\nPool,Noise\n")
    paths[1].write_bytes(build_xlsx(Sheet=[["Liked", "Disliked"], ["", "Bed"]]))
    assert [(r.fields["source_file"], r.fields["row"], r.text) for r in read_files(paths)] == [
        (str(paths[0]), 1, "Pool"),
        (str(paths[0]), 1, "Noise"),
        (str(paths[1]), 2, "Bed"),
    ]


def test_parquet_directory_is_one_table_and_needs_no_datasets(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "datasets", None)
    for name, text in [("city=S%C3%A3o/part-0", COMPLAINT), ("city=York/part-0", PRAISE), ("_temporary/x", "half")]:
        (path := tmp_path / f"{name}.snappy.parquet").parent.mkdir()
        path.write_bytes(build_parquet([{"review": text}]))
    (tmp_path / "_SUCCESS").touch()
    expected = [Record(COMPLAINT, fields={"city": "São"}), Record(PRAISE, fields={"city": "York"})]
    assert list(read_records(tmp_path)) == expected


@pytest.fixture
def datasets(tmp_path_factory, monkeypatch):
    module = pytest.importorskip("datasets")
    monkeypatch.setattr(module.config, "HF_DATASETS_CACHE", tmp_path_factory.mktemp("datasets"))
    monkeypatch.setattr(module.config, "HF_HUB_OFFLINE", True)
    return module


def test_saved_dataset_gives_its_class_names_and_requires_a_split(tmp_path, datasets):
    string = datasets.Value("string")
    features = datasets.Features(text=string, span=string, label=datasets.ClassLabel(names=["negative", "positive"]))
    table = datasets.Dataset.from_dict({"text": ["bad tea"], "span": ["tea"], "label": [0]}, features=features)
    datasets.DatasetDict(train=table, test=table).save_to_disk(tmp_path)
    records = list(read_dataset(str(tmp_path), ReadOptions(split="test")))
    assert records == [Record("bad tea", (Aspect("tea", label="negative"),))]
    with pytest.raises(InputError, match="choose one of train, test"):
        list(read_dataset(str(tmp_path)))


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_directory_with_splits_keeps_them_apart_and_keeps_strings(tmp_path, datasets, suffix):
    (tmp_path / f"train.{suffix}").write_bytes(BUILDER_BY_NAME[f"a.{suffix}"](ROWS))
    (tmp_path / f"test.{suffix}").write_bytes(BUILDER_BY_NAME[f"a.{suffix}"](ROWS[:2]))
    assert list(read_records(tmp_path, ReadOptions(split="train"))) == RECORDS
    with pytest.raises(InputError, match="there are several splits"):
        list(read_records(tmp_path))


def test_preview_file_gives_sheets_columns_rows_and_text_columns(tmp_path):
    rows = [["id", "Liked", "Disliked"], [1, "Pool", "Noise"], [2, "Bar", "Bed"]]
    (path := tmp_path / "a.xlsx").write_bytes(build_xlsx(["Old"], Totals=[["month"], [5]], Old=rows, May=rows))
    preview = preview_file(path, row_count=1)
    assert (preview.sheets, preview.sheet, preview.error) == (("Totals", "May"), "May", None)
    assert (preview.columns, preview.text_columns) == (("id", "Liked", "Disliked"), ("Liked", "Disliked"))
    assert preview.rows == ({"id": 1, "Liked": "Pool", "Disliked": "Noise"},)
    preview = preview_file(path, ReadOptions(sheet="Totals"))
    assert (preview.sheets, preview.columns, preview.text_columns) == (("Totals", "May"), ("month",), ())
    assert "cannot infer `text_column`" in preview.error


def test_preview_file_gives_the_texts_of_a_file_without_columns(tmp_path):
    (path := tmp_path / "a.txt").write_text("one\ntwo\nthree\n")
    preview = preview_file(path, row_count=2)
    assert (preview.columns, preview.rows) == ((), ({"text": "one"}, {"text": "two"}))
