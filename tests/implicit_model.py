"""A tiny model with every task, whose heads are biased so that each word is a positive implicit aspect."""

import torch
from tiny import tiny_encoder, tiny_model

from lagcn.decoding_lagcn import BEGIN, OUTSIDE


def build_implicit_model(encoder_directory):
    model, tokenizer = tiny_model(tiny_encoder(encoder_directory), topic_threshold=-1.0)
    with torch.no_grad():
        model.word_heads.spans.bias[OUTSIDE] = model.word_heads.implicit.bias[BEGIN] = 50
        model.polarity.bias[model.config.label2id["positive"]] = 2
    return model, tokenizer
