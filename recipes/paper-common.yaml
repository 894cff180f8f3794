# The paper's model and settings. The trees come from a separate parser, which the checkpoint carries.
encoder: google-bert/bert-base-uncased
model_config: {global_features: second_pass, graph_shape: tree, pooling: mean, fusion_size: 768, attention_residual: false}
text_config: {split_sentences: false, window_pieces: 160}  # its data sets come one sentence or tweet at a time
heads: [polarity]
carry_parser: true
learning_rate: 2.0e-5
head_learning_rate: 2.0e-5
lr_scheduler_type: constant
warmup_steps: 0
weight_decay: 1.0e-5
coupled_decay: true
max_grad_norm: 0
train_sampling_strategy: random
num_train_epochs: 10
eval_strategy: steps
save_strategy: steps
eval_steps: 100  # a development split is small and a constant rate is noisy, so evaluate often
save_steps: 100
