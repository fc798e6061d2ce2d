// A search over time: bars stacked by name or field, or a line for each query compared.

import * as p from "./plot.js";

export async function draw(element, { interval, measure, caption, stacks, compared, gaps, timeline, query }) {
  const width = p.YEARS[interval];
  const narrowed = (first, last) => p.address(location, { from: first.date, to: last.date, page: null });
  const bars = stacks.map(({ name, timeline: rows }, n) => ({
    ...p.line([], interval, measure, name),
    type: "bar", mode: undefined, width: width * 0.9,
    x: rows.map((row) => p.middle(row, interval)),
    y: rows.map((row) => row[measure]),
    hovertext: rows.map((row) => `<b>${p.plain(name, 60)}</b>, ${row.date}<br>${p.describe(row)}`),
    customdata: rows.map((row) => (row.documents || row.occurrences ? narrowed(row, row) : null)),
    marker: { color: p.colour(n), pattern: { shape: p.PATTERNS[n % 8], fillmode: "overlay", fgcolor: "#fff", size: 5, solidity: 0.2 } },
  }));
  const lines = [{ name: query, timeline }, ...compared].map(({ name, timeline: rows }, n) => ({
    ...p.line(rows, interval, measure, name, (row) =>
      p.address(narrowed(row, row), n ? { q: name, also: null, not_in: null, compare: null } : {})),
    line: { color: p.colour(n), width: 1.8 }, marker: { symbol: p.SYMBOLS[n % 8], size: 5 },
  }));
  const [first, last] = [timeline[0], timeline.at(-1)].map((row) => p.middle(row, interval));
  await p.plot(element, compared.length ? lines : bars, {
    height: 270, barmode: "stack", showlegend: true, dragmode: "select", selectdirection: "h",
    xaxis: p.timeAxis(first - width / 2, last + width / 2, element.clientWidth),
    yaxis: p.valueAxis(caption),
    shapes: p.gapShapes(gaps, last - first + width),
  });
  element.on("plotly_selected", (selection) => {
    const [from, to] = selection?.range?.x ?? [];
    const rows = timeline.filter((row) => p.middle(row, interval) >= from && p.middle(row, interval) <= to);
    if (rows.length) location.assign(narrowed(rows[0], rows.at(-1)));
  });
}
