import pytest
from hypothesis import given
from texts import generate_texts
from tiny import tiny_encoder, tiny_model

from lagcn.records_lagcn import Record
from lagcn.segments_lagcn import Segmenter, TextSettings
from lagcn.sentences_lagcn import find_sentences
from lagcn.terms_lagcn import ENGLISH_PLURALS, PORTUGUESE_PLURALS, TermIndex, find_term
from lagcn.text_lagcn import compute_text_key, decode_word, find_words, mask_markup, replace_surrogates


@pytest.fixture(scope="module")
def segmenter(tmp_path_factory):
    return tiny_model(tiny_encoder(tmp_path_factory.mktemp("encoder"), "roberta"))[1].segmenter


def split_sentences(text, version=2):
    return [text[start:end].strip() for start, end in find_sentences(text, version) if text[start:end].strip()]


def find_mentions(text, term, plurals=ENGLISH_PLURALS):
    return [text[start:end] for start, end in find_term(text, term, plurals)]


def tokenize_sentences(segmenter, text):
    return [segment.token_ids for segment in segmenter.split(Record(text))]


@pytest.mark.parametrize("version", [1, 2])
@given(generate_texts())
def test_sentences_cover_the_text_and_words_contain_every_visible_character_once(version, text):
    spans = list(find_sentences(text, version))
    assert "".join(text[start:end] for start, end in spans) == text
    words = [text[slice(*word)] for span in spans for word in find_words(text, *span)]
    assert "".join(words) == "".join(text.split())


@given(generate_texts())
def test_mask_markup_and_replace_surrogates_keep_offsets(text):
    assert len(mask_markup(text)) == len(replace_surrogates(text).encode().decode()) == len(text)


def test_find_words_keeps_contractions_numbers_and_emoji_whole():
    text = "Didn’t pay $3.50 for wi-fi 👩‍👩‍👧!!"
    assert [text[s:e] for s, e in find_words(text)] == "Didn’t pay $ 3.50 for wi - fi 👩‍👩‍👧 !!".split()


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    "expected",
    [
        ["Bad soup. ", "good bread! ", "Why?"],
        ["Terrible service.", "Great wine."],
        ["Dr. Pepper at 5 p.m. cost $3.50 on example.com today."],
        ['He said "no." ', "We left."],
        ["The soup... was cold"],
        ["Pros: light\n", "Cons: loud"],
        ["The soup that we\nordered was cold."],
        ["Great value\n", "The room was small"],
    ],
)
def test_find_sentences_splits_at_sentence_boundaries(expected, version):
    assert split_sentences("".join(expected), version) == [sentence.strip() for sentence in expected]


@pytest.mark.parametrize(
    "expected",
    [
        ["We could not get onto the\nNetflix account."],
        ["Não gostei do\r\nWiFi."],
        ["battery life\n", "screen\n", "keyboard"],
        ["- a very bright screen\n", "- long battery life\n", "1. cheap"],
        ["The bed was soft and\n", "\n", "nothing else"],
        ["TERRIBLE SERVICE.", "GREAT WINE."],
        ["terrible service.", "great wine."],
    ],
)
def test_version_2_joins_wrapped_lines_and_splits_lists(expected):
    assert split_sentences("".join(expected)) == [sentence.strip() for sentence in expected if sentence.strip()]


def test_version_1_keeps_its_rules(segmenter):
    assert split_sentences("not the\nWiFi", 1) == ["not the", "WiFi"]
    settings = TextSettings.from_config({f"{name}_token": f"[{name.upper()}]" for name in ("cls", "sep", "pad", "unk")})
    old = Segmenter(segmenter._tokenizer, settings)
    assert [len(words) for words in tokenize_sentences(old, "tea &amp; cake<br>")] == [8]
    assert tokenize_sentences(old, "TEA") != tokenize_sentences(old, "tea")


