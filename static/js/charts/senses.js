// A term on one time axis: its senses' shares, its frequency, and each method's units as lanes.

import * as p from "./plot.js";

const LANE = 17, HEADING = 42;
const HEADINGS = { usage: "Units and paths from usage", lists: "Units and paths from lists of nouns" };
const percent = (share) => `${Math.round(share * 100)}%`;
const centre = ({ span }) => (span[0] + span[1]) / 2;

export function draw(element, { term, methods, frequency }) {
  const wide = element.clientWidth > 700, left = wide ? 250 : 105, labelLength = wide ? 44 : 16;
  const link = (method, part, period = null) => p.address(`?${element.dataset.view}`, { method, part, period });
  const shared = methods[0];
  const panels = [
    ...(shared ? [shares(shared, link, wide ? 28 : 44)] : []),
    frequencyPanel(term, frequency, element.dataset.search),
    ...methods.map((method) => lanes(method, link, labelLength)),
  ];
  const half = p.YEARS[frequency.interval] / 2;
  const ends = [frequency.timeline[0], frequency.timeline.at(-1)].map((row) => p.middle(row, frequency.interval));
  const [first, last] = [ends[0] - half, ends[1] + half];
  const total = panels.reduce((sum, panel) => sum + panel.height + HEADING, 0);
  const legend = shared && !wide ? 20 * shared.paths.length + 10 : 0;
  const axis = p.timeAxis(first, last, element.clientWidth - left);
  const layout = {
    height: total + legend + 28, showlegend: Boolean(shared), barmode: "overlay", annotations: [],
    margin: { l: left, r: 8, t: legend, b: 28 },
    legend: { x: -left / (element.clientWidth - left - 8), xanchor: "left", y: wide ? 1 - HEADING / total : 1, yanchor: wide ? "top" : "bottom", font: { size: 11 }, bgcolor: "#0000", itemclick: false, itemdoubleclick: false },
    shapes: p.gapShapes(frequency.gaps, last - first),
    xaxis: { ...axis, anchor: `y${panels.length > 1 ? panels.length : ""}`, showgrid: true, gridcolor: "#ece6d8" },
  };
  let top = total;
  const traces = panels.flatMap((panel, n) => {
    const suffix = n ? n + 1 : "", bottom = top - HEADING - panel.height;
    layout[`yaxis${suffix}`] = { ...panel.axis, automargin: false, ticklabelstandoff: 4, domain: [bottom / total, (top - HEADING) / total] };
    layout.annotations.push({
      text: `<b>${panel.heading}</b>`, showarrow: false, xref: "paper", x: 0, xanchor: "left", xshift: wide ? 0 : -100,
      yref: "paper", y: (top - HEADING) / total, yanchor: "bottom", font: { color: p.MUTED, size: 11 },
    });
    top = bottom;
    return panel.traces.map((trace) => ({ showlegend: false, ...trace, yaxis: `y${suffix}` }));
  });
  if (panels.length > 2) {
    // The years again, under the shares: the foot of the chart may be a screen away.
    layout.xaxis2 = { ...axis, anchor: "y", matches: "x", overlaying: "x" };
    traces.push({ type: "scatter", x: [], y: [], xaxis: "x2", showlegend: false });
  }
  return p.plot(element, traces, layout, { drawer: true });
}

function shares({ method, periods, paths }, link, labelLength) {
  const x = periods.map(centre);
  const bands = paths.flatMap((path) => runs(path.shares).map((run) => ({
    type: "scatter", mode: "none", fill: "toself", fillcolor: p.colour(path.colour, 0.1),
    x: [...run, ...run.toReversed()].map((n) => x[n]),
    y: [...run.map((n) => path.high[n]), ...run.toReversed().map((n) => path.low[n])],
  })));
  const lines = paths.map((path, number) => ({
    type: "scatter", mode: "lines+markers", name: p.wrapped(path.label, labelLength), showlegend: true, x, y: path.shares, cliponaxis: false,
    line: { color: p.colour(path.colour), width: 2.2 }, marker: { symbol: p.SYMBOLS[number % 8], size: 7 },
    customdata: path.shares.map((share, n) => (share === null ? null : link(method, path.id, n))),
    hovertext: path.shares.map((share, n) => share === null ? "" :
      `<b>${p.plain(path.label, 60)}</b><br>${periods[n].label}: ${percent(share)} of ${periods[n].uses} uses read` +
      `<br>95% interval ${percent(path.low[n])}–${percent(path.high[n])}`),
  }));
  return {
    heading: "Each sense’s share of the uses read", height: 250, traces: [...bands, ...lines],
    axis: { ...p.valueAxis(""), range: [0, 1.02], tickformat: ".0%" },
  };
}

/** The stretches of periods that have a value. */
function runs(values) {
  const found = [];
  values.forEach((value, n) => {
    if (value === null) return;
    if (n === 0 || values[n - 1] === null) found.push([]);
    found.at(-1).push(n);
  });
  return found;
}

