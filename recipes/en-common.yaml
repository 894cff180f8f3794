# What the English recipes share: the sentences that must stay out of training, the development files,
# and the labelled files. The samples keep an epoch on a CPU under an hour.
test_file:
  - "{data}/semeval2014/xml/Restaurants_Test_Gold.xml"
  - "{data}/semeval2014/xml/Laptops_Test_Gold.xml"
  - "{data}/semeval2016/EN_REST_SB1_TEST.xml.gold"
  - "{data}/mams/test.xml"
  - "{data}/arts/rest_test_enriched.json"
  - "{data}/aste_v2/14res/test_triplets.txt"
  - "{data}/aste_v2/14lap/test_triplets.txt"
  - "{data}/aste_v2/15res/test_triplets.txt"
  - "{data}/aste_v2/16res/test_triplets.txt"
  - "{data}/twitter/test.raw"
  - "{data}/ud_english_ewt/en_ewt-ud-test.conllu"
  - "{data}/acos/laptop_quad_test.tsv"
  - "{data}/acos/rest16_quad_test.tsv"
  - "{data}/opener_hotels/test.json"
  - "{data}/phone_asqp/test.txt"
  - "{data}/memd/Books/Test.json"
  - "{data}/memd/Clothing/Test.json"
  - "{data}/memd/Hotel/Test.json"
  - "{data}/memd/Laptop/Test.json"
  - "{data}/memd/Restaurant/Test.json"
  - "{data}/dmaste/beauty/test.txt"
  - "{data}/dmaste/book/test.txt"
  - "{data}/dmaste/electronics/test.txt"
  - "{data}/dmaste/fashion/test.txt"
  - "{data}/dmaste/grocery/test.txt"
  - "{data}/dmaste/home/test.txt"
  - "{data}/oats/amazon_ff/test.txt"
  - "{data}/oats/coursera/test.txt"
  - "{data}/oats/hotels/test.txt"
  - "{data}/opinion_sets/en_products.test.jsonl"
  - "{data}/opinion_sets/en_opener.test.jsonl"
  - "{data}/opinion_sets/en_restaurants.test.jsonl"
  - "{data}/opinion_sets/en_hotels.test.jsonl"
  - "{data}/opinion_sets/en_clothing.test.jsonl"
  - "{data}/opinion_sets/en_phones.test.jsonl"
validation_file:
  - {path: "{data}/opinion_sets/en_products.dev.jsonl", sample: 250}
  - {path: "{data}/opinion_sets/en_opener.dev.jsonl", sample: 250}
  - {path: "{data}/opinion_sets/en_restaurants.dev.jsonl", sample: 250}
  - {path: "{data}/opinion_sets/en_hotels.dev.jsonl", sample: 250}
  - {path: "{data}/opinion_sets/en_clothing.dev.jsonl", sample: 250}
  - {path: "{data}/opinion_sets/en_phones.dev.jsonl", sample: 250}
