# A large teacher for en-student.yaml. It needs a GPU, and has not been run. It has no graph, so it needs no parser.
# Its encoder is a sentence embedder, so topic names that no file has start out meaningful.
extends: en-common.yaml
output_dir: runs/en-teacher
encoder: sentence-transformers/all-roberta-large-v1
model_config: {use_gcn: false, use_lexical_attention: false, fusion_size: 384, embedding_weight: 1.5}
heads: [spans, polarity, opinions, implicit, topics]
text_config: {ignore_case: false}
bf16: true
per_device_train_batch_size: 160
learning_rate: 5.0e-5
head_learning_rate: 5.0e-4
layer_decay: 0.96
freeze_embeddings: true
warmup_steps: 0.08
num_train_epochs: 3
eval_strategy: "no"
save_strategy: "no"
