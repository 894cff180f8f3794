// Decodes what views/report_data.py wrote.

const settings = JSON.parse(document.getElementById("settings").textContent);
const [HAS_OPINION, NO_OPINION, NO_TEXT, FAILED] = [0, 1, 2, 3];
const ANY_TOPIC = -1;

async function readBlock(id) {
  const binary = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  return text.split("\n").slice(0, -1);
}

const [vocabularyLine, ...reviewLines] = await readBlock("reviews-block");
const vocabulary = JSON.parse(vocabularyLine);
const { topics, labels, aspects, phrases } = vocabulary;

// One integer for a topic and a label. It sorts by topic, then by label.
const getKey = (topic, label) => (topic + 1) * labels.length + label;
const splitKey = (key) => [Math.floor(key / labels.length) - 1, key % labels.length];
const KEY_COUNT = getKey(topics.length, 0);

// A mention is [topic, label, aspect, ...phrases]. Its aspect is -1 if it is too rare to be named on the page.
const allReviews = reviewLines.map((line, index) => {
  const [status, day, rating, segments, mentions] = JSON.parse(line);
  const keys = new Set();
  for (const [topic, label] of mentions) keys.add(getKey(topic, label)).add(getKey(ANY_TOPIC, label));
  return { index, status, day, rating, segments, mentions, keys: [...keys], quote: null };
});
reviewLines.length = 0;

for (const line of await readBlock("quotes-block")) {
  const [index, cells, texts] = JSON.parse(line);
  allReviews[index].quote = { cells, texts };
}

const isAnalysed = (review) => review.status <= NO_OPINION;
const isRanked = (topic) => topic !== ANY_TOPIC && topics[topic].kind === "topic";
