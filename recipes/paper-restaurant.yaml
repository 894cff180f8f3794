extends: paper-common.yaml
output_dir: runs/paper/restaurant
train_file: "{data}/semeval2014/seg/Restaurants_Train.xml.seg"
test_file: "{data}/semeval2014/seg/Restaurants_Test_Gold.xml.seg"
per_device_train_batch_size: 9  # sentences, which hold about the paper's 16 aspects
