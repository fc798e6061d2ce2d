// The frequencies of a name and its other names, with its bursts shaded.

import * as p from "./plot.js";

export function draw(element, { series, bursts }) {
  const { interval, timeline, gaps } = series[0], half = p.YEARS[interval] / 2;
  const [first, last] = [p.middle(timeline[0], interval) - half, p.middle(timeline.at(-1), interval) + half];
  const traces = series.map(({ name, timeline: rows }, n) => ({
    ...p.line(rows, interval, "per_million", name, (row) =>
      p.address(element.dataset.search, { q: `"${name.replaceAll('"', " ")}"`, from: row.date, to: row.date })),
    line: { color: p.colour(n), width: 1.8 }, marker: { symbol: p.SYMBOLS[n % 8], size: 5 },
  }));
  const shaded = bursts.map(({ start, end, span = [start, end + 1] }) => ({
    type: "rect", x0: span[0], x1: span[1], yref: "paper", y0: 0, y1: 1, layer: "below", line: { width: 0 }, fillcolor: p.colour(0, 0.12),
  }));
  return p.plot(element, traces, {
    height: 320, showlegend: true,
    xaxis: p.timeAxis(first, last, element.clientWidth),
    yaxis: p.valueAxis("Occurrences per million words"),
    shapes: [...p.gapShapes(gaps, last - first), ...shaded],
  });
}
