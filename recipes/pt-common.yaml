# What the Portuguese recipes share. OATS must stay away from them: M-ABSA's hotel test file translates it.
test_file:
  - "{data}/absapt2022/test_task1.csv"
  - "{data}/absapt2022/test_task2.csv"
  - "{data}/pt_mabsa/hotel/test.txt"
  - "{data}/pt_mabsa/restaurant/test.txt"
  - "{data}/ud_portuguese_bosque/pt_bosque-ud-test.conllu"
  - "{data}/semeval2014/xml/Restaurants_Test_Gold.xml"
  - "{data}/semeval2014/xml/Laptops_Test_Gold.xml"
on_error: skip  # some of M-ABSA's terms are not in their translated sentences
heads: [syntax, spans, polarity, opinions]
bf16: true
per_device_train_batch_size: 32
freeze_embeddings: true  # keeps pieces that training never sees in step with the rest
join_words: [mas, mas, e, e, porém, já, ","]
text_config:
  plurals: [[s, ""], [res, r], [zes, z], [ses, s], [oes, ao], [aes, ao], [ns, m], [ais, al], [eis, el], [ois, ol]]
validation_fraction: 0.15
