from dataclasses import replace

import numpy as np
import pytest
import torch
from tiny import KINDS, predictor_of, tiny_encoder, tiny_model
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from lagcn import LAGCNError
from lagcn.aspects_lagcn import compute_mention_weights
from lagcn.modeling_lagcn import append_aspect
from lagcn.pairs_lagcn import split_rows
from lagcn.records_lagcn import Aspect, Record, Tree
from lagcn.tasks_lagcn import LABELS

TEXTS = ["The soup was cold, but the staff were kind about it. Nice soup bowl.", "Great battery life", "Bad room!"]
TERMS = ["soup", "battery life", "room"]


@pytest.fixture(scope="module")
def encoders(tmp_path_factory):
    return {kind: tiny_encoder(tmp_path_factory.mktemp(kind), kind) for kind in KINDS}


def compute_logits(model, tokenizer, texts=TEXTS, terms=TERMS):
    with torch.no_grad():
        return model(**tokenizer(texts, terms, padding=True, return_tensors="pt")).logits


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("config", [{}, {"global_features": "second_pass", "pooling": "mean", "graph_shape": "tree"}])
def test_every_encoder_ignores_padding_and_survives_saving(encoders, kind, config, tmp_path):
    model, tokenizer = tiny_model(encoders[kind], **config)
    together = compute_logits(model, tokenizer)
    alone = torch.cat([compute_logits(model, tokenizer, text, term) for text, term in zip(TEXTS, TERMS, strict=True)])
    assert together.shape == (3, 3)
    torch.testing.assert_close(together, alone, atol=1e-4, rtol=0)
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    loaded = AutoModelForSequenceClassification.from_pretrained(tmp_path), AutoTokenizer.from_pretrained(tmp_path)
    torch.testing.assert_close(compute_logits(*loaded), together)


def test_a_new_model_has_the_encoders_weights(encoders):
    model, _ = tiny_model(encoders["bert"])
    ids = torch.tensor([[0, 50, 60, 2]])
    torch.testing.assert_close(model.encoder(ids)[0], AutoModel.from_pretrained(encoders["bert"])(ids)[0])


@pytest.mark.parametrize("part", ["use_pruning", "use_lexical_attention", "use_gcn", "use_fusion"])
def test_a_disabled_part_ignores_the_input_that_only_it_uses(encoders, part):
    """Each change affects the full model's prediction through that one part."""
    config = {
        "graph_shape": "tree",
        "use_lexical_attention": part == "use_lexical_attention",
        "use_pruning": part == "use_pruning",
    }
    config["use_gcn"] = part != "use_fusion"
    text, words = "soup cold nice bread", ((0, 4), (5, 9), (10, 14), (15, 20))
    tree = Tree(words, ("NOUN", "ADJ", "ADJ", "NOUN"), (2, 0, 4, 2))
    changed_tree = {
        "use_pruning": replace(tree, tags=("NOUN", "ADJ", "ADJ", "X")),  # one noun, so no arc is cut
        "use_lexical_attention": replace(tree, tags=("NOUN", "DET", "ADJ", "NOUN")),
        "use_gcn": replace(tree, heads=(4, 0, 4, 2)),
        "use_fusion": tree,
    }[part]

    def is_affected(enabled):
        model, tokenizer = tiny_model(encoders["bert"], **config | {part: enabled})
        [before] = predictor_of(model, tokenizer)([Record(text, (Aspect("soup"),), tree=tree)])
        if part == "use_fusion":  # without the local features, only fusion can see the text
            model.gcn.linear.weight.data.zero_()
            [before] = predictor_of(model, tokenizer)([Record("soup warm nice bread", (Aspect("soup"),), tree=tree)])
        [after] = predictor_of(model, tokenizer)([Record(text, (Aspect("soup"),), tree=changed_tree)])
        return before.aspects[0].scores != after.aspects[0].scores

    assert is_affected(enabled=True) and not is_affected(enabled=False)


def test_the_second_pass_reads_what_the_encoders_own_tokenizer_makes_of_a_pair(encoders):
    _, tokenizer = tiny_model(encoders["bert"])
    rows = tokenizer(TEXTS[1:], TERMS[1:], return_tensors="pt")
    inputs, _ = split_rows(**rows, pad_token_id=tokenizer.pad_token_id)
    tokens = inputs["input_ids"], inputs["attention_mask"], inputs["word_ids"]
    (ids, mask, _), appended = append_aspect(tokens, inputs["mention_rows"], inputs["aspect_mask"])
    stock = AutoTokenizer.from_pretrained(encoders["bert"])(TEXTS[1:], TERMS[1:], return_token_type_ids=True)
    assert [row[keep > 0].tolist() for row, keep in zip(ids, mask, strict=True)] == stock["input_ids"]
    assert [row[keep > 0].tolist() for row, keep in zip(appended.long(), mask, strict=True)] == stock["token_type_ids"]


@pytest.mark.parametrize("middle", ["neutral", "mixed"])
def test_the_model_and_the_predictor_both_weigh_a_terms_mentions_by_their_polarity(encoders, middle):
    model, tokenizer = tiny_model(encoders["bert"])
    model.config.id2label, model.config.label2id = {0: "bad", 1: middle, 2: "good"}, {"bad": 0, middle: 1, "good": 2}
    mentions = tuple(Aspect("soup", start, start + 4) for start in (TEXTS[0].index("soup"), TEXTS[0].rindex("soup")))
    [record] = predictor_of(model, tokenizer)([Record(TEXTS[0], (Aspect("soup"), *mentions))])
    term, first, second = (torch.tensor(list(aspect.scores.values())) for aspect in record.aspects)
    share = (1 - first[1]) / (2 - first[1] - second[1]) if middle == "neutral" else 0.5
    torch.testing.assert_close(term, (share * first.log() + (1 - share) * second.log()).softmax(-1), atol=1e-3, rtol=0)
    torch.testing.assert_close(term, compute_logits(model, tokenizer)[0].softmax(-1), atol=1e-3, rtol=0)
    assert record.aspects[0].start == 4


def test_neutral_mentions_do_not_outweigh_a_polar_one(encoders):
    model, _ = tiny_model(encoders["bert"])
    mentions = [[-2.0, 0.0, 3.0], [-2.0, 3.0, -1.0], [-2.0, 3.0, -1.0]]
    assert torch.tensor(mentions).mean(0).argmax() == 1
    pooled = model.pool_mentions(torch.tensor(mentions), torch.zeros(3, dtype=torch.long))[0]
    assert pooled.argmax() == 2
    assert np.average(mentions, axis=0, weights=compute_mention_weights(mentions, LABELS)) == pytest.approx(
        pooled.tolist(), abs=1e-4
    )


def test_an_untrained_head_gives_no_output_and_requesting_it_is_an_error(encoders):
    predictor = predictor_of(*tiny_model(encoders["bert"], trained_heads=["syntax", "polarity"]))
    [record] = predictor([Record("Bad room", (Aspect("room"),))])
    assert record.aspects[0].label is not None and record.aspects[0].opinions is None
    with pytest.raises(LAGCNError, match="spans head was never trained"):
        list(predictor([Record("Bad room")]))


def test_the_tokenizer_refuses_an_aspect_that_is_not_in_the_text(encoders):
    with pytest.raises(LAGCNError, match="'parking' is not in the text"):
        tiny_model(encoders["bert"])[1]("Lovely terrace.", "parking")
