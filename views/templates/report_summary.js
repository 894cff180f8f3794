// The figures of analytics/summary.py and the periods of analytics/dates.py, for any subset of the reviews.
// Keys in snake case are those of the JSON file. A browser test keeps the two equal.

const DAY_MS = 86_400_000;
const MONTHS_PER_PERIOD = { month: 1, quarter: 3, year: 12 };
const convertToDate = (day) => new Date(day * DAY_MS);
const formatIsoDate = (day) => convertToDate(day).toISOString().slice(0, 10);
const parseIsoDate = (text) => Date.parse(text) / DAY_MS;
const getTopicName = (topic) => (topic === ANY_TOPIC ? null : topics[topic].name);
const countSeries = (topic, testedTopics) => (topic === ANY_TOPIC ? 3 : 1.5 * (testedTopics.length - 1));

function getPeriodStart(day, period, offset = 0) {
  const date = convertToDate(day);
  if (period === "week") return day - ((date.getUTCDay() + 6) % 7) + 7 * offset;
  const month = date.getUTCMonth();
  const length = MONTHS_PER_PERIOD[period];
  return Date.UTC(date.getUTCFullYear(), month - (month % length) + length * offset) / DAY_MS;
}

function getDayRange(reviews) {
  const days = [...new Set(reviews.map((review) => review.day))].filter((day) => day !== null);
  return days.length ? [Math.min(...days), Math.max(...days)] : null;
}

const choosePeriod = ([first, last]) => settings.periods.find(([, maxDays]) => last - first <= maxDays)[0];

function countKeys(reviews) {
  const counts = createZeros(KEY_COUNT);
  for (const review of reviews) for (const key of review.keys) counts[key]++;
  const keys = [...counts.keys()].filter((key) => counts[key]).sort((a, b) => counts[b] - counts[a]);
  return { counts, keys };
}

// Counts the reviews of each bin, and for each of `topicIndices` those that have it with `label`.
function countByBin(reviews, binCount, getBin, topicIndices, label) {
  const totals = createZeros(binCount);
  const countsByKey = new Map(topicIndices.map((topic) => [getKey(topic, label), createZeros(binCount)]));
  for (const review of reviews) {
    const bin = getBin(review);
    if (bin === undefined) continue;
    totals[bin]++;
    for (const key of review.keys) if (countsByKey.has(key)) countsByKey.get(key)[bin]++;
  }
  return { totals, counts: [...countsByKey.values()] };
}

function countByPeriod(reviews, period, topicIndices, label) {
  const [first, last] = getDayRange(reviews);
  const starts = [];
  const binByDay = new Map();
  for (let day = first; day <= last; day++) {
    const start = getPeriodStart(day, period);
    if (start !== starts.at(-1)) starts.push(start);
    binByDay.set(day, starts.length - 1);
  }
  return { starts, ...countByBin(reviews, starts.length, (review) => binByDay.get(review.day), topicIndices, label) };
}

function computeTrends(reviews, topicIndices, label) {
  const dayRange = getDayRange(reviews);
  if (!dayRange) return { period: null, period_starts: [], trends: [] };
  const period = choosePeriod(dayRange);
  const { starts, totals, counts } = countByPeriod(reviews, period, topicIndices, label);
  const trends = topicIndices.map((topicIndex, position) => {
    const change = findChange(counts[position], totals, countSeries(topicIndex, topicIndices));
    return {
      topicIndex,
      topic: getTopicName(topicIndex),
      rates: totals.map((total, index) => computeRate(counts[position][index], total)),
      change: change && {
        direction: change.after.share > change.before.share ? "rise" : "fall",
        since: formatIsoDate(starts[change.periodIndex]),
        before: change.before,
        after: change.after,
      },
    };
  });
  return { period, period_starts: starts.map(formatIsoDate), trends };
}

function rankSegments(reviews, topicIndices, label) {
  const tables = vocabulary.segments.map((names, index) =>
    countByBin(reviews, names.length, (review) => review.segments[index], topicIndices, label),
  );
  const segmentCount = sumValues(tables.map(({ totals }) => totals.filter(Boolean).length));
  const isSmall = ({ rate }) => rate.total < settings.minSegmentReviews;
  return tables.flatMap(({ totals, counts }, columnIndex) =>
    topicIndices.map((topicIndex, position) => {
      const testCount = segmentCount * countSeries(topicIndex, topicIndices);
      const countSum = sumValues(counts[position]);
      const segments = totals.map((total, segmentIndex) => {
        const count = counts[position][segmentIndex];
        const rest = computeRate(countSum - count, reviews.length - total);
        const is_significant = isSignificant(computeLogPValue(count, total, rest.count, rest.total), testCount);
        const segment = vocabulary.segments[columnIndex][segmentIndex];
        return { segmentIndex, segment, rate: computeRate(count, total), rest, is_significant };
      });
      return {
        columnIndex,
        topicIndex,
        column: settings.groupBy[columnIndex],
        topic: getTopicName(topicIndex),
        segments: segments
          .filter(({ rate }) => rate.total)
          .sort((a, b) => isSmall(a) - isSmall(b) || b.rate.share - a.rate.share),
      };
    }),
  );
}

