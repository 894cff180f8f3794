import random
import sqlite3
import tracemalloc
from collections import Counter
from dataclasses import replace

import pytest
from review_records import compute_figures, generate_reviews, list_ranking, make_entry, make_review

from lagcn.analytics import indexing
from lagcn.analytics.grouping import AspectGroups, is_general_verdict
from lagcn.analytics.options import ReportOptions
from lagcn.analytics.phrases import list_opinion_phrases
from lagcn.analytics.review_store import open_review_store
from lagcn.analytics.summary import compute_summary
from lagcn.errors_lagcn import InputError
from lagcn.records_lagcn import Aspect, Opinion, Record


@pytest.fixture(scope="module")
def reviews():
    return list(generate_reviews(1200))


@pytest.fixture(scope="module")
def figures(reviews):
    return compute_figures(reviews, group_by=["branch"])


def make_complaints(terms, **fields):
    return [make_review(make_entry(term, "negative", "bad"), **fields) for term in terms]


def test_summary_counts_equal_a_direct_count(reviews, figures):
    for label in ("positive", "neutral", "negative"):
        topic_sets = [{a.topic or "(no topic)" for a in review.aspects if a.label == label} for review in reviews]
        assert list_ranking(figures, label) == Counter(t for topics in topic_sets for t in topics).most_common()
        assert figures["labels"][label]["count"] == sum(map(bool, topic_sets))
    noise = next(trend for trend in figures["trends"] if trend["topic"] == "noise")
    assert figures["period_starts"] == [f"2025-{month:02}-01" for month in range(1, 13)]
    for start, rate in zip(figures["period_starts"], noise["rates"], strict=True):
        month = [review for review in reviews if review.fields["date"][:7] == start[:7]]
        count = sum(any((a.topic, a.label) == ("noise", "negative") for a in review.aspects) for review in month)
        assert (rate["count"], rate["total"]) == (count, len(month))


def test_summary_finds_the_planted_effects_and_no_others(figures):
    changes = {
        t["topic"]: (t["change"]["direction"], t["change"]["since"]) for t in figures["trends"][1:] if t["change"]
    }
    assert changes == {"noise": ("rise", "2025-10-01")}
    rankings = [ranking for ranking in figures["segments"] if ranking["topic"]]
    outliers = [
        (r["topic"], i, s["segment"]) for r in rankings for i, s in enumerate(r["segments"]) if s["is_significant"]
    ]
    assert outliers == [("staff", 0, "West")]
    significant = [row for row in figures["rating_associations"] if row["is_significant"]]
    assert {(row["topic"], row["label"]): row["difference"] for row in significant} == {
        ("staff", "negative"): pytest.approx(-2, abs=0.1),
        ("rooms", "negative"): pytest.approx(-1, abs=0.1),
    }


def test_summary_excludes_general_verdicts_from_trends_and_regression(figures):
    assert [row["kind"] for row in figures["rankings"]["negative"] if row["topic"] == "overall"] == ["general"]
    assert "overall" not in {row["topic"] for row in figures["trends"] + figures["rating_associations"]}
    assert all(map(is_general_verdict, ["Overall experience", "Recomendação", "experiência geral", "general"]))
    assert not any(map(is_general_verdict, ["general manager", "overall quality", "user experience", "return"]))


@pytest.mark.slow
def test_summary_of_shuffled_columns_has_a_false_alarm_on_under_5_percent_of_pages():
    generator = random.Random(0)
    reviews = [
        make_review(
            *(make_entry(f"item{index}", "negative") for index in range(30) if generator.random() < 0.5 / (index + 1))
        )
        for _ in range(500)
    ]
    alarm_count, page_count = 0, 120
    with open_review_store(
        [replace(r, fields={"shop": i % 12}) for i, r in enumerate(reviews)], ReportOptions(group_by=["shop"])
    ) as store:
        ratings = generator.choices([1, 2, 3, 4, 5], [12, 5, 8, 20, 55], k=500)  # skewed, as real ratings are
        days, shops = [20_000 + index for index in range(500)], [index % 12 for index in range(500)]
        for _ in range(page_count):
            for column in (ratings, days, shops):
                generator.shuffle(column)
            rows = zip(ratings, days, range(500), strict=True)
            store.database.executemany("UPDATE reviews SET rating = ?, day = ? WHERE id = ?", rows)
            store.database.executemany("UPDATE segments SET segment = ?2 WHERE review = ?1", enumerate(shops))
            summary = compute_summary(store)
            tested = [*summary.rating_associations, *(row for ranking in summary.segments for row in ranking.segments)]
            assert len(summary.trends) == 31 and len(summary.rating_associations) > 15
            alarm_count += any(trend.change for trend in summary.trends) or any(row.is_significant for row in tested)
    assert alarm_count < 0.05 * page_count


