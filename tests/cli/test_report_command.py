import csv
import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from review_records import list_ranking, make_entry, make_review

from lagcn.analytics.prediction import add_topics, propose_report_topics
from lagcn.cli.main import main
from lagcn.records_lagcn import Aspect, Record
from lagcn.topics_lagcn import Topic
from lagcn.views.pages import TEMPLATE_DIRECTORY
from lagcn.writers.output import save_records


@pytest.fixture
def run_report(tmp_path, monkeypatch):
    """Run the command in `tmp_path`, and return the figures and the CSV's rows."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, records=None):
        if records is not None:
            save_records(records, arguments[0])
        assert main(["report", *arguments, "-o", "out.html", "--json", "out.json", "--csv", "out.csv"]) == 0
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
            return json.loads((tmp_path / "out.json").read_text(encoding="utf-8")), list(csv.DictReader(stream))

    return run


@pytest.fixture(scope="module")
def topic_model(tmp_path_factory):
    """A random model that assigns its nearest topic to every entry."""
    from tiny import tiny_encoder, tiny_model

    directory = tmp_path_factory.mktemp("topic_model")
    for part in tiny_model(tiny_encoder(directory / "encoder"), topic_threshold=-1.0):
        part.save_pretrained(directory / "model")
    return str(directory / "model")


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "parquet"])
def test_report_csv_counts_mentions_and_reviews_from_any_predictions_file(run_report, suffix):
    twice = Record("Soup, soup!", (Aspect("Soup", 0, 4, "negative"), Aspect("soup", 6, 10, "Negative")))
    entries = [make_entry("wine"), make_entry("soup", "negative", "cold"), make_entry("soups", "neutral", "Cold")]
    _, [soup, wine] = run_report(f"in.{suffix}", records=[*map(make_review, entries), twice])
    assert list(soup.items()) == [
        ("aspect", "soup"), ("mentions", "4"), ("reviews", "3"), ("positive", "0"), ("neutral", "1"), ("negative", "3"),
        ("variants", "soup; soups"), ("opinions", "cold (2)"),
        ("positive_reviews", "0"), ("neutral_reviews", "1"), ("negative_reviews", "2"),
    ]  # fmt: skip
    assert (wine["aspect"], wine["positive"]) == ("wine", "1")


def test_report_csv_has_a_row_for_each_topic_and_segment_and_no_formula(run_report):
    records = [
        make_review(make_entry("=1+1", opinion="@good", topic="+x"), shop=shop, tier=1) for shop in ("-a", "-A", "")
    ]
    records += [make_review(make_entry(None, "negative", "broken", None), shop="b", tier=2)]
    _, rows = run_report("in.jsonl", "--group-by", "shop", "--group-by", "tier", records=records)
    assert [
        [row[name] for name in ("aspect", "shop", "tier", "reviews", "opinions", "topic", "implicit")] for row in rows
    ] == [
        ["'=1+1", "'-a", "1", "2", "'@good (2)", "'+x", "false"],
        ["'=1+1", "(blank)", "1", "1", "'@good (1)", "'+x", "false"],
        ["broken", "b", "2", "1", "", "", "true"],
    ]
    assert len(run_report("in.jsonl", "--no-implicit")[1]) == 1


def test_report_analyses_raw_reviews_and_names_the_columns_it_used(run_report, tmp_path, capsys):
    lines = [
        "Data;Nota;texto",
        "13/01/2025;1;O quarto estava sujo e fedido.",
        "02/02/2025;5;O quarto era ótimo.",
        "03/02/2025;4;",
    ]
    (tmp_path / "raw.csv").write_text("\n".join(lines), encoding="utf-8")
    figures, _ = run_report("raw.csv", "--group-by", "language")
    assert (figures["date_column"], figures["rating_column"], figures["no_text_count"]) == ("Data", "Nota", 1)
    assert list_ranking(figures) == list_ranking(figures, "positive") == [("quarto", 1)]
    assert "'Data'" in (log := capsys.readouterr().err) and "'Nota'" in log
    assert '<html lang="pt-BR">' in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_report_refuses_ambiguous_dates_before_loading_a_model(tmp_path, capsys):
    (tmp_path / "raw.csv").write_text("date,review\n03/04/2025,Good wine.\n")
    assert main(["report", str(tmp_path / "raw.csv"), "--model", "./absent", "-o", str(tmp_path / "out.html")]) == 1
    assert re.search(r"line 2: the date '03/04/2025' .* ambiguous.*--date-order", capsys.readouterr().err)
    assert not (tmp_path / "out.html").exists()


def test_report_lists_skipped_rows(run_report, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps(make_review(make_entry("wine")).to_dict()) + "\n{broken\n")
    figures, _ = run_report("in.jsonl", "--on-error", "skip")
    assert (figures["review_count"], figures["skipped_row_count"]) == (1, 1)


@pytest.mark.parametrize("name", ["in.jsonl", "out.html"])
def test_report_overwrites_neither_the_input_nor_another_output(tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    save_records([make_review(make_entry("wine"))], "in.jsonl")
    assert main(["report", "in.jsonl", "-o", "out.html", "--json", name]) == 1
    assert name in capsys.readouterr().err
    assert json.loads((tmp_path / "in.jsonl").read_text())["text"] == "The wine was good."


@pytest.mark.slow
def test_report_adds_topics_to_predictions_and_keeps_their_labels(run_report, tmp_path, topic_model):
    (tmp_path / "topics.txt").write_text("drinks\n")
    records = [make_review(make_entry("wine", "corked"), make_entry(None, "negative", "awful")), make_review()]
    flags = ["--topics", "topics.txt", "--model", topic_model, "--runtime", "torch"]
    figures, _ = run_report("in.jsonl", *flags, records=records)
    assert list_ranking(figures, "corked") == list_ranking(figures, "negative") == [("drinks", 1)]
    assert figures["no_opinion_count"] == 1


def test_add_topics_changes_nothing_but_the_topics():
    def predict(records, options):
        for record in records:
            yield replace(
                record,
                aspects=tuple(Aspect("x", label="neutral", topic=options.topics[0].name) for _ in record.aspects),
            )

    records = [make_review(make_entry("wine", "negative"), id=1), Record("Not predicted")]
    expected = [make_review(make_entry("wine", "negative", topic="drinks"), id=1), records[1]]
    assert list(add_topics(predict, records, [Topic("drinks")])) == expected


@pytest.mark.slow
def test_report_proposes_topics_only_if_the_model_has_the_head(run_report, tmp_path, topic_model, capsys, monkeypatch):
    from lagcn.runtime.router import Router

    monkeypatch.setattr("lagcn.analytics.prediction.propose_topics", lambda predictor, records: [Topic("drinks")])
    (tmp_path / "raw.txt").write_text("The wine was good, but the service and the food were slow.\n" * 3)
    figures, _ = run_report("raw.txt", "--model", topic_model, "--runtime", "torch")
    assert {row["topic"] for rows in figures["rankings"].values() for row in rows} == {"drinks"}
    assert "Proposed topics: drinks" in capsys.readouterr().err
    assert propose_report_topics(Router("pt"), [Record("O quarto era ótimo.")]) is None


def test_report_on_predictions_imports_no_heavy_library(tmp_path):
    save_records([make_review(make_entry("wine"))], tmp_path / "in.jsonl")
    script = (
        "import sys; from lagcn.cli.main import main; status = main(['report', 'in.jsonl', '-o', 'out.html']);"
        "print(status, sys.modules.keys() & {'torch', 'transformers', 'scipy', 'pandas'})"
    )
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert result.stdout == "0 set()\n"


def test_report_messages_have_the_same_keys_and_placeholders_in_both_languages():
    english, portuguese = (
        {key: set(re.findall(r"\{\w+\}", str(message))) for key, message in json.loads(path.read_bytes()).items()}
        for path in (TEMPLATE_DIRECTORY / "report_en.json", TEMPLATE_DIRECTORY / "report_pt.json")
    )
    assert english == portuguese
