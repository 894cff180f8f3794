# Stage 1 of the Portuguese model: trim the encoder, and learn to parse from the treebank alone.
extends: pt-common.yaml
output_dir: runs/pt-parser
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
encoder_config: {num_hidden_layers: 10, attention_probs_dropout_prob: 0.0}
vocabulary_size: 36000
vocabulary_file:
  - "{data}/absapt2022/train.csv"
  - "{data}/pt_mabsa/hotel/train.txt"
  - "{data}/pt_mabsa/restaurant/train.txt"
  - "{data}/semeval2014/xml/Restaurants_Train_v2.xml"
  - "{data}/semeval2014/xml/Laptop_Train_v2.xml"
  - "{recipe_data}/labelled_pt.jsonl"
  - "{recipe_data}/labelled_pt_hotels.jsonl"
  - "{recipe_data}/labelled_en.jsonl"
train_file: "{data}/ud_portuguese_bosque/pt_bosque-ud-train.conllu"
validation_file: {path: "{data}/ud_portuguese_bosque/pt_bosque-ud-dev.conllu", sample: 400}
validation_fraction: 0
learning_rate: 1.5e-4
head_learning_rate: 2.0e-3
layer_decay: 0.9
num_train_epochs: 2
