# Stage 2 of the Portuguese model: a large teacher of polarity alone. It has no graph, so it needs no parser.
extends: pt-common.yaml
output_dir: runs/pt-teacher
encoder: FacebookAI/xlm-roberta-large
encoder_config: {attention_probs_dropout_prob: 0.0}
model_config: {use_gcn: false, use_lexical_attention: false, fusion_size: 384}
heads: [polarity]
train_file:
  # Two thirds of ABSAPT's labels are positive, and its measure is balanced accuracy.
  - {path: "{data}/absapt2022/train.csv", label_weights: {negative: 2.0, neutral: 1.8, positive: 0.55}}
  - {path: "{data}/model_labelled/labelled_pt_travel.jsonl", dev: false, sample: 1400}
  - {path: "{recipe_data}/labelled_pt_stays_1.jsonl", dev: false, sample: 400}
  - {path: "{recipe_data}/labelled_pt_products.jsonl", dev: false, sample: 200}
per_device_train_batch_size: 20
learning_rate: 2.5e-5
head_learning_rate: 3.0e-4
layer_decay: 0.96
num_train_epochs: 3
save_only_model: true
