// The sections of the page. Each takes the `view` that `computeView` returns.

const SHORT_LIST_LENGTHS = { ranking: 8, trends: 6, segments: 12, ratings: 8, findings: 3, quotes: 3, heatmap: 6, phrases: 4 };
const MIN_LARGE_TOPIC_REVIEWS = 20;
const expandedLists = new Set();

// Returns the rows to show, and a button that shows or hides the rest.
function limitRows(id, rows, limit) {
  if (rows.length <= limit + 1) return [rows, null];
  const isExpanded = expandedLists.has(id);
  const toggleList = () => {
    expandedLists[isExpanded ? "delete" : "add"](id);
    renderPage(true);
  };
  const text = isExpanded ? messages.show_fewer : formatMessage("show_all", { count: rows.length });
  const button = createElement("button.action.expand", { id, "aria-expanded": isExpanded, onclick: toggleList }, text);
  if (isExpanded) return [rows, button];
  const printNote = createElement("p.note.print-only", {}, formatMessage("not_listed", { count: rows.length - limit }));
  return [rows.slice(0, limit), [button, printNote]];
}

function createSection(id, title, description, controls, ...content) {
  const heading = createElement("div", {}, createElement("h2", {}, title), createNote(description));
  const style = view.focusLabel < 0 ? null : getLabelStyle(view.focusLabel);
  return createElement("section", { id, style }, createElement("div.heading", {}, heading, controls), content);
}

const listShownLabels = () =>
  view.label >= 0
    ? [view.label]
    : [...labels.keys()]
        .filter((label) => labels[label].name !== "neutral")
        .sort((a, b) => (b === view.focusLabel) - (a === view.focusLabel));
const getRanking = (label) => view.summary.rankings[labels[label].name];
const isRankedRow = (row) => row.kind === "topic";

function createTotals({ summary }) {
  const createTotal = (selection, value, caption, style) =>
    createElement("div.total", { style }, createLink(selection, createElement("b", {}, value), createElement("span", {}, caption)));
  const labelTotals = listShownLabels().slice(0, 3).map((label) => {
    const rate = summary.labels[labels[label].name];
    const caption = `${formatLabelMessage("with", label)} (${formatNumber(rate.count)})`;
    return createTotal({ label }, formatShare(rate.share), caption, getLabelStyle(label));
  });
  const createStatusLink = (status, count) =>
    count > 0 && createLink({ status }, formatMessage(`status_count_${status}`, { count }));
  const exceptions = [
    createStatusLink(NO_OPINION, summary.no_opinion_count),
    createStatusLink(NO_TEXT, summary.no_text_count),
    createStatusLink(FAILED, summary.failed_count),
    settings.skippedRowCount > 0 &&
      createLink({ isSkipped: true }, formatMessage("skipped_rows", { count: settings.skippedRowCount })),
  ];
  return [
    createElement(
      "div.totals",
      {},
      createTotal({}, formatNumber(summary.analysed_count), formatMessage("analysed", { count: summary.analysed_count })),
      labelTotals,
      summary.rated_count > 0 && createTotal({ isRated: true }, formatDecimal(summary.mean_rating), messages.mean_rating),
    ),
    createElement("p.note.coverage", {}, joinParts(exceptions, " · ")),
  ];
}

function describeChange(topic, change) {
  const since = parseIsoDate(change.since);
  const label = view.focusLabel;
  return fillMessage(change.direction, {
    before: createLink({ topic, label, to: since - 1 }, formatShare(change.before.share)),
    after: createLink({ topic, label, from: since }, formatShare(change.after.share)),
    since: formatPeriod(since, view.summary.period),
  });
}

const getChangeSize = ({ change }) => (change ? Math.abs(change.after.share - change.before.share) : 0);
const getRatingUnit = () => messages[allReviews.some((review) => review.rating > 5) ? "points" : "stars"];

// The associations of the focus label, with the largest contribution to the mean rating first.
function listAssociations({ summary, focusLabel }) {
  const rows = summary.rating_associations.filter((row) => row.labelIndex === focusLabel);
  return summary.focus_label === "positive" ? rows.reverse() : rows;
}

