# Stage 3 of the Portuguese model, which is bundled as checkpoints/pt.
extends: pt-common.yaml
output_dir: runs/pt
model: runs/pt-parser
teacher: runs/pt-teacher
train_file:
  - path: "{data}/absapt2022/train.csv"
    repeat: 2
    teacher_share: 0.4
    label_weights: {negative: 2.0, neutral: 1.6, positive: 0.6}
  # A quarter of this file was never labelled, which would teach the model to miss aspects.
  - {path: "{data}/pt_mabsa/hotel/train.txt", dev: false, empty: false, repeat: 2}
  - {path: "{data}/pt_mabsa/restaurant/train.txt", dev: false}
  # The teacher brings the model-labelled hotel sentences closer to how people labelled real ones.
  - {path: "{data}/model_labelled/labelled_pt_reviews.jsonl", dev: false, teacher_share: 0.7}
  - {path: "{data}/model_labelled/labelled_pt_travel.jsonl", dev: false, teacher_share: 0.7, augment: 0.25}
  - {path: "{recipe_data}/labelled_pt_hotels.jsonl", dev: false, teacher_share: 0.5, augment: 0.5}
  - {path: "{recipe_data}/labelled_pt_stays_1.jsonl", dev: false, teacher_share: 0.5, augment: 0.4}
  - {path: "{recipe_data}/labelled_pt_stays_2.jsonl", dev: false, teacher_share: 0.5, augment: 0.4}
  - {path: "{recipe_data}/labelled_pt_products.jsonl", augment: 0.4}
  - {path: "{recipe_data}/labelled_pt.jsonl", augment: 0.5}
  - {path: "{data}/aste_v2/14res/train_triplets.txt", dev: false, sample: 600}
  - {path: "{data}/aste_v2/14lap/train_triplets.txt", dev: false, sample: 400}
  - {path: "{data}/ud_portuguese_bosque/pt_bosque-ud-train.conllu", dev: false, sample: 1500}
validation_file:
  - {path: "{data}/pt_mabsa/hotel/dev.txt", empty: false}
  - {path: "{data}/ud_portuguese_bosque/pt_bosque-ud-dev.conllu", sample: 300}
learning_rate: 1.3e-4
head_learning_rate: 7.0e-4
layer_decay: 0.9
warmup_steps: 0.05
num_train_epochs: 4
save_half: true
