import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from launching import two_ranks

from lagcn.cli.main import main
from lagcn.runtime.checkpoint import Checkpoint
from lagcn.utils.paths import EXAMPLES_DIRECTORY, RECIPE_DATA_DIRECTORY

LAGCN = str(Path(sys.executable).with_name("lagcn"))
REVIEWS = EXAMPLES_DIRECTORY / "reviews.csv"
SPANISH = (
    "La habitación era muy pequeña y el baño estaba sucio, pero el personal de recepción "
    "fue muy amable con nosotros y el desayuno estaba bueno."
)


@pytest.fixture
def run_lagcn(capsys):
    def run(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return run


def parse_json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def write_json_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture
def reviews_path(tmp_path):
    texts = [
        record["text"]
        for record in parse_json_lines((RECIPE_DATA_DIRECTORY / "labelled_en.jsonl").read_text(encoding="utf-8"))
    ]
    return write_json_lines(tmp_path / "many.jsonl", ({"id": i, "text": text} for i, text in enumerate(texts[:120])))


def test_given_aspects_come_back_in_order_and_a_missing_one_has_an_error(run_lagcn):
    status, output, _ = run_lagcn(
        "predict",
        "--text",
        "Great pasta, rude waiter.",
        *("--aspect", "Waiter", "--aspect", "parking", "--aspect", "pasta"),
    )
    [record] = parse_json_lines(output)
    assert status == 0
    assert [(a["aspect"], a["label"], "error" in a) for a in record["aspects"]] == [
        ("waiter", "negative", False),
        ("parking", None, True),
        ("pasta", "positive", False),
    ]


def test_each_record_goes_to_its_languages_model_and_a_foreign_sentence_is_refused(run_lagcn, tmp_path):
    texts = ["O quarto era sujo.", "The room was dirty.", SPANISH, "Zimmer schmutzig", ""]
    _, output, _ = run_lagcn(
        "predict", write_json_lines(tmp_path / "in.jsonl", ({"text": text, "language": "mine"} for text in texts))
    )
    portuguese, english, spanish, short, empty = records = parse_json_lines(output)
    assert [(r["language"], r["aspects"][0]["aspect"], r["aspects"][0]["label"]) for r in (portuguese, english)] == [
        ("pt", "quarto", "negative"),
        ("en", "room", "negative"),
    ]
    assert (spanish["language"], spanish["aspects"], empty["aspects"]) == ("es", [], [])
    assert "error" in spanish and "error" not in short
    assert {record["input_language"] for record in records} == {"mine"}


def test_term_list_gives_only_its_terms(run_lagcn, tmp_path):
    (tmp_path / "terms.txt").write_text('piscina\nquarto\ncama\n"otimos"\n', encoding="utf-8")
    _, output, _ = run_lagcn(
        "predict", "--text", "Os quartos são ótimos, mas a camareira é rude.", "--terms", tmp_path / "terms.txt"
    )
    assert [(a["aspect"], a["label"]) for a in parse_json_lines(output)[0]["aspects"]] == [("quartos", "positive")]


def test_corrected_csv_predictions_can_be_evaluated(run_lagcn, tmp_path):
    assert run_lagcn("predict", REVIEWS, "--no-implicit", "-o", tmp_path / "out.csv")[0] == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    labelled_rows = [row for row in rows if row["label"]]
    labelled_rows[0]["label"] = "neutral" if labelled_rows[0]["label"] != "neutral" else "positive"
    with (tmp_path / "fixed.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    _, output, _ = run_lagcn("evaluate", tmp_path / "fixed.csv", "--json", "--errors", tmp_path / "wrong.jsonl")
    metrics = json.loads(output)
    assert (metrics["aspects"], metrics["span_f1"]) == (len(labelled_rows), 1)
    assert metrics["accuracy"] == pytest.approx(1 - 1 / len(labelled_rows))
    [mistake] = parse_json_lines((tmp_path / "wrong.jsonl").read_text(encoding="utf-8"))
    assert (mistake["aspects"][0]["aspect"], mistake["gold_label"]) == (
        labelled_rows[0]["aspect"],
        labelled_rows[0]["label"],
    )


def test_convert_writes_json_lines_with_counts(run_lagcn, tmp_path):
    (tmp_path / "in.seg").write_text("The $T$ was cold .\nsoup\n-1\n")
    _, output, stderr = run_lagcn("convert", tmp_path / "in.seg")
    assert parse_json_lines(output) == [
        {"text": "The soup was cold .", "aspects": [{"aspect": "soup", "start": 4, "end": 8, "label": "negative"}]}
    ]
    assert "1 records, 1 aspects, 1 negative" in stderr


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
def test_invalid_row_stops_the_job_keeps_the_earlier_output_and_can_be_resumed(
    run_lagcn, reviews_path, tmp_path, suffix
):
    output, expected_output, valid_content = (
        tmp_path / f"out{suffix}",
        tmp_path / f"whole{suffix}",
        reviews_path.read_text(),
    )
    run_lagcn("predict", reviews_path, "-o", expected_output)
    output.write_text("earlier")
    reviews_path.write_text(valid_content.replace('{"id": 70,', '{"id" 70,'))
    status, _, stderr = run_lagcn("predict", reviews_path, "-o", output)
    assert (status, output.read_text()) == (1, "earlier")
    assert "many.jsonl, line 71" in stderr and "--resume" in stderr
    assert json.loads(Path(f"{output}.progress").read_text())["records"] == 70

    reviews_path.write_text(valid_content.replace('{"id": 3,', '{"id": -3,'))
    assert "have changed" in run_lagcn("predict", reviews_path, "-o", output, "--resume")[2]
    reviews_path.write_text(valid_content)
    assert "another model" in run_lagcn("predict", reviews_path, "-o", output, "--resume", "--model", "pt")[2]
    with Path(f"{output}.partial").open("a") as half_written:
        half_written.write('{"id": 70, "te')
    assert run_lagcn("predict", reviews_path, "-o", output, "--resume")[0] == 0
    assert output.read_bytes() == expected_output.read_bytes()
    assert {path.name for path in tmp_path.iterdir()} == {reviews_path.name, output.name, expected_output.name}


def test_skipping_lists_every_omitted_row_and_evaluation_counts_them(run_lagcn, tmp_path):
    rows = [
        {"text": "Bad soup", "aspects": [{"aspect": "soup", "label": label}]} for label in ("negative", "awful", "meh")
    ]
    gold_path = write_json_lines(tmp_path / "gold.jsonl", rows)
    assert run_lagcn("evaluate", gold_path)[0] == 1
    status, output, stderr = run_lagcn("evaluate", gold_path, "--json", "--on-error", "skip")
    assert (status, json.loads(output)["skipped_rows"]) == (0, 2)
    assert "line 2" in stderr and "line 3" in stderr


@pytest.mark.parametrize("command", ["predict", "convert"])
def test_the_output_never_overwrites_the_input(run_lagcn, reviews_path, tmp_path, command):
    before = reviews_path.read_bytes()
    (tmp_path / "link.jsonl").symlink_to(reviews_path)
    status, _, stderr = run_lagcn(command, reviews_path, "-o", tmp_path / "link.jsonl")
    assert (status, reviews_path.read_bytes()) == (1, before) and "also an input" in stderr


@pytest.mark.parametrize("corrupt_name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_corrupt_model_is_named(run_lagcn, tmp_path, corrupt_name):
    for file in Checkpoint.find("en").directory.iterdir():
        (tmp_path / file.name).write_bytes(file.read_bytes()[: 500 if file.name == corrupt_name else None])
    status, _, stderr = run_lagcn("predict", "--text", "Bad soup", "--model", tmp_path, "--runtime", "torch")
    assert status == 1 and f"{tmp_path} is corrupt" in stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "missing.csv"),
        (["--text", "x", "--model", "nowhere"], "no model 'nowhere'"),
        (["--text", "x", "-o", "no/such/out.jsonl"], "does not exist"),
        (["--text", "x" * 1_000_001], "the limit is 1,000,000"),
        (["--text", "x", "--device", "cuda:99"], "device"),
    ],
)
def test_invalid_arguments_give_a_message(run_lagcn, arguments, message):
    status, output, stderr = run_lagcn("predict", *arguments)
    assert (status, output) == (1, "") and message in stderr


