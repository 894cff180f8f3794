// Marked text, excerpts and search.

const EXCERPT_CONTEXT = 140; // characters on either side of a span
const SENTENCE_END = /[.!?…]+["”’)]*\s+|\n+|(?<=\p{Ll}{2})[.!?](?=\p{Lu}\p{Ll})/gu;

// Removes accents without changing any offset.
const foldText = (text) => text.replace(/[^\0-\x7f]/g, (unit) => (unit === "’" ? "'" : unit.normalize("NFD")[0]));

// Returns each text of a quoted review with its spans. Python counts code points, and JavaScript UTF-16 units.
function listTexts(review) {
  let mentionIndex = 0;
  return review.quote.texts.map(([column, text, error, offsetLists]) => {
    let unitOffsets = null;
    if (/[\ud800-\udbff]/.test(text)) {
      unitOffsets = [0];
      for (const character of text) unitOffsets.push(unitOffsets.at(-1) + character.length);
    }
    const spans = offsetLists.map((offsets) => {
      const [start, end, ...opinionOffsets] = unitOffsets ? offsets.map((offset) => unitOffsets[offset]) : offsets;
      return { start, end, opinionOffsets, mention: review.mentions[mentionIndex++] };
    });
    return { column, text, error, spans };
  });
}

// Where spans overlap, an aspect takes precedence over an opinion, and a polar entry over a neutral one.
function markText(text, spans, hits, start = 0, end = text.length) {
  const styles = new Array(end - start).fill(null);
  const hitFlags = new Uint8Array(end - start);
  const fillRange = (array, value, from, to) => array.fill(value, Math.max(0, from - start), Math.max(0, to - start));
  const isNeutral = (span) => labels[span.mention[1]].name === "neutral";
  for (const span of spans.filter(isNeutral)) fillRange(styles, span, span.start, span.end);
  for (const { opinionOffsets: offsets } of spans) {
    for (let index = 0; index < offsets.length; index += 2) fillRange(styles, "opinion", offsets[index], offsets[index + 1]);
  }
  for (const span of spans) if (!isNeutral(span)) fillRange(styles, span, span.start, span.end);
  for (const hit of hits) fillRange(hitFlags, 1, hit.start, hit.end);

  const splitRuns = (array, from, to, createRun) => {
    const runs = [];
    for (let runStart = from, index = from + 1; index <= to; index++) {
      if (index < to && array[index] === array[runStart]) continue;
      runs.push(createRun(array[runStart], runStart, index));
      runStart = index;
    }
    return runs;
  };
  return splitRuns(styles, 0, styles.length, (style, from, to) => {
    const content = splitRuns(hitFlags, from, to, (isHit, runStart, runEnd) => {
      const words = text.slice(start + runStart, start + runEnd);
      return isHit ? createElement("b.hit", {}, words) : words;
    });
    if (style === null) return content;
    if (style === "opinion") return createElement("em", {}, content);
    const [topic, label] = style.mention;
    const title = `${formatTopic(topic)}: ${getLabelName(label)}`;
    return createElement("mark", { style: getLabelStyle(label), "data-sign": labels[label].sign, title }, content);
  });
}

// Returns the sentence around a span. A long one is cut at a space.
function findExcerpt(text, span) {
  const spanEnd = Math.min(span.end, span.start + 2 * EXCERPT_CONTEXT);
  const [low, high] = [Math.max(0, span.start - EXCERPT_CONTEXT), Math.min(text.length, spanEnd + EXCERPT_CONTEXT)];
  const boundaries = [...text.slice(low, high).matchAll(SENTENCE_END)].map((match) => low + match.index + match[0].length);
  let start = boundaries.findLast((boundary) => boundary <= span.start);
  let end = boundaries.find((boundary) => boundary >= spanEnd && boundary > span.start);
  const [isCutBefore, isCutAfter] = [start === undefined && low > 0, end === undefined && high < text.length];
  start ??= isCutBefore ? Math.min(span.start, text.indexOf(" ", low) + 1 || low) : 0;
  end ??= isCutAfter ? Math.max(spanEnd, text.lastIndexOf(" ", high)) : high;
  return { start, end, isCutBefore, isCutAfter };
}

function markExcerpt(text, { start, end, isCutBefore, isCutAfter }, spans, hits = []) {
  return [isCutBefore && "…", markText(text, spans, hits, start, end), isCutAfter && "…"];
}

// Each word matches the beginning of a word, in any case, with or without accents and hyphens.
function compileQuery(query) {
  const words = foldText(query.normalize("NFC")).replace(/["“”]/g, " ").split(/\s+/).filter((word) => /[^-]/.test(word));
  const escape = (character) => character.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
  const convertWord = (word) =>
    word.split("-").filter(Boolean).map((part) => [...part].map(escape).join("\\p{M}*-?")).join("[- ]?");
  const compile = (source, isWord) => new RegExp(`${isWord ? "(?<![\\p{L}\\p{N}])" : ""}${source}`, "giu");
  return {
    patterns: words.map((word) => compile(convertWord(word), /^[\p{L}\p{N}]/u.test(word))),
    phrasePattern: words.length > 1 ? compile(words.map(convertWord).join("\\s+")) : null,
    key: words.join("").replaceAll("-", "").toLowerCase(),
  };
}

function findHits(text, query) {
  const folded = foldText(text);
  const patterns = [query.phrasePattern, ...query.patterns].filter(Boolean);
  const matches = patterns.flatMap((pattern) => [...folded.matchAll(pattern)]);
  return matches.map((match) => ({ start: match.index, end: match.index + match[0].length }));
}

// Returns 0 unless the review has every word. An aspect of that name, the exact phrase and whole words rank higher,
// as does a short text. A match in the review's other columns ranks last.
function scoreReview(review, query) {
  const { quote } = review;
  if (!quote) return 0;
  quote.foldedText ??= foldText(quote.texts.map(([, text]) => text).join("\n"));
  quote.foldedCells ??= foldText(Object.values(quote.cells).join("\n"));
  const getAspectKey = (aspect) => (aspect.key ??= foldText(aspect.name).replace(/[-\s]/g, ""));
  const hasAspect = review.mentions.some(([, , index]) => index >= 0 && getAspectKey(aspects[index]) === query.key);
  let score = hasAspect ? 2 : 0;
  for (const pattern of query.patterns) {
    let frequency = 0;
    for (const match of quote.foldedText.matchAll(pattern)) {
      frequency += /\p{L}/u.test(quote.foldedText.charAt(match.index + match[0].length)) ? 0.1 : 1;
    }
    if (!frequency && !hasAspect && quote.foldedCells.search(pattern) < 0) return 0;
    score += 0.001 + frequency / (frequency + 0.5 + quote.foldedText.length / 500);
  }
  return score + (query.phrasePattern && quote.foldedText.search(query.phrasePattern) >= 0 ? 2 : 0);
}