function createFindings({ summary, focusLabel: label }) {
  const createCard = (title, rows, emptyMessage) => {
    const createItem = ([selection, name, detail]) =>
      createElement("li", {}, createLink(selection, createElement("b", {}, name)), createElement("span", {}, detail));
    const items = rows.slice(0, SHORT_LIST_LENGTHS.findings).map(createItem);
    const remainder = rows.length - items.length;
    return createElement(
      "div.finding",
      {},
      createElement("h2", {}, title),
      items.length ? createElement("ul", {}, items) : createNote(emptyMessage),
      remainder > 0 && createNote(formatMessage("more_below", { count: remainder })),
    );
  };
  const leaders = getRanking(label).filter(isRankedRow).slice(0, SHORT_LIST_LENGTHS.findings);
  const leaderRows = leaders.map(({ topicIndex: topic, rate }) => [
    { topic, label },
    formatTopic(topic),
    `${formatShare(rate.share)}, ${formatFraction(rate)}`,
  ]);
  const riseRows = summary.trends
    .filter(({ change }) => change?.direction === "rise")
    .sort((a, b) => getChangeSize(b) - getChangeSize(a))
    .map(({ topicIndex: topic, change }) => [
      { topic, label, from: parseIsoDate(change.since) },
      formatTopic(topic, label),
      describeChange(topic, change),
    ]);
  const segmentRows = listSegmentAlerts(summary).map(({ topicIndex: topic, columnIndex: column, row }) => [
    { topic, label, column, segment: row.segmentIndex },
    `${translateName(row.segment)}: ${formatTopic(topic, label)}`,
    formatMessage("versus_rest", { share: formatShare(row.rate.share), rest: formatShare(row.rest.share) }),
  ]);
  const sign = summary.focus_label === "positive" ? 1 : -1;
  const ratingRows = listAssociations(view)
    .filter((row) => row.is_significant && sign * row.difference > 0)
    .map(({ topicIndex: topic, difference, rate }) => [
      { topic, label, isRated: true },
      formatTopic(topic),
      formatMessage("association", { difference: formatSigned(difference), unit: getRatingUnit(), share: formatShare(rate.share) }),
    ]);
  const cards = [
    summary.period && createCard(formatLabelMessage("rising", label), riseRows, messages.no_rise),
    summary.segments.length > 0 && createCard(formatLabelMessage("outliers", label), segmentRows, messages.no_outlier),
    summary.rated_count > 0 && createCard(messages[sign > 0 ? "higher_ratings" : "lower_ratings"], ratingRows, messages.no_association),
  ].filter(Boolean);
  if (!cards.length) return null; // the first card alone would repeat the ranking below it
  const leaderCard = createCard(formatLabelMessage("leaders", label), leaderRows, messages.none);
  return createElement("div.findings", { style: getLabelStyle(label) }, leaderCard, cards);
}

// The segments that are significantly above the rest. Each segment's largest excess comes before any second one.
function listSegmentAlerts(summary) {
  const getExcess = ({ row }) => (row.rate.share - row.rest.share) * Math.sqrt(row.rate.total);
  const alertCounts = new Map();
  const alerts = summary.segments
    .flatMap((ranking) => ranking.segments.filter((row) => row.is_significant).map((row) => ({ ...ranking, row })))
    .sort((a, b) => getExcess(b) - getExcess(a));
  for (const alert of alerts) {
    const key = `${alert.columnIndex} ${alert.row.segmentIndex}`;
    alert.rank = alertCounts.get(key) ?? 0;
    alertCounts.set(key, alert.rank + 1);
  }
  return alerts.sort((a, b) => a.rank - b.rank);
}

// A sentence of moderate length that has the topic's commonest phrase.
function createQuotation(selection) {
  const candidates = selectReviews(view.reviews, selection).filter((review) => review.quote).slice(0, PAGE_SIZE);
  const excerpts = candidates.flatMap(listTexts).flatMap(({ text, spans }) =>
    spans
      .filter((span) => matchesMention(span.mention, selection))
      .map((span) => ({ text, span, range: findExcerpt(text, span) })),
  );
  const getDistance = ({ range }) => Math.abs(range.end - range.start - 65);
  const [best] = excerpts.sort((a, b) => getDistance(a) - getDistance(b));
  return best && createElement("blockquote", {}, markExcerpt(best.text, best.range, [best.span]));
}

