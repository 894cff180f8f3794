// Messages, number formats and the small elements that every section uses. Input is only ever set as text.

const { messages, locale } = settings;
const SVG_TAGS = new Set(["svg", "g", "path", "line", "circle", "rect", "text"]);

// `selector` is a tag with classes, such as "p.note". An attribute whose name begins with "on" is an event handler.
function createElement(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== null) element.setAttribute(name, value);
  }
  setChildren(element, children);
  return element;
}

function setChildren(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
}

// Returns the message's parts, with each {name} replaced by a string or an element. A pair is [singular, plural].
function fillMessage(key, values = {}) {
  const message = Array.isArray(messages[key]) ? messages[key][values.count === 1 ? 0 : 1] : messages[key];
  return message.split(/\{(\w+)\}/).map((part, index) => {
    if (index % 2 === 0) return part;
    return typeof values[part] === "number" ? formatNumber(values[part]) : values[part];
  });
}

const formatMessage = (key, values) => fillMessage(key, values).join("");

// Chooses the wording for a label: "ranking_negative", or "ranking_label" for one that has none of its own.
function formatLabelMessage(prefix, label, values = {}) {
  const key = `${prefix}_${labels[label].name}`;
  return formatMessage(Object.hasOwn(messages, key) ? key : `${prefix}_label`, { label: getLabelName(label), ...values });
}

const translateName = (name) => (Object.hasOwn(messages.names, name) ? messages.names[name] : name);
const getLabelName = (label) => translateName(labels[label].name);
const getLabelStyle = (label) => `--color:${labels[label].color}`;

function formatTopic(topic, label) {
  if (topic === ANY_TOPIC) return formatLabelMessage("any", label);
  return ["topic", "general"].includes(topics[topic].kind) ? topics[topic].name : translateName(topics[topic].name);
}

function createNumberFormat(digitCount, options = {}) {
  const digits = { minimumFractionDigits: digitCount, maximumFractionDigits: digitCount };
  const { format } = new Intl.NumberFormat(locale, { ...digits, ...options });
  return (value) => format(value).replace("-", "−");
}

const formatNumber = new Intl.NumberFormat(locale).format;
const formatDecimal = createNumberFormat(2);
const formatSigned = createNumberFormat(2, { signDisplay: "exceptZero" });
const percentFormats = [0, 1, 2].map((digitCount) => createNumberFormat(digitCount, { style: "percent" }));

function formatShare(share) {
  if (share === null) return "–";
  if (share === 0 || share === 1) return percentFormats[0](share);
  return percentFormats[share < 0.001 ? 2 : share < 0.0995 || share >= 0.995 ? 1 : 0](share);
}

const formatInterval = ({ low, high }) => `${formatShare(low).replace("%", "")}–${formatShare(high)}`;
const formatFraction = (rate) => formatMessage("fraction", { part: rate.count, count: rate.total });
const formatReviewCount = (count) => formatMessage("review_count", { count });
const formatDay = (day, parts = { day: "numeric", month: "short", year: "numeric" }) =>
  convertToDate(day).toLocaleDateString(locale, { timeZone: "UTC", ...parts }).replaceAll(" de ", " ");

function formatPeriod(day, period) {
  const date = convertToDate(day);
  const year = String(date.getUTCFullYear());
  if (period === "quarter") return formatMessage("quarter_name", { number: date.getUTCMonth() / 3 + 1, year });
  return period === "year" ? year : formatDay(day, period === "week" ? undefined : { month: "short", year: "numeric" });
}

const joinParts = (parts, separator) => parts.filter(Boolean).flatMap((part, index) => (index ? [separator, part] : [part]));

// A button that opens the reviews of `selection`, whose keys are described at `selectReviews`.
function createLink(selection, ...children) {
  return createElement("button.link", { type: "button", onclick: () => openSelection(selection) }, children);
}

// `id` lets the page restore the keyboard focus after it is drawn again.
function createToggle(id, isPressed, onclick, ...children) {
  return createElement("button.toggle", { type: "button", id, "aria-pressed": isPressed, onclick }, children);
}

// A bar from 0 to `value` with its interval, on an axis from `min` to `max`.
function createBar(value, { low, high }, min, max) {
  const toPercent = (x) => (100 * (Math.min(max, Math.max(min, x)) - min)) / (max - min || 1);
  const getStyle = (a, b) => `left:${toPercent(Math.min(a, b))}%;right:${100 - toPercent(Math.max(a, b))}%`;
  return createElement(
    "span.bar",
    { "aria-hidden": true },
    createElement("i.fill", { style: getStyle(0, value) }),
    createElement("i.interval", { style: getStyle(low, high) }),
  );
}

function createTable(headings, rows) {
  const headingCells = headings.map((heading) => createElement("th", { scope: "col" }, heading));
  const head = createElement("thead", {}, createElement("tr", {}, headingCells));
  return createElement("table", {}, head, createElement("tbody", {}, rows));
}

function createTableRow(heading, ...cells) {
  const dataCells = cells.map((cell) => createElement("td", {}, cell));
  return createElement("tr", {}, createElement("th", { scope: "row" }, heading), dataCells);
}

const createNote = (...children) => createElement("p.note", {}, children);
