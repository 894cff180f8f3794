// A topic's rate over time.

const CHART = { width: 320, height: 132, left: 36, right: 8, top: 10, bottom: 20 };

function chooseAxisMaximum(rates) {
  const reliable = rates.filter((rate) => rate.total >= settings.minSegmentReviews);
  const shown = reliable.length ? reliable : rates.filter((rate) => rate.total);
  const medianHigh = shown.map((rate) => rate.high).sort((a, b) => a - b)[shown.length >> 1];
  const highest = Math.max(medianHigh, ...shown.map((rate) => rate.share));
  return [0.02, 0.04, 0.06, 0.1, 0.16, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8].find((limit) => limit >= highest * 1.1) ?? 1;
}

// The chart is one tab stop. The arrow keys move between its periods, and Enter opens a period's reviews.
function moveChartFocus(event) {
  const sibling = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" }[event.key];
  if (sibling) event.target[sibling]?.focus();
  else if (event.key === "Enter" || event.key === " ") event.target.dispatchEvent(new Event("click"));
  else return;
  event.preventDefault();
}

function createTrendChart({ topic, label, starts, rates, period, change }, readout) {
  const maximum = chooseAxisMaximum(rates);
  const [left, right, bottom] = [CHART.left, CHART.width - CHART.right, CHART.height - CHART.bottom];
  const step = (right - left) / starts.length;
  const getX = (index) => left + step * (index + 0.5);
  const getY = (share) => bottom - ((bottom - CHART.top) * Math.min(share, maximum)) / maximum;
  const indices = [...rates.keys()].filter((index) => rates[index].total);
  const isSmall = (index) => rates[index].total < settings.minSegmentReviews;
  // A period with a handful of reviews would dominate the line, so it is drawn as a separate point.
  const lineIndices = indices.filter(isSmall).length > indices.length / 2 ? indices : indices.filter((i) => !isSmall(i));
  const listPoints = (name) => lineIndices.map((index) => `${getX(index)},${getY(rates[index][name])}`);
  const createLevel = (selector, share, x1, x2) => createElement(selector, { x1, x2, y1: getY(share), y2: getY(share) });
  const createText = (x, y, anchor, text) => createElement("text", { x, y, "text-anchor": anchor }, text);

  const axis = [0, maximum / 2, maximum].map((share) => [
    createLevel("line.grid", share, left, right),
    createText(left - 5, getY(share) + 4, "end", percentFormats[0](share)),
  ]);
  const ticks = [[0, left, "start"], [starts.length - 1, right, "end"]].slice(0, starts.length);
  if (starts.length > 4) ticks.push([starts.length >> 1, getX(starts.length >> 1), "middle"]);
  let levels = [];
  if (change) {
    const since = parseIsoDate(change.since);
    const index = starts.findLastIndex((start) => start <= since);
    const x = left + step * (index + (since - starts[index]) / (getPeriodStart(since, period, 1) - starts[index]));
    levels = [
      createElement("rect.changed", { x, y: CHART.top, width: right - x, height: bottom - CHART.top }),
      createLevel("line.level", change.before.share, left, x),
      createLevel("line.level", change.after.share, x, right),
    ];
  }
  const points = indices.map((index) => {
    const rate = rates[index];
    const description = `${formatPeriod(starts[index], period)}: ${formatShare(rate.share)}, ${formatFraction(rate)}`;
    const showDescription = () => (readout.textContent = description);
    const selection = { topic, label, from: starts[index], to: getPeriodStart(starts[index], period, 1) - 1 };
    return createElement(
      isSmall(index) ? "g.point.small" : "g.point",
      {
        role: "button",
        tabindex: index === indices.at(-1) ? 0 : -1,
        "aria-label": description,
        onclick: () => openSelection(selection),
        onfocus: showDescription,
        onpointerenter: showDescription,
      },
      createElement("rect", { x: getX(index) - step / 2, y: 0, width: step, height: bottom + 4 }),
      createElement("circle", { cx: getX(index), cy: getY(rate.share), r: Math.min(2.6, Math.max(1, step / 3)) }),
    );
  });
  return createElement(
    "svg.chart",
    { viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "group", "aria-label": formatTopic(topic, label) },
    axis,
    ticks.map(([index, x, anchor]) => createText(x, CHART.height - 4, anchor, formatPeriod(starts[index], period))),
    levels,
    createElement("path.band", { d: `M${[...listPoints("high"), ...listPoints("low").reverse()].join("L")}Z` }),
    createElement("path.series", { d: `M${listPoints("share").join("L")}` }),
    createElement("g", { onkeydown: moveChartFocus }, points),
  );
}
