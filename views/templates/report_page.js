// The filters, and the page's state. The state lives in the URL's fragment, so it survives a reload and Back.

const fullDayRange = getDayRange(allReviews);
const getRatingBin = (review) => (review.rating === null ? "(blank)" : String(Math.round(review.rating)));
const listChoices = (values) => values.map((value) => ({ value, text: translateName(value) }));
const choiceFilters = settings.groupBy.map((title, column) => ({
  key: `segment${column}`,
  title,
  choices: listChoices(vocabulary.segments[column]).sort((a, b) => a.text.localeCompare(b.text, locale, { numeric: true })),
  getValue: (review) => vocabulary.segments[column][review.segments[column]],
}));
if (settings.ratingColumn) {
  const bins = [...new Set(allReviews.map(getRatingBin))].sort((a, b) => (parseInt(a) + 1 || 999) - (parseInt(b) + 1 || 999));
  choiceFilters.push({ key: "rating", title: messages.rating, choices: listChoices(bins), getValue: getRatingBin });
}

let state = new URLSearchParams(location.hash.slice(1));
let view = null;
let renderedState = null;

function isInDayRange(day, from, to) {
  if (from === undefined && to === undefined) return true;
  return day !== null && day >= (from ?? -Infinity) && day <= (to ?? Infinity);
}

function formatDayRange(from, to) {
  if (from === undefined) return to === undefined ? "" : formatMessage("until_day", { day: formatDay(to) });
  return to === undefined ? formatMessage("since_day", { day: formatDay(from) }) : `${formatDay(from)} – ${formatDay(to)}`;
}

function getFilterDays() {
  return ["from", "to"].map((key) => parseIsoDate(state.get(key))).map((day) => (Number.isNaN(day) ? undefined : day));
}

function describeChoices({ key }) {
  const values = state.getAll(key);
  return values.length > 3 ? formatMessage("chosen", { count: values.length }) : values.map(translateName).join(", ");
}

// The label filter selects mentions. The others select reviews, and so change what each share is taken of.
function computeView() {
  const [from, to] = getFilterDays();
  const activeFilters = choiceFilters.filter(({ key }) => state.has(key));
  const tests = activeFilters.map(({ key, getValue }) => [new Set(state.getAll(key)), getValue]);
  const reviews = allReviews.filter(
    (review) => isInDayRange(review.day, from, to) && tests.every(([values, getValue]) => values.has(getValue(review))),
  );
  const findLabel = (name) => labels.findIndex((label) => label.name === name);
  const label = findLabel(state.get("label"));
  const focusLabel = label >= 0 ? label : findLabel(settings.focusLabel);
  const descriptions = [formatDayRange(from, to), ...activeFilters.map((f) => `${f.title}: ${describeChoices(f)}`)];
  return {
    reviews,
    analysed: reviews.filter(isAnalysed),
    label,
    focusLabel,
    filterDescription: descriptions.filter(Boolean).join(" · "),
    summary: computeSummary(reviews, focusLabel),
  };
}

// Each value of `changes` is a string, a list of strings, or null to remove the key.
function updateState(changes, replacesEntry = false) {
  for (const [key, value] of Object.entries(changes)) {
    state.delete(key);
    for (const item of [value ?? []].flat()) state.append(key, item);
  }
  try {
    history[replacesEntry ? "replaceState" : "pushState"](null, "", `${location.href.split("#")[0]}#${state}`);
  } catch {
    // A sandboxed frame may have no history of its own. The state then lasts until the frame is reloaded.
  }
  renderPage();
}

const openSelection = (selection, replacesEntry) => updateState({ open: JSON.stringify(selection) }, replacesEntry);

// Returns null if no panel is open, or if the address names an index that this report does not have.
function getOpenSelection() {
  let selection = null;
  try {
    selection = JSON.parse(state.get("open"));
    if (selection) describeSelection(selection);
  } catch {
    return null;
  }
  return selection && (!isSet(selection.label) || labels[selection.label]) ? selection : null;
}

function createMenu(id, title, ...content) {
  const summary = createElement("summary", {}, `${title}: `, createElement("b", { id: `${id}-value` }));
  return createElement("details.menu", { id }, summary, createElement("div.options", {}, content));
}

function createPeriodMenu() {
  const [first, last] = fullDayRange;
  const presets = [0, 30, 90, 365].filter((count) => count <= last - first).map((count) => {
    const onclick = () => {
      closeMenus();
      updateState({ from: count ? formatIsoDate(last - count + 1) : null, to: null });
    };
    return createElement("button.action", { onclick }, count ? formatMessage("last_days", { count }) : messages.all);
  });
  const inputs = ["from", "to"].map((key) => {
    const onchange = ({ target }) => target.validity.valid && updateState({ [key]: target.value || null });
    return createElement("label", {}, messages[key], createElement("input", { type: "date", id: key, min: "1990-01-01", onchange }));
  });
  return createMenu("period-menu", messages.period, presets, inputs);
}

