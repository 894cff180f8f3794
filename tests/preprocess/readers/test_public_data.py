"""The readers against the public data sets and the counts that their authors published."""

import csv
import json
from collections import Counter

import pytest

from lagcn.preprocess.readers import ReadOptions, read_records
from lagcn.preprocess.readers.corpora.annotations import get_annotations
from lagcn.text_lagcn import compute_text_key


def count_polarities(records):
    counts = Counter(aspect.label for record in records for aspect in record.aspects)
    return counts["positive"], counts["neutral"], counts["negative"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("semeval2014/seg/Restaurants_Train.xml.seg", (2164, 637, 807)),
        ("semeval2014/seg/Restaurants_Test_Gold.xml.seg", (728, 196, 196)),
        ("semeval2014/seg/Laptops_Train.xml.seg", (994, 464, 870)),
        ("semeval2014/seg/Laptops_Test_Gold.xml.seg", (341, 169, 128)),
        ("semeval2014/xml/Restaurants_Train_v2.xml", (2164, 633, 805)),
        ("semeval2014/xml/Restaurants_Test_Gold.xml", (728, 196, 196)),
        ("semeval2014/xml/Laptop_Train_v2.xml", (987, 460, 866)),
        ("semeval2014/xml/Laptops_Test_Gold.xml", (341, 169, 128)),
        ("twitter/train.raw", (1561, 3127, 1560)),
        ("twitter/test.raw", (173, 346, 173)),
        ("absapt2022/train.csv", (2112, 472, 527)),
        ("absapt2022/derived/test_task2_gold.csv", (450, 105, 131)),
    ],
)
def test_label_counts_are_the_published_ones(data, name, expected):
    assert count_polarities(read_records(data / name)) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pattern", "record_count", "annotation_count", "skipped_count"),
    [
        ("acos/*.tsv", 6360, 9434, 1),
        ("memd/*/*.json", 18104, 28126, 0),
        ("dmaste/*/*.txt", 6490, 24441, 0),
        ("oats/*/*.txt", 27978, 27609, 7),
        ("opener_hotels/*.json", 2492, 4149, 0),
        ("phone_asqp/*.txt", 2129, 4785, 0),
        ("tsa_md/*.json", 952, 1523, 0),
        ("semeval2016/*L[aA][pP]*", 3308, 3710, 0),
    ],
)
def test_opinion_corpora_have_the_published_sizes(data, pattern, record_count, annotation_count, skipped_count):
    skipped = []
    records = [
        record for path in data.glob(pattern) for record in read_records(path, ReadOptions(on_skip=skipped.append))
    ]
    assert (len(records) + len(skipped), len(skipped)) == (record_count, skipped_count)
    # The published totals include the skipped rows' annotations, and exact repeats on a named aspect.
    actual_count = sum(len(get_annotations(aspect)) for record in records for aspect in record.aspects)
    assert 0.995 * annotation_count <= actual_count <= annotation_count


@pytest.mark.parametrize(
    ("corpus_file", "gold_file"),
    [("memd/Hotel/Dev.json", "en_hotels.dev"), ("memd/Restaurant/Dev.json", "en_restaurants.dev")],
)
def test_a_corpus_equals_its_independent_conversion(data, corpus_file, gold_file):
    lines = (data / f"opinion_sets/{gold_file}.jsonl").read_text(encoding="utf-8").splitlines()
    for record, expected in zip(read_records(data / corpus_file), map(json.loads, lines), strict=True):
        assert record.text == expected["text"]
        annotations = [annotation for aspect in record.aspects for annotation in get_annotations(aspect)]
        assert {json.dumps(annotation[:3]) for annotation in annotations} == {
            json.dumps([entry["aspect"], entry["opinion"], entry["label"]]) for entry in expected["gold"]
        }


def test_pyabsas_three_formats_give_the_same_examples(data):
    def list_examples(suffix):
        records = read_records(data / f"pyabsa_samples/Laptops_Test_Gold.xml.seg{suffix}")
        return [(compute_text_key(r.text), [(compute_text_key(a.aspect), a.label) for a in r.aspects]) for r in records]

    assert list_examples("") == list_examples(".inference")
    # PyABSA's own conversion misplaces or garbles ten of its 638 examples.
    assert sum(a != b for a, b in zip(list_examples(""), list_examples(".atepc"), strict=True)) == 10


@pytest.mark.parametrize(
    "name", ["ud_english_ewt/en_ewt-ud-dev.conllu", "ud_portuguese_bosque/pt_bosque-ud-dev.conllu"]
)
def test_a_treebanks_sentences_have_their_original_text_and_one_root(data, name):
    lines = (data / name).read_text(encoding="utf-8").split("\n")
    expected = [line.removeprefix("# text = ").split() for line in lines if line.startswith("# text = ")]
    records = list(read_records(data / name))
    assert [record.text.split() for record in records] == expected
    assert all(record.tree.heads.count(0) == 1 for record in records)


def test_arts_keeps_every_row_and_its_unit(data):
    rows = json.loads((data / "arts/rest_test_enriched.json").read_text(encoding="utf-8"))
    records = list(read_records(data / "arts/rest_test_enriched.json"))
    assert [record.fields["id"] for record in records] == list(rows)
    assert len({record.fields["arts_unit"] for record in records}) == 1120  # one for each Restaurant test aspect


def test_absapt_keeps_each_rows_id_beside_its_aspect(data):
    with (data / "absapt2022/test_task2.csv").open(encoding="utf-8", newline="") as file:
        rows = [(row["id"], row["aspect"].lower()) for row in csv.DictReader(file, delimiter=";")]
    records = read_records(data / "absapt2022/test_task2.csv")
    assert [(i, a.aspect.lower()) for r in records for i, a in zip(r.fields["ids"], r.aspects, strict=True)] == rows