function frequencyPanel(term, { interval, timeline }, search) {
  const trace = {
    type: "bar", width: p.YEARS[interval], marker: { color: "#9c937f" },
    x: timeline.map((row) => p.middle(row, interval)),
    y: timeline.map((row) => row.per_million),
    hovertext: timeline.map((row) => `<b>${p.plain(term, 60)}</b>, ${row.date}<br>${p.describe(row)}`),
    customdata: timeline.map((row) => (row.occurrences ? p.address(search, { from: row.date, to: row.date }) : null)),
  };
  return { heading: "Occurrences per million words", height: 70, traces: [trace], axis: { ...p.valueAxis(""), nticks: 3 } };
}

function lanes({ method, periods, paths }, link, labelLength) {
  const labels = [], traces = [], joints = [];
  for (const path of paths) {
    const lane = {}, colour = p.colour(path.colour);
    const alone = path.units.length === 1;
    const all = path.units.flatMap((unit) => unit.clusters.flatMap((cluster) => periods[cluster.period].span));
    const [from, to] = [Math.min(...all), Math.max(...all)];
    if (!alone) {
      traces.push({
        type: "bar", orientation: "h", base: [from], x: [to - from], y: [labels.length], width: 0.7, marker: { color: p.colour(path.colour, 0.2) },
        hovertext: [`Path: <b>${p.plain(path.label, 60)}</b>`], customdata: [link(method, path.id)],
      });
    }
    labels.push(`<b>${p.plain(path.label, Math.round(0.85 * labelLength))}</b>`);
    for (const unit of path.units) {
      const y = (alone ? labels.length : labels.push(p.plain(unit.label, labelLength))) - 1;
      const spans = unit.clusters.map((cluster) => periods[cluster.period].span);
      const most = Math.max(...path.units.flatMap((one) => one.clusters.map((cluster) => cluster.uses)), 1);
      lane[unit.id] = { y, from: spans[0][0], to: spans.at(-1)[1], label: unit.label };
      traces.push({ type: "scatter", mode: "lines", x: [lane[unit.id].from, lane[unit.id].to], y: [y, y], line: { color: colour, width: 1, dash: "dot" } });
      traces.push({
        type: "bar", orientation: "h", marker: { color: colour, line: { color: "#fbf8f1", width: 1 } },
        base: spans.map(([a]) => a), x: spans.map(([a, b]) => b - a), y: spans.map(() => y),
        width: unit.clusters.map((cluster) => 0.3 + 0.6 * Math.sqrt(cluster.uses / most)),
        hovertext: unit.clusters.map((cluster) => describeCluster(cluster, periods)),
        customdata: unit.clusters.map((cluster) => link(method, cluster.id)),
      });
    }
    for (const { from: a, to: b, kind } of path.links) {
      if (kind !== "parallel") joints.push(joint(kind, lane[a], lane[b], link(method, b)));
    }
  }
  return {
    heading: HEADINGS[method], height: LANE * labels.length, traces: [...traces, ...joints],
    axis: {
      range: [labels.length - 0.5, -0.5], tickvals: labels.map((_, n) => n), ticktext: labels, tickfont: { size: 11 },
      showgrid: false, zeroline: false, fixedrange: true,
    },
  };
}

function describeCluster(cluster, periods) {
  const notes = [
    `${cluster.uses} use${cluster.uses === 1 ? "" : "s"}`,
    cluster.relation && `${cluster.relation} sense`,
    cluster.change,
    cluster.gap_before && `after a gap of ${cluster.gap_before} period${cluster.gap_before > 1 ? "s" : ""}`,
  ];
  return `<b>${periods[cluster.period].label}</b>: ${p.plain(cluster.terms.slice(0, 6).join(", "), 70)}<br>${notes.filter(Boolean).join(" · ")}`;
}

/** A split leaves the earlier unit where the later one starts; a merge leaves it where it ends. */
function joint(kind, earlier, later, url) {
  const clamp = (x, { from, to }) => Math.min(Math.max(x, from), to);
  const start = kind === "split" ? clamp(later.from, earlier) : earlier.to;
  const verb = { split: "splits from", merge: "takes in", successor: "follows" }[kind];
  return {
    type: "scatter", mode: "lines+markers", x: [start, clamp(start, later)], y: [earlier.y, later.y],
    line: { color: p.INK, width: 1, dash: kind === "successor" ? "dot" : "solid" },
    marker: { color: p.INK, size: [3, 7], symbol: ["circle", { split: "triangle-right", merge: "diamond", successor: "circle-open" }[kind]] },
    hovertext: Array(2).fill(`“${p.plain(later.label, 40)}” ${verb} “${p.plain(earlier.label, 40)}”`), customdata: [null, url],
  };
}
