# The full model of the ablation grid: our defaults on a small encoder, with only the polarity loss.
encoder: sentence-transformers/all-MiniLM-L6-v2
encoder_config: {attention_probs_dropout_prob: 0.0}
text_config: {split_sentences: false, window_pieces: 160}
heads: [polarity]
carry_parser: true
train_file: "{data}/semeval2014/seg/Restaurants_Train.xml.seg"
test_file:
  - "{data}/semeval2014/seg/Restaurants_Test_Gold.xml.seg"
  - "{data}/arts/rest_test_enriched.json"
validation_fraction: 0.15
freeze_embeddings: true
learning_rate: 1.5e-4
head_learning_rate: 1.0e-3
num_train_epochs: 4
metric_for_best_model: accuracy
save_only_model: true