def test_summary_counts_a_row_with_several_text_columns_once():
    def make_cell(row, column, *entries):
        return make_review(*entries, row=row, text_column=column)

    complaint = make_entry("bed", "negative")
    records = [make_cell(1, "title", complaint), make_cell(1, "body", complaint), make_cell(2, "title")]
    records += [make_cell(2, "body", complaint), Record("", (), fields={"row": 3, "text_column": "title"})]
    records += [make_cell(3, "title", complaint)]  # the third row of a second file
    figures = compute_figures(records)
    assert (figures["review_count"], figures["analysed_count"], figures["no_text_count"]) == (4, 3, 1)
    assert list_ranking(figures) == [("bed", 3)]
    assert figures["rankings"]["negative"][0]["mention_count"] == 4


def test_summary_takes_shares_of_the_analysed_reviews():
    records = [*make_complaints(["bed"]), make_review(make_entry("bed", "neutral")), make_review()]
    records += [Record("Hi", (Aspect("wine", error="not found in the text"),)), Record(" ", ())]
    figures = compute_figures([*records, Record("Hallo", (), error="another language"), Record("Not predicted")])
    counts = [figures[f"{name}_count"] for name in ("review", "analysed", "no_opinion", "no_text", "failed")]
    assert counts == [7, 4, 3, 1, 2]
    assert figures["labels"]["negative"]["share"] == 0.25


def test_summary_merges_case_accents_hyphens_and_plurals():
    english = ["Prices", "prices", "price", "wifi", "Wi-Fi", "wi fi", "wifi", "dish", "dishes", "bass", "bases"]
    portuguese = ["cafés da manhã", "café da manhã", "cafe da manha", "café da manhã", "hotéis", "hotel"]
    assert list_ranking(compute_figures(make_complaints(english) + make_complaints(portuguese, language="pt"))) == [
        ("café da manhã", 4), ("wifi", 4), ("prices", 3), ("dish", 2), ("hotel", 2), ("bases", 1), ("bass", 1),
    ]  # fmt: skip


def test_summary_without_topics_ranks_aspects_and_groups_and_lists_implicit_phrases_apart():
    phrases = ["very broken", "broken", "too expensive"]
    records = [make_review(make_entry(None, "negative", phrase)) for phrase in phrases]
    records += make_complaints(["Waiters", "hostess", "staff", "server room"])
    groups = AspectGroups(["# ours", "Staff: waiter, server, hostess", "price: too expensive"])
    figures = compute_figures(records, groups=groups)
    assert figures["ranked_by"] == "aspect"
    assert list_ranking(figures) == [("Staff", 3), ("(no aspect named)", 2), ("price", 1), ("server room", 1)]
    implicit = figures["rankings"]["negative"][1]
    assert (implicit["kind"], implicit["phrases"]) == (
        "implicit",
        [{"aspect": None, "opinion": "broken", "review_count": 2}],
    )


def test_summary_with_topics_lets_a_group_override_the_topic():
    entries = [make_entry("valet", "negative", topic="staff"), make_entry("garage", "negative", topic="parking")]
    records = [*map(make_review, entries), *make_complaints(["bed"])]
    figures = compute_figures(records, groups=AspectGroups(["parking: valet"]))
    assert list_ranking(figures) == [("parking", 2), ("(no topic)", 1)]


@pytest.mark.parametrize(("lines", "cause"), [(["staff, waiter"], "expected a line"), (["a: x", "b: X"], "two groups")])
def test_aspect_groups_refuses_an_invalid_file(lines, cause):
    with pytest.raises(InputError, match=f"groups.txt: .*{cause}"):
        AspectGroups(lines, "groups.txt")


