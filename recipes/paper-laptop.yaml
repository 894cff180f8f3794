extends: paper-common.yaml
output_dir: runs/paper/laptop
train_file: "{data}/semeval2014/seg/Laptops_Train.xml.seg"
test_file: "{data}/semeval2014/seg/Laptops_Test_Gold.xml.seg"
per_device_train_batch_size: 10  # sentences, which hold about the paper's 16 aspects