validation_fraction: 0.08
train_file:
  # SemEval-2014 defines named aspects, and ASTE-V2 opinion words.
  - {path: "{data}/semeval2014/xml/Restaurants_Train_v2.xml", augment: 0.3}
  - {path: "{data}/semeval2014/xml/Laptop_Train_v2.xml", augment: 0.3}
  - {path: "{data}/aste_v2/14res/train_triplets.txt", dev: false, spans: false}
  - {path: "{data}/aste_v2/14res/dev_triplets.txt", dev: false, spans: false}
  - {path: "{data}/aste_v2/14lap/train_triplets.txt", dev: false, spans: false}
  - {path: "{data}/aste_v2/14lap/dev_triplets.txt", dev: false, spans: false}
  # Nearly half of MAMS's labels are neutral.
  - {path: "{data}/mams/train.xml", spans: false, dev: false, sample: 1800, label_weights: {neutral: 0.7}}
  # These label only the targets of opinions. In SemEval-2014's two domains they must not teach extraction.
  - &targets
    path: "{data}/opener_hotels/train.json"
    generic_targets: "{recipe_data}/generic_targets.txt"
    opinions: false
    dev: false
  - {<<: *targets, path: "{data}/dmaste/beauty/train.txt"}
  - {<<: *targets, path: "{data}/dmaste/electronics/train.txt"}
  - {<<: *targets, path: "{data}/dmaste/fashion/train.txt"}
  - {<<: *targets, path: "{data}/dmaste/home/train.txt"}
  - {<<: *targets, path: "{data}/memd/Books/Train.json", taxonomy: "{recipe_data}/taxonomies/corpus_books.yaml"}
  - {<<: *targets, path: "{data}/memd/Clothing/Train.json", taxonomy: "{recipe_data}/taxonomies/corpus_clothing.yaml"}
  - {<<: *targets, path: "{data}/memd/Hotel/Train.json", taxonomy: "{recipe_data}/taxonomies/corpus_hotels.yaml"}
  - {<<: *targets, path: "{data}/memd/Laptop/Train.json", taxonomy: "{recipe_data}/taxonomies/corpus_laptops.yaml", spans: false}
  - {<<: *targets, path: "{data}/memd/Restaurant/Train.json", taxonomy: "{recipe_data}/taxonomies/corpus_restaurants.yaml", spans: false}
  - {<<: *targets, path: "{data}/acos/rest16_quad_train.tsv", taxonomy: "{recipe_data}/taxonomies/corpus_restaurants.yaml", spans: false}
  - {<<: *targets, path: "{data}/oats/amazon_ff/train.txt", taxonomy: "{recipe_data}/taxonomies/corpus_groceries.yaml", sample: 2500}
  - {<<: *targets, path: "{data}/oats/coursera/train.txt", taxonomy: "{recipe_data}/taxonomies/corpus_courses.yaml", sample: 2500}
  - {<<: *targets, path: "{data}/oats/hotels/train.txt", taxonomy: "{recipe_data}/taxonomies/corpus_hotels.yaml", sample: 2500}
  # Real sentences, model-labelled: complaints told as facts, requests, sarcasm, and topics in eleven domains.
  - path: "{data}/reviews/en_apps.jsonl"
    labels: "{recipe_data}/review_labels/en_apps.jsonl"
    taxonomy: "{recipe_data}/taxonomies/apps.yaml"
    dev: false
    augment: 0.03
  - path: "{data}/reviews/en_airlines.jsonl"
    labels: "{recipe_data}/review_labels/en_airlines.jsonl"
    taxonomy: "{recipe_data}/taxonomies/airlines.yaml"
    dev: false
    augment: 0.03
  - path: "{data}/reviews/en_employers.jsonl"
    labels: "{recipe_data}/review_labels/en_employers.jsonl"
    taxonomy: "{recipe_data}/taxonomies/employers.yaml"
    dev: false
    augment: 0.03
  - path: "{data}/reviews/en_electronics.jsonl"
    labels: "{recipe_data}/review_labels/en_electronics.jsonl"
    taxonomy: "{recipe_data}/taxonomies/electronics.yaml"
    dev: false
    augment: 0.03
  - path: "{data}/reviews/en_laptops.jsonl"
    labels: "{recipe_data}/review_labels/en_laptops.jsonl"
    taxonomy: "{recipe_data}/taxonomies/laptops.yaml"
    spans: false
    dev: false
    augment: 0.03
  - path: "{data}/reviews/en_kitchen.jsonl"
    labels: "{recipe_data}/review_labels/en_kitchen.jsonl"
    taxonomy: "{recipe_data}/taxonomies/kitchen.yaml"
    dev: false
    augment: 0.03
  - path: "{data}/reviews/en_products_tokenised.jsonl"
    labels: "{recipe_data}/review_labels/en_products_tokenised.jsonl"
    taxonomy: "{recipe_data}/taxonomies/products_tokenised.yaml"
    dev: false
    augment: 0.03
  - path: "{data}/reviews/en_local_businesses.jsonl"
    labels: "{recipe_data}/review_labels/en_local_businesses.jsonl"
    taxonomy: "{recipe_data}/taxonomies/local_businesses.yaml"
    dev: false
    augment: 0.03
  - path: "{data}/reviews/en_hotels.jsonl"
    labels: "{recipe_data}/review_labels/en_hotels.jsonl"
    taxonomy: "{recipe_data}/taxonomies/hotels.yaml"
    dev: false
    augment: 0.03
  - path: "{data}/reviews/en_restaurants.jsonl"
    labels: "{recipe_data}/review_labels/en_restaurants.jsonl"
    taxonomy: "{recipe_data}/taxonomies/restaurants.yaml"
    spans: false
    dev: false
    augment: 0.03
  - path: "{data}/reviews/en_clothing.jsonl"
    labels: "{recipe_data}/review_labels/en_clothing.jsonl"
    taxonomy: "{recipe_data}/taxonomies/clothing.yaml"
    dev: false
    augment: 0.03
  # Model-written sentences: evaluative vocabulary, and topics in domains without real reviews.
  - {path: "{recipe_data}/labelled_en.jsonl", dev: false, sample: 500, augment: 0.5}
  - {path: "{recipe_data}/labelled_en_hospitality.jsonl", dev: false, sample: 500, augment: 0.5}
  - {path: "{recipe_data}/labelled_en_products.jsonl", dev: false, sample: 500, augment: 0.5}
  - {path: "{recipe_data}/written/en_attractions.jsonl", taxonomy: "{recipe_data}/taxonomies/attractions.yaml", dev: false}
  - {path: "{recipe_data}/written/en_banking.jsonl", taxonomy: "{recipe_data}/taxonomies/banking.yaml", dev: false}
  - {path: "{recipe_data}/written/en_beauty.jsonl", taxonomy: "{recipe_data}/taxonomies/beauty.yaml", dev: false}
  - {path: "{recipe_data}/written/en_cars.jsonl", taxonomy: "{recipe_data}/taxonomies/cars.yaml", dev: false}
  - {path: "{recipe_data}/written/en_delivery.jsonl", taxonomy: "{recipe_data}/taxonomies/delivery.yaml", dev: false}
  - {path: "{recipe_data}/written/en_films.jsonl", taxonomy: "{recipe_data}/taxonomies/films.yaml", dev: false}
  - {path: "{recipe_data}/written/en_games.jsonl", taxonomy: "{recipe_data}/taxonomies/games.yaml", dev: false}
  - {path: "{recipe_data}/written/en_gym.jsonl", taxonomy: "{recipe_data}/taxonomies/gym.yaml", dev: false}
  - {path: "{recipe_data}/written/en_healthcare.jsonl", taxonomy: "{recipe_data}/taxonomies/healthcare.yaml", dev: false}
  - {path: "{recipe_data}/written/en_insurance.jsonl", taxonomy: "{recipe_data}/taxonomies/insurance.yaml", dev: false}
  - {path: "{recipe_data}/written/en_online_shop.jsonl", taxonomy: "{recipe_data}/taxonomies/online_shop.yaml", dev: false}
  - {path: "{recipe_data}/written/en_rentals.jsonl", taxonomy: "{recipe_data}/taxonomies/rentals.yaml", dev: false}
  - {path: "{recipe_data}/written/en_software.jsonl", taxonomy: "{recipe_data}/taxonomies/software.yaml", dev: false}
  - {path: "{recipe_data}/written/en_telecom.jsonl", taxonomy: "{recipe_data}/taxonomies/telecom.yaml", dev: false}
  - {path: "{recipe_data}/written/en_trains.jsonl", taxonomy: "{recipe_data}/taxonomies/trains.yaml", dev: false}
  - {path: "{recipe_data}/written/en_utilities.jsonl", taxonomy: "{recipe_data}/taxonomies/utilities.yaml", dev: false}
on_error: skip  # a few rows of the public files have invalid spans
join_words: [but, but, and, and, though, while, ","]
