// The panel that lists the reviews behind a number.

const PAGE_SIZE = 25;
const MAX_EXCERPTS = 3;
const MAX_FACETS = 12;
const panel = document.getElementById("panel");
const panelSearch = document.getElementById("panel-search");

const isSet = (value) => value !== undefined && value !== ANY_TOPIC;
const selectsMentions = ({ topic, label, aspect, phrase }) => [topic, label, aspect, phrase].some(isSet);

function matchesMention(mention, { topic, label, aspect, phrase }) {
  return (
    (!isSet(topic) || mention[0] === topic) &&
    (!isSet(label) || mention[1] === label) &&
    (!isSet(aspect) || mention[2] === aspect) &&
    (!isSet(phrase) || mention.includes(phrase, 3))
  );
}

// A selection narrows the filtered reviews by any of: topic, label, aspect and phrase, which one mention must all
// have; the days from and to; column with segment; status; isRated; isUndated; and query. Without a status or a
// query, it has analysed reviews only.
function selectReviews(reviews, selection) {
  const { from, to, column, segment, status, isRated, isUndated, query } = selection;
  const needsMention = selectsMentions(selection);
  const selected = reviews.filter(
    (review) =>
      (isSet(status) ? review.status === status : query || isAnalysed(review)) &&
      isInDayRange(review.day, from, to) &&
      (!isSet(column) || review.segments[column] === segment) &&
      (!isRated || review.rating !== null) &&
      (!isUndated || review.day === null) &&
      (!needsMention || review.mentions.some((mention) => matchesMention(mention, selection))),
  );
  selected.sort((a, b) => b.day - a.day);
  if (!query) return selected;
  const compiled = compileQuery(query);
  for (const review of selected) {
    if (review.scoredQuery !== query) [review.scoredQuery, review.score] = [query, scoreReview(review, compiled)];
  }
  return selected.filter((review) => review.score).sort((a, b) => b.score - a.score);
}

function describeSelection(selection) {
  const { topic, aspect, phrase, column, segment, status, from, to } = selection;
  const names = [
    isSet(topic) && formatTopic(topic),
    isSet(aspect) && aspects[aspect].name,
    isSet(phrase) && `“${phrases[phrase]}”`,
    isSet(column) && translateName(vocabulary.segments[column][segment]),
    formatDayRange(from, to),
    isSet(status) && formatMessage(`status_${status}`),
    selection.isRated && formatMessage("with_rating"),
    selection.isUndated && formatMessage("without_date"),
  ];
  return [...new Set(names.filter(Boolean))].join(" › ") || formatMessage("reviews");
}

