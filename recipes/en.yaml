# Stage 3 of the English model, which is bundled as checkpoints/en. Run it with python -m lagcn.training.topic_head.
extends: en-common.yaml
output_dir: runs/en
model: runs/en-spans
per_device_train_batch_size: 512
head_learning_rate: 2.0e-3
weight_decay: 0.1
num_train_epochs: 14
save_half: true