def test_full_disk_and_a_closed_pipe_end_cleanly(en, reviews_path):
    with Path("/dev/full").open("w") as full:
        result = subprocess.run([LAGCN, "predict", reviews_path], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr.splitlines()[1:]) == (1, ["lagcn: error: No space left on device"])
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([LAGCN, "predict", reviews_path], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, f"{reviews_path}: reading the text in 'text'\n")


@pytest.mark.slow
def test_ctrl_c_keeps_the_finished_rows(en, run_lagcn, tmp_path):
    source = write_json_lines(
        tmp_path / "in.jsonl", ({"id": i, "text": "Bad soup." + " " * 20_000} for i in range(1500))
    )
    command = ["predict", source, "-o", tmp_path / "out.jsonl", "--model", "en"]
    process = subprocess.Popen(
        [LAGCN, *command],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (tmp_path / "out.jsonl.progress").exists() and process.poll() is None:
        time.sleep(0.005)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1] and process.returncode == 130
    assert not (tmp_path / "out.jsonl").exists()
    assert run_lagcn(*command, "--resume")[0] == 0
    assert [record["id"] for record in parse_json_lines((tmp_path / "out.jsonl").read_text())] == list(range(1500))


@pytest.mark.slow
def test_two_ranks_give_the_one_process_output(run_lagcn, reviews_path, tmp_path):
    run_lagcn("predict", reviews_path, "-o", tmp_path / "one.jsonl")
    two_ranks("-m", "lagcn", "predict", reviews_path, "-o", tmp_path / "two.jsonl")
    assert (tmp_path / "two.jsonl").read_bytes() == (tmp_path / "one.jsonl").read_bytes()


