// A collection's size and the quality of its text, period by period.

import * as p from "./plot.js";

const COUNTS = { documents: "Documents", words: "Words" };
const RATES = { recognition_rate: "Recognition rate", unique_term_rate: "Unique term rate" };

export function draw(element, { periods }) {
  const x = periods.map(({ span }) => (span[0] + span[1]) / 2);
  const customdata = periods.map(({ label, documents }) => {
    const ends = label.split("–");
    return documents ? p.address(element.dataset.search, { q: `date:${ends[0].slice(0, 4)}-${ends.at(-1).slice(0, 4)}`, from: ends[0], to: ends.at(-1), sort: "date" }) : null;
  });
  const bars = ([key, title]) => ({ title, traces: [{
    type: "bar", x, width: periods.map(({ span }) => 0.92 * (span[1] - span[0])), y: periods.map((period) => period[key]), marker: { color: "#9c937f" }, showlegend: false, customdata,
    hovertext: periods.map((period) => `${period.label}: ${p.figure(period[key])} ${title.toLowerCase()}`),
  }] });
  const lines = ([key, title], row) => ({ title, rate: true, traces: Object.entries({ before: "As printed", after: "Repaired" }).map(([when, name], n) => ({
    type: "scatter", mode: "lines+markers", name, showlegend: row === 0, x, y: periods.map((period) => period[key][when]), customdata,
    line: { color: p.colour(1 - n), dash: n ? "solid" : "dot" }, marker: { symbol: p.SYMBOLS[n] },
    hovertext: periods.map((period) => `${period.label}, ${name.toLowerCase()}: ${(100 * period[key][when]).toFixed(1)}%`),
  })) });
  const panels = [...Object.entries(COUNTS).map(bars), ...Object.entries(RATES).map(lines), bars(["clusters", "Clusters"]),
    bars(["recognised_clusters", "Clusters of known words"])];
  const axis = p.timeAxis(periods[0].span[0], periods.at(-1).span[1], element.clientWidth);
  const layout = { height: 150 * panels.length, showlegend: true, xaxis: { ...axis, anchor: `y${panels.length}` } };
  const traces = panels.flatMap((panel, n) => {
    const top = 1 - n / panels.length, rate = panel.rate ? { tickformat: ".1~%", rangemode: "normal" } : {};
    layout[`yaxis${n ? n + 1 : ""}`] = { ...p.valueAxis(panel.title), ...rate, domain: [Math.max(top - 0.85 / panels.length, 0), top] };
    return panel.traces.map((trace) => ({ ...trace, yaxis: `y${n ? n + 1 : ""}` }));
  });
  return p.plot(element, traces, layout);
}
