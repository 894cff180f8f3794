"""The explanation page shows the values that it is given, and the commands give it the model's."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from browser import HOSTILE, chromium, visit
from tiny import save_implicit_checkpoint

from lagcn.cli.main import main
from lagcn.explanation_lagcn import Explanation
from lagcn.options_lagcn import PredictionOptions
from lagcn.records_lagcn import Aspect, Opinion, Record, Tree
from lagcn.runtime.loading import load_predictor
from lagcn.text_lagcn import find_words
from lagcn.views import explain
from lagcn.views.explanation import MAX_DRAWINGS, build_explanation_page
from lagcn.views.marking import TextRun, mark_text
from lagcn.views.tree import build_word_cells

TEXT = "Great pasta but rude waiter"
SCORES = {"negative": 0.03, "neutral": 0.07, "positive": 0.9}
PASTA = Aspect("pasta", 6, 11, "positive", SCORES, (Opinion("Great", 0, 5),))
TREE = Tree(tuple(find_words(TEXT)), ("ADJ", "NOUN", "CCONJ", "ADJ", "NOUN"), (2, 0, 5, 5, 2))
EXPLANATION = Explanation(PASTA, TREE, (1, 2), 4, (True, True, False, False, False), (0.75, 1.0, 0.0, 0.0, 0.0))


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.mark.browser
def test_page_shows_the_cut_arc_the_reached_words_the_weights_and_the_text_as_typed(browser, tmp_path):
    record = Record(f"{TEXT} {HOSTILE}", (PASTA, Aspect(HOSTILE, error="not found in the text")))
    tree = Tree(((28, len(record.text)),), ("X",), (0,))
    aspect = Aspect(HOSTILE, 28, len(record.text), "neutral", SCORES, topic=HOSTILE, topic_score=0.5)
    explanations = [EXPLANATION, Explanation(aspect, tree, (0, 1), None, (True,), (1,))]
    build_explanation_page(record, explanations).save(tmp_path / "why.html")
    with visit(browser, (tmp_path / "why.html").as_uri()) as page:

        def get_texts(selector):
            return page.locator(".mention").first.locator(selector).all_text_contents()

        assert get_texts(".arc.cut title") == ["pasta → waiter"]
        assert get_texts(".arc.reached title") == ["pasta → Great"]
        assert get_texts(".word.reached .form") == ["Great", "pasta"]
        assert (get_texts(".word.aspect .form"), get_texts(".word.opinion .form")) == (["pasta"], ["Great"])
        assert get_texts(".weight") == ["0.75", "1.00", "0.00", "0.00", "0.00"]
        assert get_texts(".scores b") == ["0.90", "0.07", "0.03"]
        assert page.locator(".review").text_content() == record.text
        assert page.get_by_text(f"“{HOSTILE}”: not found in the text").is_visible()
        assert page.locator("img").count() == 0


@pytest.mark.browser
@pytest.mark.parametrize(("width", "media"), [(1366, "screen"), (390, "screen"), (720, "print")])
def test_every_word_of_a_long_sentence_fits_the_width_at_full_size(browser, en, tmp_path, width, media):
    text = f"Although we had {'waited and ' * 20}complained at {'x' * 80}, the waiter who finally came was rude."
    build_explanation_page(*en.explain(Record(text, (Aspect("waiter"),)))).save(tmp_path / "why.html")
    with visit(browser, (tmp_path / "why.html").as_uri(), viewport={"width": width, "height": 768}) as page:
        page.emulate_media(media=media)
        boxes = page.locator(".form").evaluate_all("words => words.map(word => word.getBoundingClientRect())")
        assert len(boxes) == len(find_words(text))
        assert all(box["left"] >= 0 and box["right"] <= width and box["height"] >= 20 for box in boxes)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator(".sentence mark").text_content() == page.locator(".aspect .form").text_content() == "waiter"


def test_an_arc_passes_above_the_arcs_that_it_spans_in_each_cell_between_its_ends():
    cells = build_word_cells(TEXT, EXPLANATION)
    assert [{arc.dependent: arc.level for arc in cell.arcs} for cell in cells] == [
        {0: 1},
        {0: 1, 4: 3},
        {2: 2, 4: 3},
        {3: 1, 2: 2, 4: 3},
        {3: 1, 2: 2, 4: 3},
    ]


def test_an_aspect_inside_an_opinion_stays_marked_and_no_text_is_lost():
    aspect = replace(PASTA, opinions=(Opinion(TEXT[:15], 0, 15),))
    assert mark_text(TEXT, [aspect]) == [
        TextRun("Great ", is_opinion=True),
        TextRun("pasta", "positive"),
        TextRun(" but", is_opinion=True),
        TextRun(" rude waiter"),
    ]
    assert mark_text("", []) == []


def test_page_with_too_many_mentions_says_how_many_it_draws():
    body = build_explanation_page(Record(TEXT, (PASTA,)), [EXPLANATION] * (MAX_DRAWINGS + 1)).body
    assert body.count('class="tree"') == MAX_DRAWINGS
    assert f"first {MAX_DRAWINGS} of {MAX_DRAWINGS + 1} mentions" in body


def test_page_says_that_no_topic_fits_only_if_topics_were_requested():
    for is_requested in (True, False):
        explanation = replace(EXPLANATION, aspect=replace(PASTA, topics_requested=is_requested))
        assert ("topic: none fits" in build_explanation_page(Record(TEXT), [explanation]).body) == is_requested


def test_explain_gives_a_notebook_the_weights_and_scores_that_the_model_used(en):
    text = "The pasta was delicious, but the waiter was rude."
    _, [expected] = en.explain(Record(text, (Aspect("waiter"),)))
    html = explain(SimpleNamespace(predictor=en), text, "waiter")._repr_html_()
    assert re.findall(r'class="weight[^>]*>([\d.]+)<', html) == [f"{w:.2f}" for w in expected.lexical_weights]
    assert f"<b>{expected.aspect.score:.2f}</b>" in html
    assert "<html" not in html


def test_command_draws_each_mention_of_the_given_aspects(tmp_path):
    flags = ["--text", "The soup was great. I loved the soup.", "--aspect", "soup", "--aspect", "wine"]
    assert main(["explain", *flags, "--model", "en", "-o", str(tmp_path / "why.html")]) == 0
    html = (tmp_path / "why.html").read_text(encoding="utf-8")
    assert html.count("<h2>soup: positive") == 2
    assert "“wine”: not found in the text" in html


def test_command_shows_implicit_entries_and_topics_unless_they_are_off(tmp_path):
    text, model_directory = "We waited for ages. Way too expensive.", save_implicit_checkpoint(tmp_path)
    (tmp_path / "topics.txt").write_text("price\ndelays\n")
    options = PredictionOptions.from_arguments(topics=["price", "delays"])
    [expected] = load_predictor(model_directory, runtime="torch")([Record(text)], options)

    def run_command(*flags):
        model_flags = ["--model", str(model_directory), "--runtime", "torch"]
        assert main(["explain", "--text", text, *model_flags, *flags, "-o", str(tmp_path / "why.html")]) == 0
        return (tmp_path / "why.html").read_text(encoding="utf-8")

    html = run_command("--topics", str(tmp_path / "topics.txt"))
    assert html.count("implicit: an opinion") == 2
    assert re.findall("topic: <b>(.*?)</b>", html) == [aspect.topic for aspect in expected.aspects]
    assert not re.search("implicit: an opinion|topic: ", run_command("--no-implicit"))
