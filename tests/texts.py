"""Ordinary reviews, and a Hypothesis strategy for difficult texts."""

from hypothesis import strategies as st

REVIEWS = [
    "Great pasta, rude waiter.",
    "The screen is gorgeous, but the battery barely lasts an hour. Way too expensive!",
    "O quarto era amplo, mas o chuveiro era fraco.",
    "Keeps crashing",
    "We had the soup and then the fish, which our waiter had recommended. Both were lovely.",
    "Café da manhã ótimo e funcionários atenciosos. Voltaria!",
]
PARTS = [
    *"the soup was cold but our waiter seemed lovely battery life is awful e o quarto".split(),
    *("didn’t", "café", "cafe\u0301", "ÓTIMO", "d'água", "wi-fi", "3.50", "İstanbul", "ß", "拉面很好吃", "مطعم"),
    *("😍", "👩‍👩‍👧", "👍🏽", "\u200b", "\u00ad", "\x00", "\ud83d", "[SEP]", "<s>", "Dr.", "x" * 90),
    *("&amp;", "&#39;", "&nbsp;", "&#0;", "&fjlig;", "<br />", "<p>", "Pros:", "Cons:"),
    *(".", ".", "!", "?!", "...", "…", ",", '"', "(", ")", "-"),
]
SEPARATORS = [" "] * 12 + ["", "", "  ", "\n", "\r\n", "\t", "\u00a0"]


def generate_texts(min_parts=0, max_parts=40):
    parts = st.tuples(st.sampled_from(PARTS), st.sampled_from(SEPARATORS)).map("".join)
    return st.lists(parts, min_size=min_parts, max_size=max_parts).map("".join)
