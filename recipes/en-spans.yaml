# Stage 2 of the English model. Most files of stage 1 mark only the targets of
# opinions, which lowers the recall of named aspects, so this short stage returns to SemEval-2014's convention.
extends: en-opinions.yaml
output_dir: runs/en-spans
model: runs/en-opinions
train_file:
  - {path: "{data}/semeval2014/xml/Restaurants_Train_v2.xml", augment: 0.3}
  - {path: "{data}/semeval2014/xml/Laptop_Train_v2.xml", augment: 0.2}
  - {path: "{data}/aste_v2/14res/train_triplets.txt", dev: false, spans: false}
  - {path: "{data}/aste_v2/14lap/train_triplets.txt", dev: false, spans: false}
  - {path: "{data}/mams/train.xml", spans: false, dev: false, sample: 800}
  - path: "{data}/reviews/en_apps.jsonl"
    labels: "{recipe_data}/review_labels/en_apps.jsonl"
    taxonomy: "{recipe_data}/taxonomies/apps.yaml"
    spans: false
    dev: false
    sample: 200
  - path: "{data}/reviews/en_airlines.jsonl"
    labels: "{recipe_data}/review_labels/en_airlines.jsonl"
    taxonomy: "{recipe_data}/taxonomies/airlines.yaml"
    spans: false
    dev: false
    sample: 200
  - path: "{data}/reviews/en_employers.jsonl"
    labels: "{recipe_data}/review_labels/en_employers.jsonl"
    taxonomy: "{recipe_data}/taxonomies/employers.yaml"
    spans: false
    dev: false
    sample: 200
  - path: "{data}/reviews/en_electronics.jsonl"
    labels: "{recipe_data}/review_labels/en_electronics.jsonl"
    taxonomy: "{recipe_data}/taxonomies/electronics.yaml"
    spans: false
    dev: false
    sample: 200
  - path: "{data}/reviews/en_kitchen.jsonl"
    labels: "{recipe_data}/review_labels/en_kitchen.jsonl"
    taxonomy: "{recipe_data}/taxonomies/kitchen.yaml"
    spans: false
    dev: false
    sample: 200
  - path: "{data}/reviews/en_products_tokenised.jsonl"
    labels: "{recipe_data}/review_labels/en_products_tokenised.jsonl"
    taxonomy: "{recipe_data}/taxonomies/products_tokenised.yaml"
    spans: false
    dev: false
    sample: 200
  - path: "{data}/reviews/en_local_businesses.jsonl"
    labels: "{recipe_data}/review_labels/en_local_businesses.jsonl"
    taxonomy: "{recipe_data}/taxonomies/local_businesses.yaml"
    spans: false
    dev: false
    sample: 200
  - path: "{data}/reviews/en_hotels.jsonl"
    labels: "{recipe_data}/review_labels/en_hotels.jsonl"
    taxonomy: "{recipe_data}/taxonomies/hotels.yaml"
    spans: false
    dev: false
    sample: 200
  - path: "{data}/reviews/en_restaurants.jsonl"
    labels: "{recipe_data}/review_labels/en_restaurants.jsonl"
    taxonomy: "{recipe_data}/taxonomies/restaurants.yaml"
    spans: false
    dev: false
    sample: 200
  - path: "{data}/reviews/en_clothing.jsonl"
    labels: "{recipe_data}/review_labels/en_clothing.jsonl"
    taxonomy: "{recipe_data}/taxonomies/clothing.yaml"
    spans: false
    dev: false
    sample: 200
validation_file: []
topic_sampling: {max_phrases: 5000}
learning_rate: 5.0e-5
head_learning_rate: 3.0e-4
save_strategy: "no"
