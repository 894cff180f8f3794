"""Tiny random encoders and models, made on the spot."""

import json
import re
import string
from collections import Counter

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

from lagcn.predictor_lagcn import RecordPredictor
from lagcn.tasks_lagcn import TASK_NAMES
from lagcn.torch_backend_lagcn import TorchBackend
from lagcn.training.arguments import ModelArguments
from lagcn.training.models import build_initial_model
from lagcn.utils.paths import EXAMPLES_DIRECTORY

KINDS = ("bert", "roberta", "xlm-roberta", "modernbert")
SPECIAL = {"cls_token": "[CLS]", "pad_token": "[PAD]", "sep_token": "[SEP]", "unk_token": "[UNK]"}


def _tokenizer(kind):
    """Letters, and the beginnings of common words. The library's trainers break ties differently in each run."""
    lines = (EXAMPLES_DIRECTORY / "train.jsonl").read_text(encoding="utf-8").splitlines()
    text = " ".join(json.loads(line)["text"] for line in lines)
    common = [word for word, _ in Counter(re.findall("[a-z]+", text)).most_common(130)]
    starts = list(dict.fromkeys(word[:end] for word in common for end in range(1, len(word) + 1)))
    letters = list(string.ascii_letters + string.digits + string.punctuation)

    def build_vocabulary(*pieces):
        return {piece: token_id for token_id, piece in enumerate(dict.fromkeys([*SPECIAL.values(), *pieces]))}

    if kind == "bert":
        vocabulary = build_vocabulary(*letters, *(f"##{letter}" for letter in letters), *starts)
        tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
        tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    elif kind == "xlm-roberta":
        vocabulary = build_vocabulary("▁", *letters, *(f"▁{start}" for start in starts))
        tokenizer = Tokenizer(models.Unigram([(p, -1 - n / 1000) for p, n in vocabulary.items()], vocabulary["[UNK]"]))
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    else:
        vocabulary = build_vocabulary("Ġ", *letters, *(f"Ġ{start}" for start in starts))
        tokenizer = Tokenizer(models.BPE(vocabulary, [(f"Ġ{start[:-1]}", start[-1]) for start in starts]))
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.add_special_tokens(list(SPECIAL.values()))
    tokenizer.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]", pair="[CLS] $A [SEP] $B:1 [SEP]:1", special_tokens=[("[CLS]", 0), ("[SEP]", 2)]
    )
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, **SPECIAL)


def tiny_encoder(directory, kind="bert"):
    torch.manual_seed(0)
    tokenizer = _tokenizer(kind)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    ids = {"pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2, "cls_token_id": 0, "sep_token_id": 2}
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), initializer_range=0.2, **sizes, **ids)
    AutoModel.from_config(config).save_pretrained(directory)
    tokenizer.save_pretrained(directory)
    return directory


def tiny_model(encoder, **config):
    """An untrained model that answers as if trained, and its tokenizer."""
    settings = {
        "fusion_size": 24,
        "arc_size": 16,
        "use_implicit": True,
        "topic_size": 16,
        "trained_heads": TASK_NAMES,
        **config,
    }
    arguments = ModelArguments(encoder=str(encoder), model_config=settings, encoder_config={}, text_config={})
    model, tokenizer = build_initial_model(arguments, [])
    return model.eval(), tokenizer


def predictor_of(model, tokenizer):
    return RecordPredictor(tokenizer.segmenter, TorchBackend(model), model.config.to_dict())


def save_implicit_checkpoint(directory):
    """Save a tiny model that returns each sentence as one negative implicit entry, always with a topic if asked."""
    model, tokenizer = tiny_model(tiny_encoder(directory / "encoder"), topic_threshold=-1.0)
    with torch.no_grad():
        model.word_heads.spans.bias.copy_(torch.tensor([100.0, 0, 0]))
        model.word_heads.implicit.bias.copy_(torch.tensor([0, 50.0, 100]))
        model.polarity.bias[model.config.label2id["negative"]] = 100
    model.save_pretrained(directory / "model")
    tokenizer.save_pretrained(directory / "model")
    return directory / "model"