// A phrase that occurs once says little about a large topic, so the topic's commonest aspects take its position.
function createPhraseLinks(row, label) {
  const selection = { topic: row.topicIndex, label };
  const isTopicName = (aspect) => !aspect || aspect === row.topic.toLowerCase();
  const minCount = row.rate.count >= MIN_LARGE_TOPIC_REVIEWS ? 2 : 1;
  const entries = row.phrases
    .filter((phrase) => phrase.review_count >= minCount)
    .map(({ aspectIndex, phraseIndex, aspect, opinion, review_count }) => [
      { aspect: aspectIndex, phrase: phraseIndex },
      isTopicName(aspect) ? opinion : `${aspect}: ${opinion}`,
      review_count,
    ]);
  if (entries.length < SHORT_LIST_LENGTHS.phrases && vocabulary.hasTopics) {
    const isNew = ([aspect]) => !isTopicName(aspects[aspect].name) && !entries.some(([own]) => own.aspect === aspect);
    const aspectCounts = countFacet(selectReviews(view.reviews, selection), selection, (mention) => [mention[2]]);
    const commonest = aspectCounts.filter(([, count]) => count >= minCount).filter(isNew).slice(0, SHORT_LIST_LENGTHS.phrases);
    entries.push(...commonest.map(([aspect, count]) => [{ aspect }, aspects[aspect].name, count]));
  }
  return entries
    .slice(0, SHORT_LIST_LENGTHS.phrases)
    .sort((a, b) => b[2] - a[2])
    .map(([own, words, count]) =>
      createLink({ ...selection, ...own }, words, " ", createElement("span.count", {}, formatNumber(count))),
    );
}

function createRankingRow(row, label, maximum, hasQuotation) {
  const { topicIndex: topic, rate } = row;
  const getSelection = (phrase) => ({ topic, label, aspect: phrase?.aspectIndex, phrase: phrase?.phraseIndex });
  const phraseLinks = row.kind !== "other" && createPhraseLinks(row, label);
  const link = createLink(
    { topic, label },
    createElement("b.name", {}, formatTopic(topic)),
    isRankedRow(row) ? createBar(rate.share, rate, 0, maximum) : createElement("span"),
    createElement("b.share", {}, formatShare(rate.share)),
    createElement("span.count", {}, formatReviewCount(rate.count)),
  );
  link.title = formatMessage("interval_title", { interval: formatInterval(rate) });
  const quotation = hasQuotation && createQuotation(getSelection(row.phrases[0]));
  return createElement("li", {}, link, createElement("div.phrases", {}, phraseLinks), quotation);
}

function createRankings() {
  const cards = listShownLabels().map((label) => {
    const ranked = getRanking(label).filter(isRankedRow);
    const maximum = ranked[0]?.rate.high;
    const [rows, expandButton] = limitRows(`ranking-${label}`, ranked, SHORT_LIST_LENGTHS.ranking);
    const unranked = getRanking(label).filter((row) => !isRankedRow(row));
    const items = rows.map((row, index) => createRankingRow(row, label, maximum, index < SHORT_LIST_LENGTHS.quotes));
    return createElement(
      "div.card.ranking",
      { style: getLabelStyle(label), "data-label": labels[label].name },
      createElement("h3", { "data-sign": labels[label].sign }, formatLabelMessage("ranking", label)),
      items.length ? createElement("ol", {}, items) : createNote(messages.none),
      expandButton,
      unranked.length > 0 && [
        createElement("h4", {}, messages.unranked),
        createElement("ul", {}, unranked.map((row) => createRankingRow(row, label, maximum, false))),
      ],
    );
  });
  const description = messages[vocabulary.hasTopics ? "rankings_by_topic" : "rankings_by_aspect"];
  return createSection("rankings", messages.rankings_title, description, null, createElement("div.columns", {}, cards));
}

