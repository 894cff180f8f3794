import pytest

from lagcn.benchmarks.language import read_half
from lagcn.runtime.language import detect_language, detect_languages


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hotel ruim", "pt"),
        ("Design lindo, software lento", "pt"),
        ("PESSIMO ATENDIMENTO", "pt"),
        ("comida muito boa mas o garcom demorou", "pt"),
        ("Horrible quality", "en"),
        ("The crème brûlée and the pão de queijo were great.", "en"),
        ("Great &amp; cheap<br />https://example.com/der/die/das 👍", "en"),
        ("Loved the crème brûlée and the soufflé", "en"),
        ("", "en"),
        ("👍 10/10 \ud83d", "en"),
        ("Das Bett war unbequem.", "de"),
        ("El camarero nos trató muy mal.", "es"),
        ("Ужасное обслуживание", "ru"),
    ],
)
def test_detect_languages_finds_the_one_language_of_a_short_review(text, expected):
    detection = detect_languages(text)
    assert (detection.language, detection.exceptions) == (expected, ())


@pytest.mark.parametrize("text", ["很差", "服务太慢了", "まずい"])
def test_detect_language_never_takes_another_script_for_a_bundled_language(text):
    assert detect_language(text) not in ("en", "pt")
    assert detect_language(text, only_bundled=True) in ("en", "pt")


def test_detect_languages_locates_each_language_of_a_mixed_review():
    text = "The staff were kind.<br>O chuveiro não funcionava. The view was lovely, though."
    detection = detect_languages(text)
    assert [detection.get_language_at(text.index(word)) for word in ("staff", "chuveiro", "view")] == ["en", "pt", "en"]


@pytest.mark.parametrize("language", ["en", "pt"])
def test_real_short_reviews_reach_the_right_model(data, language):
    texts = [text for text in read_half(data / "reviews", language, "test") if 3 <= len(text.split()) <= 12][:1500]
    assert sum(detect_language(text) == language for text in texts) >= 0.99 * len(texts) > 1000