@pytest.mark.slow
def test_extreme_records_run_within_a_memory_cap_and_without_pytorch(en, tmp_path):
    terms = [f"dish{number}" for number in range(3000)]
    records = [
        {"text": "a" * 200_000, "aspects": ["b"]},
        {"text": "soup and " * 6000, "aspects": ["soup"] * 3000},
        {"text": " was cold. ".join(terms), "aspects": terms},
        {"text": "z" * 30_000},
    ]
    script = (
        "import re, sys; from lagcn.cli.main import main; assert main(sys.argv[1:]) == 0;"
        "assert 'torch' not in sys.modules;"
        "assert int(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1]) < 1_000_000"
    )
    source = write_json_lines(tmp_path / "in.jsonl", records)
    output = subprocess.check_output(
        [sys.executable, "-c", script, "predict", source, "--model", "en", "--device", "cpu"]
    )
    labelled_counts = [
        sum(a["label"] is not None for a in record["aspects"]) for record in parse_json_lines(output.decode())
    ]
    assert labelled_counts[:3] == [0, 3000, 3000] and len(labelled_counts) == 4


def test_polar_columns_give_bare_nouns_their_polarity_and_the_reply_is_not_analysed(run_lagcn, tmp_path):
    (path := tmp_path / "in.csv").write_text("Liked,Disliked,Hotel reply\nThe pool,The pillows,We are very sorry.\n")
    status, stdout, stderr = run_lagcn("predict", path, "--model", "en", "--no-implicit")
    aspects = [(r["text_column"], a["aspect"], a["label"]) for r in parse_json_lines(stdout) for a in r["aspects"]]
    assert (status, aspects) == (0, [("Liked", "pool", "positive"), ("Disliked", "pillows", "negative")])
    assert f"{path}: reading the text in 'Liked', 'Disliked'" in stderr


def test_errors_name_flags_and_text_column_repeats(run_lagcn, tmp_path):
    content = "Description,Rating comment\nO pão veio frio.,Não volto mais.\nTotal: 1\n"
    (path := tmp_path / "in.csv").write_text(content, "cp850")
    status, _, stderr = run_lagcn("convert", path, "--encoding", "cp850")
    assert status == 1 and "cannot infer --text-column" in stderr
    arguments = [
        "convert",
        path,
        "--encoding",
        "cp850",
        "--text-column",
        "Description",
        "--text-column",
        "rating comment",
    ]
    assert "; --on-error skip omits invalid rows" in run_lagcn(*arguments)[2]
    status, stdout, _ = run_lagcn(*arguments, "--on-error", "skip")
    assert (status, [r["text"] for r in parse_json_lines(stdout)]) == (0, ["O pão veio frio.", "Não volto mais."])


def test_on_error_skip_writes_an_overlong_given_tree_with_its_error(run_lagcn, tmp_path):
    word_count = 3000
    tree = {
        "words": [[4 * index, 4 * index + 3] for index in range(word_count)],
        "tags": ["NOUN"] * word_count,
        "heads": [0] + [1] * (word_count - 1),
    }
    records = [{"text": "tea " * word_count, "aspects": ["tea"], **tree}, {"text": "Bad soup."}]
    path = write_json_lines(tmp_path / "in.jsonl", records)
    assert run_lagcn("predict", path, "--model", "en")[0] == 1
    status, stdout, _ = run_lagcn("predict", path, "--model", "en", "--on-error", "skip")
    assert (status, ["error" in record for record in parse_json_lines(stdout)]) == (0, [True, False])


@pytest.mark.parametrize(("flags", "expected"), [([], "row;id;text"), (["--output-format", "csv"], "row,id,text")])
def test_csv_output_has_the_semicolons_of_its_input(run_lagcn, tmp_path, flags, expected):
    (tmp_path / "in.csv").write_text("id;text\n1;Bom\n")
    assert run_lagcn("convert", tmp_path / "in.csv", "-o", tmp_path / "out.csv", *flags)[0] == 0
    assert (tmp_path / "out.csv").read_text("utf-8-sig").startswith(expected)


def test_parquet_output_is_refused_inside_its_input_directory(run_lagcn, tmp_path):
    status, _, stderr = run_lagcn("convert", tmp_path, "-o", tmp_path / "out.parquet")
    assert status == 1 and "would become part of the input" in stderr


@pytest.mark.slow
def test_implicit_entries_and_topics_reach_a_workbook_and_read_back(run_lagcn, tmp_path):
    from tiny import save_implicit_checkpoint

    (tmp_path / "topics.txt").write_text("price\n")
    arguments = ["predict", "--text", "too dear", "--model", save_implicit_checkpoint(tmp_path), "--runtime", "torch"]
    assert run_lagcn(*arguments, "--topics", tmp_path / "topics.txt", "-o", tmp_path / "out.xlsx")[0] == 0
    [record] = parse_json_lines(run_lagcn("convert", tmp_path / "out.xlsx")[1])
    entries = [(aspect["aspect"], aspect["implicit"], aspect["topic"]) for aspect in record["aspects"]]
    assert (entries, record["implicit_complete"]) == ([("too dear", True, "price")], True)
    assert parse_json_lines(run_lagcn(*arguments, "--no-implicit")[1])[0]["aspects"] == []
