"""The report's page, in headless Chromium."""

import csv
import random
import string
from contextlib import contextmanager
from dataclasses import replace

import pytest
from browser import HOSTILE, chromium, visit
from review_records import compute_figures, generate_reviews, make_entry, make_review

from lagcn.analytics.grouping import AspectGroups
from lagcn.analytics.options import ReportOptions
from lagcn.records_lagcn import Aspect, Record
from lagcn.views import report_data
from lagcn.views.report import build_report

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser():
    with chromium() as instance:
        yield instance


@pytest.fixture(scope="module")
def reviews():
    return list(generate_reviews(900))


@pytest.fixture
def open_page(browser, tmp_path):
    @contextmanager
    def open_report_page(records, width=1200, skipped_rows=(), **options):
        path = tmp_path / "report.html"
        path.write_text(build_report(records, ReportOptions(**options), skipped_rows=skipped_rows).html, "utf-8")
        with visit(browser, path.as_uri(), viewport={"width": width, "height": 900}) as page:
            page.set_default_timeout(15_000)
            page.wait_for_selector(".totals")
            yield page

    return open_report_page


def assert_contains(actual, expected, path="summary"):
    """Compare nested figures. The page's objects have additional keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_contains(actual[key], value, f"{path}.{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), path
        for index, (actual_item, expected_item) in enumerate(zip(actual, expected, strict=True)):
            assert_contains(actual_item, expected_item, f"{path}[{index}]")
    else:
        assert actual == (pytest.approx(expected, abs=1e-9) if isinstance(expected, float) else expected), path


def read_summary(page):
    return page.evaluate("getReportSummary()")


def read_panel_count(page):
    return int(page.locator("#panel-count b").inner_text().split()[0].replace(",", ""))


def read_excerpts(page):
    return page.locator("#panel .excerpt").all_inner_texts()


def choose_filter(page, title, value):
    page.locator(".menu summary", has_text=title).click()
    page.locator(".menu[open]").get_by_label(value, exact=True).check()
    page.keyboard.press("Escape")


def select_complaints(reviews, topic):
    return [r for r in reviews if any((a.topic, a.label) == (topic, "negative") for a in r.aspects)]


@pytest.mark.parametrize("has_topics", [True, False])
def test_page_figures_equal_the_json(open_page, reviews, has_topics):
    records = [*reviews, Record("", ()), Record("Hallo", (), error="another language"), make_review(date="soon")]
    if not has_topics:
        strip_topic = lambda aspect: replace(aspect, topic=None, topics_requested=False)  # noqa: E731
        records = [replace(record, aspects=tuple(map(strip_topic, record.aspects))) for record in records]
    figures = compute_figures(records, group_by=["branch", "stars"])
    assert any(trend["change"] for trend in figures["trends"]) and figures["rating_associations"]
    header = {"date_column", "rating_column", "group_by", "ranked_by", "skipped_row_count"}
    with open_page(records, group_by=["branch", "stars"]) as page:
        assert_contains(read_summary(page), {key: value for key, value in figures.items() if key not in header})


def test_filters_give_the_figures_of_the_matching_reviews_and_survive_reload_and_back(open_page, reviews):
    fields = [review.fields for review in reviews]
    is_selected = [f["branch"] in ("West", "East") and f["stars"] != 5 and f["date"] >= "2025-09-01" for f in fields]
    expected = compute_figures([r for r, keep in zip(reviews, is_selected, strict=True) if keep], group_by=["branch"])
    with open_page(reviews, group_by=["branch"]) as page:
        for title, value in [("branch", "West"), ("branch", "East"), *(("Rating", rating) for rating in "1234")]:
            choose_filter(page, title, value)
        count_before_period = read_summary(page)["review_count"]
        page.locator(".menu summary", has_text="Period").click()
        page.get_by_label("From").fill("2025-09-01")
        page.reload()
        page.wait_for_selector(".totals")
        summary = read_summary(page)
        assert_contains(summary, {key: expected[key] for key in ("review_count", "labels", "period", "period_starts")})
        for section in ("trends", "rating_associations"):  # ties are ordered by the whole file's counts
            sort_rows = lambda rows: sorted(rows, key=lambda row: (row["topic"] or "", row.get("label")))  # noqa: E731
            assert_contains(sort_rows(summary[section]), sort_rows(expected[section]))
        assert page.locator(".total b").first.inner_text() == str(sum(is_selected))
        page.go_back()
        assert page.locator(".total b").first.inner_text() == str(count_before_period)
        choose_filter(page, "Sentiment", "positive")
        assert page.locator(".ranking h3").all_inner_texts() == ["Praise"]
        assert read_summary(page)["focus_label"] == "positive"
        page.get_by_role("button", name="Clear filters").click()
        assert read_summary(page)["review_count"] == len(reviews)


def test_first_screen_names_the_planted_effects(open_page, reviews):
    with open_page(reviews, group_by=["branch"]) as page:
        leaders, rises, segments, ratings = (
            card.locator("li").all_inner_texts() for card in page.locator(".finding").all()
        )
        assert leaders[0].startswith("rooms") and not any("overall" in text for text in leaders)
        assert rises[0].startswith("noise") and rises[0].endswith("since Oct 2025")
        assert segments[0].startswith("West: staff")
        assert {text.split()[0] for text in ratings} == {"staff", "rooms"}
        assert page.locator(".trend h3").all_inner_texts()[:2] == ["any complaint", "noise"]
        page.get_by_role("button", name="Quarter").click()
        assert page.locator(".trend").first.locator(".point").count() == 4


def test_numbers_open_all_their_reviews(open_page, reviews):
    staff = select_complaints(reviews, "staff")
    with open_page(reviews, group_by=["branch"]) as page:
        page.locator(".segments tr", has_text="West").locator(".heat .link", has_text="▲").click()
        assert read_panel_count(page) == sum(review.fields["branch"] == "West" for review in staff)
        page.get_by_role("button", name="Close").click()
        page.get_by_label("Topic").select_option(label="staff")
        chart = page.locator(".trend", has_text="staff")
        for link, expected in [
            (
                page.locator(".segments tr", has_text="West").locator(".link").first,
                [r for r in staff if r.fields["branch"] == "West"],
            ),
            (chart.locator(".point").nth(1), [r for r in staff if r.fields["date"].startswith("2025-02")]),
            (page.locator("#ratings").get_by_role("button", name="staff"), staff),
        ]:
            link.click()
            assert read_panel_count(page) == len(expected)
            page.get_by_role("button", name="Close").click()

        page.locator("[data-label=negative] li > .link", has_text="staff").click()
        while page.get_by_role("button", name="Show more").is_visible():
            page.get_by_role("button", name="Show more").click()
        assert page.locator("#panel .review").count() == len(staff)
        page.get_by_role("button", name="porter").last.click()
        page.get_by_role("group", name="Words").get_by_role("button", name="poor").click()
        expected = [review for review in staff if "porter was very poor" in review.text]
        assert read_panel_count(page) == len(expected)
        assert {text.strip() for text in read_excerpts(page)} == {"The porter was very poor."}
        page.locator("#panel summary").first.click()
        newest = max(expected, key=lambda review: review.fields["date"])
        assert page.locator(".whole .text").text_content() == newest.text
        assert page.locator(".whole mark").all_text_contents() == [aspect.aspect for aspect in newest.aspects]
        assert page.locator(".whole dd").all_inner_texts() == [*map(str, newest.fields.values()), "en"]
        page.go_back()
        assert read_panel_count(page) == sum(
            "porter" in a.aspect and a.label == "negative" for r in staff for a in r.aspects
        )


def test_search_covers_all_text_with_the_best_match_first(open_page):
    texts = ["Cafeteria nearby.", "We had lunch. " * 20 + "A café too.", "No Wi-Fi here.", "Nothing (really)."]
    records = [*(Record(text, ()) for text in texts), make_review(make_entry("CAFÉ")), make_review(shop="Cafe 1")]
    with open_page(records) as page:
        for query, expected in [
            ("cafe", ["The CAFÉ was good.", "A café too.", "Cafeteria nearby.", "We stayed."]),
            ("wifi", ["No Wi-Fi here."]),
            ("(really", ["Nothing (really)."]),
            ("lunch nearby", []),
        ]:
            page.get_by_label("Search all reviews").fill(query)
            page.keyboard.press("Enter")
            assert read_excerpts(page) == expected
            page.get_by_role("button", name="Close").click()


def test_page_lists_the_reviews_and_rows_that_gave_nothing(open_page):
    records = [make_review(make_entry("bed"), date="2025-01-01"), make_review(date="last week"), Record("", ())]
    records += [Record("Hallo", (), error="another language"), Record("Hi", (Aspect("wine", error="not found"),))]
    with open_page(
        records, skipped_rows=["a.csv, line 7: too many cells"], groups=AspectGroups(["parking: garage"])
    ) as page:
        for name, expected in [
            ("No opinion found in 2 reviews", "We stayed."),
            ("1 more has no text", "Review 3"),
            ("1 more could not be analysed", "another language"),
            ("1 invalid row was skipped", "a.csv, line 7: too many cells"),
        ]:
            page.get_by_role("button", name=name).click()
            assert expected in page.locator("#panel-body").inner_text()
            page.get_by_role("button", name="Close").click()
        notes = page.locator(".about").inner_text()
        for note in (
            "from the column “date”",
            "1 date could not be read: “last week”",
            "groups: parking.",
            "counted: 1.",
        ):
            assert note in notes


def test_page_marks_emoji_overlaps_and_several_text_columns(open_page):
    title = make_review(make_entry("bed", "negative", "hard"), prefix="😀😀 \ud83d ", row=1, text_column="title")
    overlapping = (Aspect("app keeps crashing", 4, 22, "negative", implicit=True), Aspect("app", 4, 7, "neutral"))
    body = Record("The app keeps crashing", overlapping, fields={"row": 1, "text_column": "body"})
    with open_page([title, body]) as page:
        page.locator(".total .link").first.click()
        page.locator("#panel summary").click()
        page.wait_for_selector(".whole")
        assert page.locator(".whole mark").all_inner_texts() == ["bed", "app keeps crashing"]
        assert page.locator(".whole em").all_inner_texts() == ["hard"]


def test_page_shows_markup_as_text_and_omits_hidden_columns(open_page):
    records = [
        make_review(make_entry(HOSTILE, HOSTILE, HOSTILE, HOSTILE), **{HOSTILE: HOSTILE, "email": "a@b.example"})
    ]
    options = {"group_by": [HOSTILE], "groups": AspectGroups([f"{HOSTILE}x: y"]), "source_name": HOSTILE}
    with open_page(records, hide_column=["Email"], **options) as page:
        page.locator(".ranking li > .link").click()
        page.locator("#panel summary").click()
        assert page.locator(".whole mark").text_content() == HOSTILE
        assert page.locator(".whole dd").all_text_contents() == [HOSTILE, "en"]
        assert page.locator("img").count() == 0


def test_panel_downloads_its_reviews_without_formulas(open_page):
    records = [make_review(make_entry("bed", "negative", '"hard"'), make_entry("tea"), prefix="=1+1\n", id="007")]
    with open_page([*records, make_review(make_entry("bed"), id="008")]) as page:
        page.locator("[data-label=negative] li > .link").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download CSV").click()
        with download.value.path().open(encoding="utf-8-sig", newline="") as stream:
            assert list(csv.reader(stream)) == [
                ["id", "language", "text", "mentions"],
                ["007", "en", f"'{records[0].text}", "bed (negative)"],
            ]


def test_page_beyond_the_limit_samples_quotes_and_keeps_exact_counts(open_page, monkeypatch, tmp_path):
    for name, value in {"MAX_UNSAMPLED_REVIEWS": 1000, "MAX_DATA_BYTES": 150_000, "_MIN_QUOTE_BYTES": 0}.items():
        monkeypatch.setattr(report_data, name, value)
    generator = random.Random(0)
    records = [
        make_review(
            make_entry("bed", "negative"), prefix="".join(generator.choices(string.ascii_letters, k=600)) + ". "
        )
        for _ in range(1000)
    ]
    with open_page(records) as page:
        assert "sample" not in page.locator(".about").inner_text()
    with open_page([*records, make_review(make_entry("lift", "negative", "broken"))]) as page:
        assert "quotes a sample of" in page.locator(".about").inner_text()
        assert page.locator("#quotes-block").evaluate("block => block.textContent.length") < 250_000
        page.locator(".ranking li > .link", has_text="lift").click()
        assert read_excerpts(page) == ["The lift was broken."]
        page.get_by_role("button", name="Close").click()
        page.locator(".ranking li > .link", has_text="bed").click()
        assert read_panel_count(page) == 1000
        assert "a sample of" in page.locator("#panel-count").inner_text()


def test_page_works_by_keyboard(open_page, reviews):
    with open_page(reviews) as page:
        point = page.locator(".trend .point[tabindex='0']").first
        point.focus()
        page.keyboard.press("ArrowLeft")
        assert page.locator(".readout").first.inner_text().startswith("Nov 2025")
        page.keyboard.press("Enter")
        assert "1 Nov 2025 – 30 Nov 2025" in page.locator("#panel-title").inner_text()
        page.keyboard.press("Escape")
        page.wait_for_url(lambda url: "open" not in url.partition("#")[2])
        assert page.evaluate("document.activeElement.ariaLabel").startswith("Nov 2025")
        page.get_by_role("button", name="Week").press("Enter")
        assert page.evaluate("document.activeElement.id") == "period-week"


def test_portuguese_page_fits_a_phone_without_breaking_words(open_page, reviews):
    renamed = [
        replace(r, language="pt", fields={**r.fields, "branch": f"{r.fields['branch']} Florianópolis"}) for r in reviews
    ]
    records = [*renamed, *[make_review(make_entry("x", "negative", topic="estacionamento"), language="pt")] * 60]
    find_broken_words = """() => {
        const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
        const broken = [];
        while (walker.nextNode()) for (const match of walker.currentNode.data.matchAll(/\\p{L}+/gu)) {
            const range = new Range();
            range.setStart(walker.currentNode, match.index);
            range.setEnd(walker.currentNode, match.index + match[0].length);
            if (range.getClientRects().length > 1) broken.push(match[0]);
        }
        return broken;
    }"""
    with open_page(records, width=390, group_by=["branch"]) as page:
        assert page.locator("h1").inner_text() == "O que dizem os clientes"
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.evaluate(find_broken_words) == []


def test_page_works_in_a_sandboxed_frame(browser, reviews, tmp_path):
    (tmp_path / "host.html").write_text('<iframe sandbox="allow-scripts" width="1000" height="800"></iframe>')
    with visit(browser, (tmp_path / "host.html").as_uri()) as page:
        page.evaluate("html => document.querySelector('iframe').srcdoc = html", build_report(reviews).html)
        frame = page.frame_locator("iframe")
        frame.locator("[data-label=negative] li > .link", has_text="noise").click()
        assert read_panel_count(frame) == len(select_complaints(reviews, "noise"))
