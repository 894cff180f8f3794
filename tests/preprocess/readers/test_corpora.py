"""Each benchmark format, on a small worked example."""

import json

import pytest

from lagcn.errors_lagcn import LAGCNError
from lagcn.preprocess.readers import ReadOptions, read_records
from lagcn.records_lagcn import Aspect, Opinion, Record, Tree


@pytest.fixture
def read(tmp_path):
    def read(name, text, **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return list(read_records(tmp_path / name, ReadOptions(**options)))

    return read


def test_semeval_2014_keeps_conflict_as_a_span_and_sentences_with_no_aspect(read):
    first, second = read(
        "a.xml",
        """<sentences>
        <sentence id="1"><text>Tea &amp; cake</text><aspectTerms>
          <aspectTerm term="Tea" polarity="positive" from="0" to="3"/>
          <aspectTerm term="cake" polarity="conflict" from="6" to="10"/></aspectTerms></sentence>
        <sentence id="2"><text>We left.</text></sentence></sentences>""",
    )
    assert first == Record(
        "Tea & cake", (Aspect("Tea", 0, 3, "positive"), Aspect("cake", 6, 10)), True, fields={"id": "1"}
    )
    assert (second.aspects, second.complete) == ((), True)
    assert second.origin.endswith("a.xml, line 5")


def test_semeval_2016_keeps_null_targets_and_merges_a_repeated_span(read):
    labelled, category_only, out_of_scope = read(
        "a.xml.gold",
        """<Reviews><Review><sentence><text>Good but dear fish</text><Opinions>
        <Opinion target="NULL" category="RESTAURANT#GENERAL" polarity="positive" from="0" to="0"/>
        <Opinion target="fish" category="FOOD#QUALITY" polarity="positive" from="14" to="18"/>
        <Opinion target="fish" category="FOOD#PRICES" polarity="negative" from="14" to="18"/></Opinions></sentence>
        <sentence><text>Slow CPU</text><Opinion category="CPU#SPEED" polarity="negative"/></sentence>
        <sentence OutOfScope="TRUE"><text>Next door has good tea</text></sentence></Review></Reviews>""",
    )
    annotations = [
        {"opinion": None, "label": "positive", "topic": "FOOD#QUALITY"},
        {"opinion": None, "label": "negative", "topic": "FOOD#PRICES"},
    ]
    assert labelled.aspects == (
        Aspect("", label="positive", implicit=True, topic="RESTAURANT#GENERAL"),
        Aspect("fish", 14, 18, topic="FOOD#QUALITY", fields={"annotations": annotations}),
    )
    assert category_only.aspects == (Aspect("", label="negative", implicit=True, topic="CPU#SPEED"),)
    flags = [(record.complete, record.implicit_complete) for record in (labelled, category_only, out_of_scope)]
    assert flags == [(True, True), (False, False), (False, False)]


def test_oats_offsets_are_repaired_from_the_words(read):
    (record,) = read(
        "a.xml",
        """<Reviews><sentence sid="1"><text>bed ok , that bed is n't soft</text><Opinions>
        <Opinion polarity="Negative" target="bed" target_from="12" target_to="14"
         opinion_phrase="isn't soft" opinion_phrase_from="16" opinion_phrase_to="25"/>
        </Opinions></sentence></Reviews>""",
    )
    assert record.aspects == (Aspect("bed", 14, 17, "negative", opinions=(Opinion("is n't soft", 18, 29),)),)
    assert not record.complete


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ('<!DOCTYPE s [<!ENTITY a "b">]><s><sentence><text>&a;</text></sentence></s>', "entities"),
        ("<sentences>\n<sentence><text>a</sentence>", "line 2: the XML is malformed"),
        ("<html></html>", "no <sentence>"),
        ('<s>\n<sentence><text>a b</text><aspectTerm term="b" from="0" to="1"/></sentence></s>', "line 2.*contain 'a'"),
    ],
)
def test_bad_xml_is_rejected_with_its_cause(read, xml, message):
    with pytest.raises(LAGCNError, match=message):
        read("a.xml", xml)


def test_a_repeated_mark_gives_a_bare_term(read):
    assert read("a.raw", "I like $T$ .\nthe bar\nPositive\n$T$ or $T$\nTom\n0\n") == [
        Record("I like the bar .", (Aspect("the bar", 7, 14, "positive"),)),
        Record("Tom or Tom", (Aspect("Tom", label="neutral"),)),
    ]


def test_an_example_with_a_line_missing_does_not_affect_the_next(read):
    skipped = []
    records = read("a.seg", "bad $T$\nwine\ngood $T$\ntea\n1\n", on_skip=skipped.append)
    assert [record.text for record in records] == ["good tea"]
    assert [str(error).split(", ")[1][:6] for error in skipped] == ["line 1"]