function createTrends({ summary, analysed, focusLabel: label }) {
  if (!summary.period) return null;
  const periodNames = ["week", "month", "quarter", ...(summary.period === "year" ? ["year"] : [])];
  const period = periodNames.includes(state.get("period")) ? state.get("period") : summary.period;
  const getPriority = (trend) => (trend.topicIndex === ANY_TOPIC ? 3 : { rise: 2, fall: 1 }[trend.change?.direction] ?? 0);
  const ordered = [...summary.trends].sort((a, b) => getPriority(b) - getPriority(a));
  const limit = Math.max(SHORT_LIST_LENGTHS.trends, 3 * Math.ceil(ordered.filter(getPriority).length / 3));
  const [trends, expandButton] = limitRows("all-trends", ordered, limit);
  const { starts, totals, counts } = countByPeriod(analysed, period, trends.map((trend) => trend.topicIndex), label);
  const cards = trends.map(({ topicIndex: topic, change }, position) => {
    const rates = totals.map((total, index) => computeRate(counts[position][index], total));
    const readout = createElement("p.note.readout");
    return createElement(
      "div.card.trend",
      { "data-change": change?.direction },
      createElement("h3", {}, createLink({ topic, label }, formatTopic(topic, label))),
      createElement("p.note.change", {}, change ? describeChange(topic, change) : messages.no_change),
      createTrendChart({ topic, label, starts, rates, period, change }, readout),
      readout,
    );
  });
  const toggles = periodNames.map((name) =>
    createToggle(`period-${name}`, name === period, () => updateState({ period: name }), messages[name]),
  );
  const undatedCount = summary.analysed_count - summary.dated_count;
  return createSection(
    "trends",
    formatLabelMessage("trends_title", label),
    formatMessage("trends_description", { what: formatLabelMessage("with", label), period: messages[period].toLowerCase() }),
    createElement("div.choices.controls", {}, toggles),
    createElement("div.charts", {}, cards),
    expandButton,
    undatedCount > 0 && createNote(createLink({ isUndated: true }, formatMessage("undated", { count: undatedCount }))),
  );
}

// For each of a few topics, a function that returns a segment's shaded cell. Topics with an alert come first.
function listHeatmapColumns(column, selectedTopic) {
  const label = view.focusLabel;
  const hasAlert = ({ segments }) => segments.some((row) => row.is_significant);
  const rankings = view.summary.segments
    .filter(({ columnIndex, topicIndex }) => columnIndex === column && ![ANY_TOPIC, selectedTopic].includes(topicIndex))
    .sort((a, b) => hasAlert(b) - hasAlert(a));
  return rankings.slice(0, SHORT_LIST_LENGTHS.heatmap).map(({ topicIndex: topic, segments }) => {
    const rowBySegment = new Map(segments.map((row) => [row.segmentIndex, row]));
    const createCell = (segment) => {
      const { rate, rest, is_significant } = rowBySegment.get(segment);
      // Shade by the excess in standard errors, so that a small segment's noise stays pale.
      const overall = (rate.count + rest.count) / (rate.total + rest.total);
      const excess = (rate.share - overall) / Math.sqrt((overall * (1 - overall)) / rate.total) || 0;
      const style = `--shade:${is_significant ? 40 : Math.min(20, Math.max(0, 7 * excess))}%`;
      const text = is_significant ? createElement("b", {}, `▲ ${formatShare(rate.share)}`) : formatShare(rate.share);
      return createElement("td.heat", { style, title: formatFraction(rate) }, createLink({ topic, label, column, segment }, text));
    };
    return { heading: createElement("th.heat", { scope: "col" }, formatTopic(topic)), createCell };
  });
}

function createSegmentTable({ columnIndex: column, topicIndex: topic, segments }, isTested) {
  const label = view.focusLabel;
  const isLarge = ({ rate }) => rate.total >= settings.minSegmentReviews;
  const maximum = Math.max(...(segments.some(isLarge) ? segments.filter(isLarge) : segments).map(({ rate }) => rate.high));
  const [rows, expandButton] = limitRows(`segments-${column}`, segments, SHORT_LIST_LENGTHS.segments);
  const heatmapColumns = listHeatmapColumns(column, topic);
  const tableRows = rows.map((row) => {
    const { rate, segmentIndex: segment } = row;
    const badge = isTested && row.is_significant && createElement("span.badge", {}, messages.above_rest);
    const tableRow = createTableRow(
      [translateName(row.segment), " ", badge, !isLarge(row) && createElement("span.note", {}, messages.few_reviews)],
      createBar(rate.share, rate, 0, maximum),
      [createLink({ topic, label, column, segment }, createElement("b", {}, formatShare(rate.share))), " ", createElement("span.note", {}, formatInterval(rate))],
      fillMessage("short_fraction", {
        part: createLink({ topic, label, column, segment }, formatNumber(rate.count)),
        total: createLink({ column, segment }, formatNumber(rate.total)),
      }),
    );
    tableRow.classList.toggle("muted", !badge);
    tableRow.append(...heatmapColumns.map(({ createCell }) => createCell(segment)));
    return tableRow;
  });
  const table = createTable([settings.groupBy[column], "", formatTopic(topic, label), messages.reviews], tableRows);
  table.rows[0].append(...heatmapColumns.map(({ heading }) => heading));
  return createElement("div.card.segments", {}, table, expandButton);
}