function computeRatingAssociations(rated) {
  const { counts, keys } = countKeys(rated);
  const minimum = settings.minPredictorReviews;
  const predictors = keys
    .filter((key) => isRanked(splitKey(key)[0]) && labels[splitKey(key)[1]].name !== "neutral")
    .filter((key) => minimum <= counts[key] && counts[key] <= rated.length - minimum)
    .slice(0, Math.min(settings.criticalZ.length, Math.floor(rated.length / minimum)));
  if (!predictors.length || rated.every((review) => review.rating === rated[0].rating)) return [];
  const indexByKey = new Map(predictors.map((key, index) => [key, index]));
  const listPredictors = (review) => review.keys.filter((key) => indexByKey.has(key)).map((key) => indexByKey.get(key));
  return fitRegression(rated.map((review) => [review.rating, listPredictors(review)]), predictors.length)
    .flatMap((coefficient, index) => {
      if (!coefficient) return [];
      const [topicIndex, labelIndex] = splitKey(predictors[index]);
      const rate = computeRate(counts[predictors[index]], rated.length);
      const names = { topic: topics[topicIndex].name, label: labels[labelIndex].name };
      return { topicIndex, labelIndex, ...names, rate, ...coefficient, impact: coefficient.difference * rate.share };
    })
    .sort((a, b) => a.impact - b.impact);
}

function countMentions(reviews) {
  const mentionCounts = createZeros(KEY_COUNT);
  const phraseTables = mentionCounts.map(() => new Map());
  for (const review of reviews) {
    for (const mention of review.mentions) {
      const [topic, label, aspectIndex] = mention;
      const key = getKey(topic, label);
      mentionCounts[key]++;
      if (aspectIndex < 0) continue;
      // An implicit entry is its own phrase, and sorts after the others on a tie.
      for (const phraseIndex of aspects[aspectIndex].isImplicit ? [phrases.length] : mention.slice(3)) {
        const order = phraseIndex * aspects.length + aspectIndex;
        const entry = phraseTables[key].get(order) ?? { order, aspectIndex, phraseIndex, count: 0, lastReview: null };
        if (entry.lastReview !== review) entry.count++;
        entry.lastReview = review;
        phraseTables[key].set(order, entry);
      }
    }
  }
  return { mentionCounts, phraseTables };
}

function listCommonestPhrases(phraseTable) {
  const entries = [...phraseTable.values()].sort((a, b) => b.count - a.count || a.order - b.order);
  return entries.slice(0, settings.maxListedPhrases).map(({ aspectIndex, phraseIndex, count }) => {
    const { name, isImplicit } = aspects[aspectIndex];
    const words = isImplicit ? { aspect: null, opinion: name } : { aspect: name, opinion: phrases[phraseIndex], phraseIndex };
    return { aspectIndex, ...words, review_count: count };
  });
}

// `focusLabel` is the index of the label that trends and segments describe, or -1.
function computeSummary(reviews, focusLabel) {
  const analysed = reviews.filter(isAnalysed);
  const rated = analysed.filter((review) => review.rating !== null);
  const countStatus = (status) => reviews.filter((review) => review.status === status).length;
  const { counts, keys } = countKeys(analysed);
  const { mentionCounts, phraseTables } = countMentions(analysed);
  const listTopics = (label) => keys.map(splitKey).filter(([t, l]) => l === label && t !== ANY_TOPIC).map(([t]) => t);
  const mapLabels = (compute) => Object.fromEntries(labels.map(({ name }, label) => [name, compute(label)]));
  const summarizeTopic = (topicIndex, key) => ({
    topicIndex,
    topic: topics[topicIndex].name,
    kind: topics[topicIndex].kind,
    rate: computeRate(counts[key], analysed.length),
    mention_count: mentionCounts[key],
    phrases: listCommonestPhrases(phraseTables[key]),
  });
  const testedTopics =
    focusLabel < 0 ? [] : [ANY_TOPIC, ...listTopics(focusLabel).filter(isRanked).slice(0, settings.maxTestedTopics)];
  return {
    review_count: reviews.length,
    analysed_count: analysed.length,
    no_opinion_count: countStatus(NO_OPINION),
    no_text_count: countStatus(NO_TEXT),
    failed_count: countStatus(FAILED),
    dated_count: analysed.filter((review) => review.day !== null).length,
    rated_count: rated.length,
    mean_rating: rated.length ? sumValues(rated.map((review) => review.rating)) / rated.length : null,
    labels: mapLabels((label) => computeRate(counts[getKey(ANY_TOPIC, label)], analysed.length)),
    rankings: mapLabels((label) => listTopics(label).map((topic) => summarizeTopic(topic, getKey(topic, label)))),
    focus_label: labels[focusLabel]?.name ?? null,
    ...computeTrends(analysed, testedTopics, focusLabel),
    segments: rankSegments(analysed, testedTopics, focusLabel),
    rating_associations: computeRatingAssociations(rated),
  };
}