def test_pyabsa_inference_lines_may_mark_several_aspects(read):
    (record,) = read("a.txt", "[B-ASP]Tea[E-ASP] yes, [B-ASP]pie[E-ASP] no $LABEL$ Positive,Negative\n")
    assert record == Record("Tea yes, pie no", (Aspect("Tea", 0, 3, "positive"), Aspect("pie", 9, 12, "negative")))


def test_aste_gives_one_aspect_with_all_its_opinions(read):
    (record,) = read("a.txt", "hot fresh rye bread####[([2, 3], [1], 'POS'), ([2, 3], [0], 'POS')]\n")
    opinions = (Opinion("hot", 0, 3), Opinion("fresh", 4, 9))
    assert record == Record("hot fresh rye bread", (Aspect("rye bread", 10, 19, "positive", opinions=opinions),))


def test_mabsa_locates_terms_on_whole_words_and_keeps_null_terms(read):
    located, missing = read(
        "a.txt",
        "Barato, o Bar do Zé's####[['bar', 'a b', 'positive'], ['NULL', 'c', 'negative'], ['Zé's', 'a', 'neutral']]\n"
        "Bom####[['café', 'a b', 'positive']]\n",
    )
    assert located.aspects == (
        Aspect("Bar", 10, 13, "positive", topic="a b"),
        Aspect("", label="negative", implicit=True, topic="c"),
        Aspect("Zé's", 17, 21, "neutral", topic="a"),
    )
    assert located.complete
    assert missing == Record("Bom", (Aspect("café", label="positive", topic="a b"),), implicit_complete=True)


@pytest.mark.parametrize("line", ["no separator", "a b####[([5], [0], 'POS')]", "a b####[([0], [1], 'POS'), (["])
def test_a_bad_triplet_line_is_named(read, line):
    with pytest.raises(LAGCNError, match="line 2: "):
        read("a.txt", f"a####[]\n{line}\n")


def build_conllu(*rows):
    return "".join(f"{n}\t{form}\t_\t{tag}\t_\t_\t{head}\t_\t_\t{misc}\n" for n, form, tag, head, misc in rows)


def test_a_contraction_takes_the_tag_and_head_of_its_highest_word(read):
    (record,) = read(
        "a.conllu",
        build_conllu(
            (1, "Gosto", "VERB", 0, "_"),
            ("2-3", "dele", "_", "_", "SpaceAfter=No"),
            (2, "de", "ADP", 3, "_"),
            (3, "ele", "PRON", 1, "_"),
            ("3.1", "é", "AUX", "_", "_"),
            (4, ".", "PUNCT", 3, "_"),
        ),
    )
    assert record == Record("Gosto dele.", tree=Tree(((0, 5), (6, 10), (10, 11)), ("VERB", "PRON", "PUNCT"), (0, 1, 2)))


def test_heads_that_form_a_cycle_are_rejected(read):
    with pytest.raises(LAGCNError, match="do not lead to the root"):
        read("a.conllu", build_conllu((1, "a", "X", 2, "_"), (2, "b", "X", 1, "_"), (3, "c", "X", 0, "_")))


def test_parsed_json_gives_a_tree_and_character_offsets(read):
    aspect = {"term": ["tea"], "from": 1, "to": 2, "polarity": "positive"}
    rows = [{"token": ["Good", "tea"], "pos": ["JJ", "NN"], "head": ["2", "0"], "aspects": [aspect]}]
    tree = Tree(((0, 4), (5, 8)), ("JJ", "NN"), (2, 0))
    assert read("a.json", json.dumps(rows)) == [Record("Good tea", (Aspect("tea", 5, 8, "positive"),), tree=tree)]


def test_arts_repairs_an_offset_only_if_the_term_is_in_the_text(read):
    def build_row(start):
        return {"sentence": "tea or tea", "term": "tea", "polarity": "neutral", "from": start, "to": start + 3}

    skipped = []
    rows = {"7_adv2": build_row(6), "8": build_row(0) | {"term": "wine"}}
    (record,) = read("a.json", json.dumps(rows), on_skip=skipped.append)
    assert record == Record("tea or tea", (Aspect("tea", 7, 10, "neutral"),), fields={"id": "7_adv2", "arts_unit": "7"})
    assert "item 2: 'wine' is not in the text" in str(skipped[0])


def test_absapt_rows_of_one_review_become_one_record_of_bare_terms(read):
    (record,) = read(
        "a.csv",
        '"id";"review";"polarity";"aspect";"start_position";"end_position";"review_in_train"\n'
        '4;"Quartos no superhotel";0;"quarto";0;6;1\n5;"Quartos no superhotel";1;"hotel";16;21;1\n',
    )
    assert record.aspects == (Aspect("quarto", label="neutral"), Aspect("hotel", 16, 21, "positive"))
    assert record.fields == {"ids": ["4", "5"], "review_in_train": "1"}