function createSegments({ summary, analysed, focusLabel: label }) {
  if (!summary.segments.length) return null;
  const choices = [ANY_TOPIC, ...getRanking(label).map((row) => row.topicIndex)];
  const topic = choices.find((choice) => getTopicName(choice) === state.get("topic")) ?? ANY_TOPIC;
  const tested = summary.segments.filter((ranking) => ranking.topicIndex === topic);
  const alerts = listSegmentAlerts(summary);
  const selectTopic = (choice) => updateState({ topic: getTopicName(choice) });
  const options = choices.map((choice) =>
    createElement("option", { value: choice, selected: choice === topic ? "" : null }, formatTopic(choice, label)),
  );
  const select = createElement("select", { id: "segment-topic", onchange: (event) => selectTopic(Number(event.target.value)) }, options);
  const tables = (tested.length ? tested : rankSegments(analysed, [topic], label)).map((ranking) =>
    createSegmentTable(ranking, tested.length > 0),
  );
  const alertTopics = [...new Set(alerts.map((alert) => alert.topicIndex))];
  const shortcuts = alertTopics.map((choice) => {
    const names = alerts.filter((alert) => alert.topicIndex === choice).map(({ row }) => translateName(row.segment));
    const listed = names.slice(0, 3).join(", ") + (names.length > 3 ? ` +${names.length - 3}` : "");
    return createToggle(`alert-${choice}`, choice === topic, () => selectTopic(choice), `${formatTopic(choice, label)}: ${listed}`);
  });
  return createSection(
    "segments",
    topic === ANY_TOPIC ? messages.segments_title : `${messages.segments_title} ${formatTopic(topic)}`,
    formatMessage("segments_description", { what: formatLabelMessage("with", label) }),
    createElement("label.controls", {}, `${messages.topic} `, select),
    shortcuts.length > 0 && createElement("div.choices.alerts", {}, createElement("span.note", {}, messages.alerts), shortcuts),
    tables,
  );
}

function createRatings({ summary, focusLabel: label }) {
  if (!summary.rated_count || labels[label].name === "neutral") return null;
  const associations = listAssociations(view);
  const [rows, expandButton] = limitRows("all-ratings", associations, SHORT_LIST_LENGTHS.ratings);
  const [min, max] = [Math.min(0, ...rows.map((row) => row.low)), Math.max(0, ...rows.map((row) => row.high))];
  const tableRows = rows.map((row) => {
    const selection = { topic: row.topicIndex, label, isRated: true };
    const interval = formatMessage("range", { from: formatSigned(row.low), to: formatSigned(row.high) });
    const tableRow = createTableRow(
      [createLink(selection, row.topic), " ", !row.is_significant && createElement("span.note", {}, messages.uncertain)],
      createBar(row.difference, row, min, max),
      [createLink(selection, createElement("b", {}, formatSigned(row.difference))), " ", createElement("span.note", {}, interval)],
      createLink(selection, `${formatNumber(row.rate.count)} (${formatShare(row.rate.share)})`),
      createLink(selection, createElement("b", {}, formatSigned(row.impact))),
    );
    tableRow.classList.toggle("muted", !row.is_significant);
    return tableRow;
  });
  const headings = [messages.topic, "", formatMessage("difference_heading", { unit: getRatingUnit() }), messages.reviews, messages.impact_heading];
  return createSection(
    "ratings",
    formatLabelMessage("ratings_title", label),
    formatMessage("ratings_description", { what: formatLabelMessage("with", label) }),
    null,
    createElement(
      "div.card",
      {},
      rows.length ? createTable(headings, tableRows) : createNote(formatMessage("too_few_ratings", { count: settings.minPredictorReviews })),
      expandButton,
    ),
  );
}

function createNotes() {
  const notes = settings.notes.map(([key, values]) => createElement("li", {}, formatMessage(key, values)));
  return createElement("section.about", {}, createElement("h2", {}, messages.about_title), createElement("ul.note", {}, notes));
}

function createSections() {
  const { summary, focusLabel } = view;
  if (!summary.analysed_count || focusLabel < 0) {
    const message = summary.review_count ? messages.no_opinions : messages.no_reviews;
    return [createTotals(view), createElement("p.card", {}, message), createNotes()];
  }
  const creators = [createTotals, createFindings, createRankings, createTrends, createSegments, createRatings, createNotes];
  return creators.map((create) => create(view));
}
