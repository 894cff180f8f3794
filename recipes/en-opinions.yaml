# Stage 1 of the English model: one epoch on the labelled files, which takes about an hour on one CPU core.
# It starts from the English model of release 0.2.0; docs/training.md has the command that extracts it.
extends: en-common.yaml
output_dir: runs/en-opinions
model: runs/0.2.0/checkpoints/en
text_config: {text_version: 2, ignore_case: true}
encoder_config: {hidden_dropout_prob: 0.0}
model_config: {dropout: 0.0, embedding_weight: 0.3, syntax_weight: 0.2}
topic_sampling: {other_topics: 0.5, distilled_phrases: 0.2, max_tokens: 5, max_phrases: 22000, max_words: 1000}
freeze_embeddings: true
per_device_train_batch_size: 48
learning_rate: 2.0e-4
head_learning_rate: 1.5e-3
layer_decay: 0.9
warmup_steps: 0.04
num_train_epochs: 1
eval_strategy: "no"
save_strategy: steps
save_steps: 200
save_half: true