def test_summary_ranks_every_segment_by_rate_and_merges_spellings():
    records = []
    for index in range(30):
        spellings = [f"São {index}"] * 20 + [f" SAO  {index}."] * 20
        records += [
            make_review(make_entry("bed", "negative" if n <= index else "positive"), shop=s)
            for n, s in enumerate(spellings)
        ]
    [ranking, _] = compute_figures([*records, *make_complaints(["bed"], shop=None)], group_by=["Shop"])["segments"]
    expected = [(f"São {index}", index + 1, 40) for index in reversed(range(30))] + [("(blank)", 1, 1)]
    assert [(row["segment"], row["rate"]["count"], row["rate"]["total"]) for row in ranking["segments"]] == expected


def test_summary_counts_what_exceeds_its_limits_together(monkeypatch):
    monkeypatch.setattr(indexing, "MAX_TOPICS", 2)
    monkeypatch.setattr(indexing, "MAX_SEGMENTS", 1)
    records = [
        make_review(make_entry(term, f"x{i:02}" if i > 1 else "bug"), shop=term)
        for i, term in enumerate("aaaaaaaaaabbbcde")
    ]
    figures = compute_figures(records, group_by=["shop"])
    assert (figures["focus_label"], len(figures["labels"])) == ("bug", 13)
    assert list_ranking(figures, "(other labels)") == [("(rarer aspects)", 3)]
    segments = figures["segments"][0]["segments"]
    assert [(row["segment"], row["rate"]["total"]) for row in segments] == [("a", 10), ("(other values)", 6)]


@pytest.mark.slow
def test_summary_memory_does_not_grow_with_distinct_aspects_or_values(monkeypatch):
    for name in ("MAX_ASPECTS", "MAX_PHRASES", "MAX_SEGMENTS", "MAX_TOPICS"):
        monkeypatch.setattr(indexing, name, 10)
    monkeypatch.setattr("lagcn.analytics.summary.MAX_ASPECTS", 10)

    padding = "x" * 180

    def measure_peak(count):
        entries = (make_entry(f"{padding} {i % 100} {i // 100}", opinion=f"{padding} {i}") for i in range(count))
        records = (make_review(entry, shop=f"{padding} {index}") for index, entry in enumerate(entries))
        tracemalloc.start()
        try:
            with open_review_store(records, ReportOptions(group_by=["shop"])) as store:
                assert compute_summary(store).review_count == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    measure_peak(1200)  # imports and fills the bounded caches
    assert measure_peak(3500) - measure_peak(1500) < 250_000  # one string per record would add 470,000


@pytest.mark.parametrize(
    ("text", "opinions", "expected"),
    [
        (
            "not that good, but very cheap and hot",
            ["not", "good", "very", "cheap", "hot"],
            ["not that good", "very cheap", "hot"],
        ),
        ("Não é muito bom", ["Não", "muito", "bom"], ["Não é muito bom"]),
        ("really, nothing special I didn’t", ["really", "nothing special", "didn’t"], ["nothing special"]),
    ],
)
def test_list_opinion_phrases_keeps_negations_and_omits_bare_function_words(text, opinions, expected):
    spans = tuple(Opinion(words, text.index(words), text.index(words) + len(words)) for words in opinions)
    assert list_opinion_phrases(text, Aspect("soup", opinions=spans)) == expected


def test_report_database_work_is_linear_in_the_number_of_reviews(monkeypatch):
    connect, step_counts = sqlite3.connect, []

    def connect_and_count(path):
        database = connect(path)
        database.set_progress_handler(lambda: step_counts.append(step_counts.pop() + 1), 1000)
        return database

    monkeypatch.setattr(sqlite3, "connect", connect_and_count)
    for count in (300, 1200):
        step_counts.append(0)
        compute_figures(generate_reviews(count), group_by=["branch"])
    assert 3 < step_counts[1] / step_counts[0] < 4.6


def test_summary_counts_inflections_of_a_phrase_together():
    entries = [make_entry("quarto", opinion=opinion) for opinion in ("limpos", "muito limpo", "limpos", "amplo")]
    [row] = compute_figures(map(make_review, entries))["rankings"]["positive"]
    assert [(phrase["opinion"], phrase["review_count"]) for phrase in row["phrases"]] == [("limpos", 3), ("amplo", 1)]