// Counts reviews by the values that `listValues` returns for their selected mentions, largest count first.
function countFacet(reviews, selection, listValues) {
  const counts = new Map();
  for (const review of reviews) {
    const values = review.mentions.filter((mention) => matchesMention(mention, selection)).flatMap(listValues);
    for (const value of new Set(values)) if (value >= 0) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
}

// One level of the path from label to topic, aspect and phrase. Choosing a value clears the `dependents`.
function createFacet(selection, name, dependents, listValues, formatValue) {
  const parent = { ...selection, ...Object.fromEntries([name, ...dependents].map((key) => [key, undefined])) };
  const entries = countFacet(selectReviews(view.reviews, parent), parent, listValues);
  if (!entries.length || (name === "aspect" && entries.length === 1 && !isSet(selection.aspect))) return null;
  const createChoice = ([value, count]) => {
    const isPressed = selection[name] === value;
    const choose = () => openSelection({ ...parent, [name]: isPressed ? undefined : value });
    const countElement = createElement("span.count", {}, formatNumber(count));
    return createToggle(`${name}-${value}`, isPressed, choose, formatValue(value), " ", countElement);
  };
  const choices = createElement("div.choices", { role: "group", "aria-label": formatMessage(name) });
  const showChoices = (limit) => {
    const showMore = () => {
      showChoices(limit * 5);
      choices.children[limit].focus();
    };
    const isChosen = ([value]) => value === selection[name];
    const shown = entries.filter((entry, index) => index < limit || isChosen(entry));
    const moreText = formatMessage("more", { count: entries.length - shown.length });
    const moreButton = shown.length < entries.length && createElement("button.action", { onclick: showMore }, moreText);
    setChildren(choices, shown.map(createChoice), moreButton);
  };
  showChoices(innerWidth < 600 ? MAX_FACETS / 2 : MAX_FACETS);
  return createElement("div.facet", {}, createElement("span.note", {}, formatMessage(name)), choices);
}

function createFacets(selection) {
  const { topic, aspect } = selection;
  const formatAspect = (index) => (aspects[index].isImplicit ? `“${aspects[index].name}”` : aspects[index].name);
  const formatLabel = (label) => `${labels[label].sign} ${getLabelName(label)}`;
  const aspectFacet = isSet(topic) && createFacet(selection, "aspect", ["phrase"], (m) => [m[2]], formatAspect);
  const hasPhrases = isSet(topic) && (isSet(aspect) || !aspectFacet);
  return [
    view.label < 0 && createFacet(selection, "label", [], (m) => [m[1]], formatLabel),
    !isSet(topic) && createFacet(selection, "topic", ["aspect", "phrase"], (m) => [m[0]], formatTopic),
    aspectFacet,
    hasPhrases && createFacet(selection, "phrase", [], (m) => m.slice(3), (index) => phrases[index]),
  ];
}

function createExcerpts(texts, selection, query) {
  const excerpts = [];
  for (const { text, spans } of texts) {
    const selectedSpans = spans.filter((span) => matchesMention(span.mention, selection));
    const hits = query ? findHits(text, query) : [];
    const anchors = hits.length ? hits : selectsMentions(selection) ? selectedSpans : [];
    const ranges = [];
    for (const anchor of anchors) {
      if (ranges.length === MAX_EXCERPTS) break;
      if (!ranges.some(({ start, end }) => start <= anchor.start && anchor.start < end)) ranges.push(findExcerpt(text, anchor));
    }
    excerpts.push(...ranges.map((range) => markExcerpt(text, range, selectedSpans, hits)));
  }
  if (excerpts.length) return excerpts;
  const { text, spans } = texts.find((item) => item.text.trim()) ?? texts[0];
  if (!text.trim()) return [formatMessage(`status_${NO_TEXT}`)];
  return [markExcerpt(text, findExcerpt(text, { start: 0, end: Math.min(text.length, EXCERPT_CONTEXT) }), spans)];
}

function createWholeReview(review, texts, query) {
  const paragraphs = texts.map(({ column, text, spans }) => [
    column && createNote(column),
    createElement("p.text", {}, markText(text, spans, query ? findHits(text, query) : [])),
  ]);
  const cells = Object.entries(review.quote.cells).filter(([, value]) => value);
  const createCell = ([name, value]) =>
    createElement("div", {}, createElement("dt", {}, name), createElement("dd", {}, value));
  return createElement("div.whole", {}, paragraphs, createElement("dl", {}, cells.map(createCell)));
}

function createReviewItem(review, selection, query) {
  const texts = listTexts(review);
  const facts = [
    formatMessage("review_number", { number: review.index + 1 }),
    review.day !== null && formatDay(review.day),
    review.rating !== null && `★ ${formatNumber(review.rating)}`,
    ...review.segments.map((segment, column) => translateName(vocabulary.segments[column][segment])),
    ...new Set(texts.map(({ error }) => error)),
  ];
  const excerpts = createExcerpts(texts, selection, query).map((excerpt) => createElement("span.excerpt", {}, excerpt));
  const summary = createElement("summary", {}, excerpts, createElement("span.note", {}, joinParts(facts, " · ")));
  const item = createElement("details.review", {}, summary);
  item.addEventListener("toggle", () => item.append(createWholeReview(review, texts, query)), { once: true });
  return item;
}

function createReviewList(reviews, selection) {
  const query = selection.query && compileQuery(selection.query);
  const list = createElement("div");
  const moreButton = createElement("button.action", { type: "button" });
  const appendPage = () => {
    const page = reviews.slice(list.children.length, list.children.length + PAGE_SIZE);
    const items = page.map((review) => createReviewItem(review, selection, query));
    list.append(...items);
    moreButton.hidden = list.children.length === reviews.length;
    moreButton.textContent = formatMessage("show_more", { count: reviews.length - list.children.length });
    return items;
  };
  moreButton.addEventListener("click", () => appendPage()[0].firstChild.focus());
  appendPage();
  return [list, moreButton];
}

// Spreadsheets expect semicolons where the decimal mark is a comma. The apostrophe keeps a cell from being a formula.
function downloadReviews(reviews, selection) {
  const columns = [...new Set(reviews.flatMap((review) => Object.keys(review.quote.cells)))];
  const listMentions = ({ text, spans }) =>
    spans
      .filter((span) => matchesMention(span.mention, selection))
      .map(({ start, end, mention }) => `${text.slice(start, end)} (${getLabelName(mention[1])})`);
  const rows = reviews.map((review) => {
    const texts = listTexts(review);
    const cells = columns.map((name) => (Object.hasOwn(review.quote.cells, name) ? review.quote.cells[name] : ""));
    return [...cells, texts.map(({ text }) => text).join("\n"), texts.flatMap(listMentions).join("; ")];
  });
  const quoteCell = (cell) => `"${cell.replace(/^(?=[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;
  const delimiter = formatDecimal(0.5).includes(",") ? ";" : ",";
  const lines = [[...columns, messages.text, messages.mentions], ...rows].map((row) => `${row.map(quoteCell).join(delimiter)}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  createElement("a", { href, download: `${describeSelection(selection).replaceAll(" › ", " - ")}.csv` }).click();
}

function describeShare(count, { topic, label, aspect, phrase, ...scope }) {
  const rate = computeRate(count, selectReviews(view.reviews, scope).length);
  return formatMessage("share", { share: formatShare(rate.share), total: rate.total, interval: formatInterval(rate) });
}

function renderPanel(selection) {
  const parts = ["title", "count", "body", "download"];
  const [title, count, body, downloadButton] = parts.map((part) => document.getElementById(`panel-${part}`));
  panelSearch.hidden = downloadButton.hidden = Boolean(selection.isSkipped);
  if (panelSearch.value.trim() !== (selection.query ?? "")) panelSearch.value = selection.query ?? "";
  if (selection.isSkipped) {
    const unlistedCount = settings.skippedRowCount - vocabulary.skippedRows.length;
    setChildren(title, formatMessage("skipped_rows", { count: settings.skippedRowCount }));
    setChildren(count, unlistedCount > 0 && formatMessage("not_listed", { count: unlistedCount }));
    setChildren(body, vocabulary.skippedRows.map((message) => createElement("p.review", {}, message)));
    return;
  }
  const reviews = selectReviews(view.reviews, selection);
  const quoted = reviews.filter((review) => review.quote);
  const isSampled = quoted.length < reviews.length || (selection.query && settings.quotedCount < allReviews.length);
  const facts = [
    createElement("b", {}, formatReviewCount(reviews.length)),
    isSet(selection.label) && getLabelName(selection.label),
    selectsMentions(selection) && !selection.query && reviews.length > 0 && describeShare(reviews.length, selection),
    view.filterDescription,
    reviews.length > 1 && (selection.query ? messages.best_first : settings.dateColumn && messages.newest_first),
    isSampled && formatMessage(selection.query ? "search_sampled" : "list_sampled", {
      count: selection.query ? settings.quotedCount : quoted.length,
    }),
  ];
  setChildren(title, describeSelection(selection));
  setChildren(count, joinParts(facts, " · "));
  setChildren(body, createFacets(selection), createReviewList(quoted, selection));
  downloadButton.onclick = () => downloadReviews(quoted, selection);
  body.scrollTop = 0;
}