function createChoiceMenu({ key, title, choices }) {
  const onchange = () => {
    const checked = document.querySelectorAll(`input[name="${key}"]:checked`);
    updateState({ [key]: [...checked].map((input) => input.value) });
  };
  const createChoice = ({ value, text }) =>
    createElement("label", {}, createElement("input", { type: "checkbox", name: key, value, onchange }), text);
  return createMenu(key, title, choices.map(createChoice));
}

function createLabelMenu() {
  const createChoice = (value, text) => {
    const onchange = () => updateState({ label: value || null });
    return createElement("label", {}, createElement("input", { type: "radio", name: "label", value, onchange }), text);
  };
  const choices = labels.map(({ name }, label) => createChoice(name, getLabelName(label)));
  return createMenu("label-menu", messages.label, createChoice("", messages.all), choices);
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (menu === except) continue;
    if (menu.contains(document.activeElement)) menu.firstChild.focus();
    menu.open = false;
  }
}

function createFilters() {
  const clearFilters = () => {
    updateState(Object.fromEntries(["from", "to", "label", ...choiceFilters.map(({ key }) => key)].map((key) => [key, null])));
    document.querySelector(".menu summary").focus();
  };
  return [
    fullDayRange && createPeriodMenu(),
    choiceFilters.map(createChoiceMenu),
    createLabelMenu(),
    createElement("button.action", { id: "clear", onclick: clearFilters }, messages.clear_filters),
  ];
}

function synchronizeFilters() {
  const setValue = (id, text) => {
    document.getElementById(`${id}-value`).textContent = text || messages.all;
    document.getElementById(id).classList.toggle("active", Boolean(text));
  };
  if (fullDayRange) {
    setValue("period-menu", formatDayRange(...getFilterDays()));
    for (const input of document.querySelectorAll("input[type=date]")) {
      if (input.value !== (state.get(input.id) ?? "")) input.value = state.get(input.id) ?? "";
    }
  }
  for (const filter of choiceFilters) setValue(filter.key, describeChoices(filter));
  setValue("label-menu", view.label >= 0 && getLabelName(view.label));
  for (const input of document.querySelectorAll(".menu input[name]")) {
    input.checked = input.value ? state.getAll(input.name).includes(input.value) : view.label < 0;
  }
  document.getElementById("clear").hidden = !view.filterDescription && view.label < 0;
}

// Opening or closing the panel does not draw the sections again, so the focus returns to the button that opened it.
function renderPage(isForced = false) {
  const focusedId = document.activeElement?.id;
  const pageState = JSON.stringify([...state].filter(([key]) => key !== "open"));
  if (pageState !== renderedState) view = computeView();
  if (pageState !== renderedState || isForced) {
    renderedState = pageState;
    synchronizeFilters();
    setChildren(document.querySelector("main"), createSections());
  }
  const selection = getOpenSelection();
  if (selection) {
    const keepsLabel = view.label < 0 || isSet(selection.label) || isSet(selection.status) || !selection.query;
    renderPanel(keepsLabel ? selection : { ...selection, label: view.label });
    if (!panel.open) panel.showModal();
  } else panel.close();
  if (focusedId && !panel.contains(document.activeElement)) document.getElementById(focusedId)?.focus({ preventScroll: true });
}

function initializePage() {
  const subtitle = [settings.sourceName, fullDayRange && formatDayRange(...fullDayRange)];
  setChildren(document.getElementById("subtitle"), joinParts(subtitle, " · "));
  setChildren(document.getElementById("filters"), createFilters());
  addEventListener("popstate", () => {
    state = new URLSearchParams(location.hash.slice(1));
    renderPage();
  });
  for (const type of ["click", "focusin"]) addEventListener(type, ({ target }) => closeMenus(target.closest?.(".menu")));
  addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());
  // A sandboxed frame may not submit forms, so the search boxes listen for the key.
  document.getElementById("search").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.value.trim()) return;
    event.preventDefault();
    openSelection({ query: event.target.value.trim() });
    event.target.value = "";
    panelSearch.focus();
  });
  let searchTimer;
  panelSearch.addEventListener("input", () => {
    clearTimeout(searchTimer);
    const search = () => panel.open && openSelection({ ...getOpenSelection(), query: panelSearch.value.trim() || undefined }, true);
    searchTimer = setTimeout(search, 200);
  });
  panel.addEventListener("close", () => !panel.open && getOpenSelection() && updateState({ open: null }));
  panel.addEventListener("click", ({ target }) => (target === panel || target.id === "panel-close") && panel.close());
  renderPage();
  window.getReportSummary = () => view.summary;
}

initializePage();
