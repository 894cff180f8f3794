# A first English parser, from the treebank alone. It can stand in for the bundled model as --parser.
extends: en-common.yaml
output_dir: runs/en-parser
encoder: sentence-transformers/all-MiniLM-L6-v2
encoder_config: {attention_probs_dropout_prob: 0.0}
train_file: "{data}/ud_english_ewt/en_ewt-ud-train.conllu"
validation_file: {path: "{data}/ud_english_ewt/en_ewt-ud-dev.conllu", sample: 600}
learning_rate: 2.5e-4
head_learning_rate: 2.0e-3
layer_decay: 0.9
freeze_embeddings: true
validation_fraction: 0
bf16: true
per_device_train_batch_size: 32
num_train_epochs: 3
