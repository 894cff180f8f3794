# The small model, from the labelled files and the teacher's labels on real reviews. It needs a GPU, and has not been
# run. One review in ten is excluded, for the check on one-star reviews.
extends: en-common.yaml
output_dir: runs/en-student
encoder: sentence-transformers/all-MiniLM-L6-v2
encoder_config: {attention_probs_dropout_prob: 0.0, hidden_dropout_prob: 0.05}
model_config: {dropout: 0.0, syntax_weight: 0.3, embedding_weight: 4.0}
parser: en
teacher: runs/en-teacher
teacher_share: 0.5
unlabelled_file:
  - {path: "{data}/reviews/en_apps.jsonl", exclude_every: 10, augment: 0.03}
  - {path: "{data}/reviews/en_airlines.jsonl", exclude_every: 10, augment: 0.03}
  - {path: "{data}/reviews/en_employers.jsonl", exclude_every: 10, augment: 0.03}
  - {path: "{data}/reviews/en_electronics.jsonl", exclude_every: 10, augment: 0.03}
  - {path: "{data}/reviews/en_laptops.jsonl", exclude_every: 10, augment: 0.15}
  - {path: "{data}/reviews/en_kitchen.jsonl", exclude_every: 10, augment: 0.03}
  - {path: "{data}/reviews/en_products_tokenised.jsonl", exclude_every: 10, augment: 0.03}
  - {path: "{data}/reviews/en_local_businesses.jsonl", exclude_every: 10, augment: 0.03}
  - {path: "{data}/reviews/en_hotels.jsonl", exclude_every: 10, augment: 0.03}
  - {path: "{data}/reviews/en_restaurants.jsonl", exclude_every: 10, augment: 0.15}
  - {path: "{data}/reviews/en_clothing.jsonl", exclude_every: 10, augment: 0.03}
  - {path: "{data}/unlabelled/en_restaurants.jsonl", augment: 0.15}
  - {path: "{data}/unlabelled/en_electronics.jsonl", augment: 0.1}
bf16: true
per_device_train_batch_size: 512
learning_rate: 4.0e-4
head_learning_rate: 1.5e-3
layer_decay: 0.92
warmup_steps: 0.04
num_train_epochs: 8
eval_strategy: "no"
save_strategy: "no"
save_half: true