@pytest.mark.parametrize(
    ("text", "plain_text"),
    [
        ("Salt &amp; pepper wasn&#39;t &quot;hot.&quot; Odd&nbsp;tea", 'Salt & pepper wasn\'t "hot." Odd tea'),
        ("<p>Cold <b>soup</b></p><p>Nice caf&eacute;</p>", "Cold soup. Nice café".replace(". ", "\n\n")),
        ("Cold soup.<br /><br />Nice view.<BR>Bad &amp;amp; loud", "Cold soup. Nice view. Bad & loud"),
        ("COLD SOUP, DR. NO SAID.NICE VIEW", "Cold soup, Dr. No said.Nice view"),
        ("co\u00adld\u200b 𝐬𝐨𝐮𝐩", "cold soup"),
    ],
)
def test_markup_and_case_do_not_change_the_encoders_input(segmenter, text, plain_text):
    assert tokenize_sentences(segmenter, text) == tokenize_sentences(segmenter, plain_text)


def test_mask_markup_leaves_comparisons_and_unknown_entities():
    text = "price <a dollar and >5 stars <3 R&D; B&B; <b and c>"
    assert mask_markup(text) == text


def test_a_very_long_word_costs_one_token_per_forty_letters(segmenter):
    assert sum(segment.token_count for segment in segmenter.split(Record("ab" * 1000))) == 50


def test_decode_word_names_an_emoji():
    assert [decode_word(word) for word in ("👎🏽", "&#128545;", "3")] == ["thumbs down sign", "pouting face", "3"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Pros:\n* fan\n* price\nCons:\n* hinge\n\nI use it daily.",
            {"* fan": "positive", "* price": "positive", "* hinge": "negative", "I use it daily.": None},
        ),
        ("PROS: size, weight CONS: noise", {"size, weight": "positive", "noise": "negative"}),
        ("Contras\n- preço\nResumo: bom", {"- preço": "negative", "Resumo: bom": None}),
        ("Cons:\n\nheat", {"heat": "negative"}),
        ("Cons: none so far", {}),
        ("I weighed the pros and cons.", {"I weighed the pros and cons.": None}),
    ],
)
def test_split_gives_list_items_their_headings_label(segmenter, text, expected):
    segments = [segment for segment in segmenter.split(Record(text)) if segment.mentions is None]
    assert {text[slice(*s.get_offsets(s.core))]: s.heading_label for s in segments} == expected


def test_find_term_matches_whole_words_whatever_their_case_accents_hyphens_or_number():
    assert find_mentions("The price of RICE, rices and ricecakes", "rice") == ["RICE", "rices"]
    assert find_mentions("Batteries die; the battery's door", "battery") == ["Batteries", "battery's"]
    assert find_mentions("Check in, then check-in again", "check-in") == ["Check in", "check-in"]
    text = "O cafe\u0301 da manha, os colchões, os hotéis e os elevadores"
    mentions = [
        find_mentions(text, term, PORTUGUESE_PLURALS) for term in ("café da manhã", "colchão", "hotel", "elevador")
    ]
    assert mentions == [["cafe\u0301 da manha"], ["colchões"], ["hotéis"], ["elevadores"]]


def test_select_mentioned_searches_only_for_terms_that_can_match(monkeypatch):
    text, searched = "Rooms were fine; the wine list was short.", []
    index = TermIndex(text, find_words(text), ENGLISH_PLURALS)
    find = index.find
    monkeypatch.setattr(index, "find", lambda term: searched.append(term) or find(term))
    terms = (*(f"the item{number}" for number in range(5000)), "wine list", '"rooms"', "room", "-")
    assert index.select_mentioned(terms) == ["rooms", "wine list"]
    assert len(searched) == 3


def test_compute_text_key_ignores_tokenisation():
    assert (
        compute_text_key("It didn't work, sadly.")
        == compute_text_key("it did n't work , sadly")
        != compute_text_key("It did work, sadly.")
    )
