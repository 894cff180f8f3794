import pytest
from topic_model import ConstructedPredictor, build_reviews

from lagcn.cli.main import main
from lagcn.preprocess.readers import read_topics


@pytest.fixture
def reviews_path(tmp_path, monkeypatch):
    monkeypatch.setattr("lagcn.cli.topics.create_router", lambda args: ConstructedPredictor())
    path = tmp_path / "reviews.csv"
    reviews = build_reviews({"ads": 6, "crashes": 12, "zebra": 2})
    path.write_text("review\n" + "".join(f"{record.text}\n" for record in reviews))
    return path


def test_topics_writes_a_topics_file_and_logs_the_shares(reviews_path, tmp_path, capsys):
    output = tmp_path / "topics.txt"
    assert main(["topics", str(reviews_path), "-o", str(output)]) == 0
    assert [topic.name for topic in read_topics(output)] == ["crashes", "ads"]
    assert capsys.readouterr().err.splitlines()[-3:] == [
        "2 topics cover 90% of the 20 opinions in 20 reviews:",
        " 60.0%  crashes",
        " 30.0%  ads",
    ]
    assert main(["topics", str(reviews_path)]) == 0
    assert capsys.readouterr().out == output.read_text()


def test_topics_keeps_the_output_if_it_finds_no_topic(reviews_path, tmp_path, capsys):
    output = tmp_path / "topics.txt"
    output.write_text("price\n")
    reviews_path.write_text("review\nsome parking\n")
    assert main(["topics", str(reviews_path), "-o", str(output)]) == 1
    assert "found no topic" in capsys.readouterr().err
    assert output.read_text() == "price\n"


def test_topics_does_not_overwrite_its_input(reviews_path, capsys):
    content = reviews_path.read_bytes()
    assert main(["topics", str(reviews_path), "-o", str(reviews_path)]) == 1
    assert "also an input" in capsys.readouterr().err
    assert reviews_path.read_bytes() == content


def test_copy_writes_the_builtin_list(tmp_path):
    assert main(["topics", "--copy", "Hotel-pt", "-o", str(tmp_path / "topics.txt")]) == 0
    assert read_topics(tmp_path / "topics.txt") == read_topics("hotel-pt")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--copy", "hotels"], "--copy is 'hotels', which is not"), (["a.csv", "--copy", "hotel"], "--copy or reviews")],
)
def test_copy_rejects_invalid_arguments(arguments, message, capsys):
    assert main(["topics", *arguments]) == 1
    assert message in capsys.readouterr().err
