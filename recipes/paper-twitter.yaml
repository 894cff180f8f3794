extends: paper-common.yaml
output_dir: runs/paper/twitter
train_file: "{data}/twitter/train.raw"
test_file: "{data}/twitter/test.raw"
per_device_train_batch_size: 16
