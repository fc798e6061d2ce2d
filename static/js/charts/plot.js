// What all charts share: the look, the time axis, the keyboard and the export.
//
// A trace with `customdata` has marks: each entry is the address that its point opens, and
// `hovertext` says what the point is.

import { open } from "../drawer.js";

export const INK = "#211d18", MUTED = "#625a4e", RULE = "#ddd5c4";
export const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "x", "star", "triangle-down", "cross"];
export const PATTERNS = ["", "/", ".", "\\", "x", "-", "|", "+"];
export const YEARS = { month: 1 / 12, year: 1, decade: 10 };

const loaded = new Promise((resolve, reject) => {
  const src = new URL("../../plotly/plotly.min.js", import.meta.url);
  document.head.append(Object.assign(document.createElement("script"), { src, onload: resolve, onerror: reject }));
});

export function colour(number, opacity = 1) {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.className = `colour-${number % 12}`;
  const hex = getComputedStyle(probe).getPropertyValue("--colour").trim();
  probe.remove();
  return `rgba(${hex.match(/\w\w/g).map((pair) => parseInt(pair, 16))},${opacity})`;
}

/** Plotly reads a little HTML in every label, so an archive's text must be escaped. */
export function plain(text, longest = 200) {
  const letters = [...String(text)];
  const cut = letters.length > longest ? `${letters.slice(0, longest - 1).join("")}…` : letters.join("");
  return cut.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

export function wrapped(text, width) {
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, "gu")).map((part) => plain(part)).join("<br>");
}

export function figure(value) {
  return value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 });
}

export function middle(row, interval) {
  return row.year + ((row.month ?? 1) - 1) / 12 + YEARS[interval] / 2;
}

export function describe(row) {
  return `${figure(row.occurrences)} occurrences in ${figure(row.documents)} documents<br>` +
    `${figure(row.per_million)} per million of ${figure(row.words)} words`;
}

export function address(base, changes) {
  const url = new URL(base, location);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) url.searchParams.delete(key);
    else url.searchParams.set(key, value);
  }
  return url.href;
}

/** A line through a timeline's rows, broken where there are no documents. */
export function line(timeline, interval, measure, name, link) {
  const rows = timeline.flatMap((row, n) =>
    n && middle(row, interval) - middle(timeline[n - 1], interval) > 1.5 * YEARS[interval] ? [null, row] : [row]);
  return {
    type: "scatter", mode: "lines+markers", name: plain(name, 60),
    x: rows.map((row) => row && middle(row, interval)),
    y: rows.map((row) => row && row[measure]),
    hovertext: rows.map((row) => row && `<b>${plain(name, 60)}</b>, ${row.date}<br>${describe(row)}`),
    customdata: rows.map((row) => row && link(row)),
  };
}

export function timeAxis(first, last, width) {
  const months = [1, 2, 3, 6, 12, 24, 60, 120, 240, 300, 600, 1200, 3000, 6000];
  const step = months.find((m) => ((last - first) * 12) / m < width / 70) ?? 12000;
  const axis = { range: [first, last], showgrid: false, zeroline: false, ticks: "outside", tickcolor: RULE, linecolor: RULE };
  if (last - first >= 6) return { ...axis, tickformat: "d" };
  const ticks = [];
  for (let month = Math.ceil((first * 12) / step - 1e-6) * step; month < last * 12; month += step) ticks.push(month);
  const label = (month) => Math.floor(month / 12) + (step < 12 ? `-${String((month % 12) + 1).padStart(2, "0")}` : "");
  return { ...axis, tickvals: ticks.map((month) => month / 12), ticktext: ticks.map(label) };
}

export function valueAxis(title) {
  const text = { text: title, font: { size: 11 }, standoff: 6 };
  return { title: text, gridcolor: "#ece6d8", zerolinecolor: RULE, rangemode: "tozero", fixedrange: true, automargin: true };
}

/** Shade the stretches with no documents, and name those wide enough to hold a name. */
export function gapShapes(gaps, extent) {
  return gaps.map(({ span: [x0, x1] }) => ({
    type: "rect", x0, x1, yref: "paper", y0: 0, y1: 1, layer: "below", line: { width: 0 }, fillcolor: "#8881",
    label: (x1 - x0) / extent > 0.015 ? { text: "no documents", textangle: -90, font: { size: 10, color: MUTED } } : {},
  }));
}

export async function plot(element, traces, layout, { drawer = false } = {}) {
  await loaded;
  const follow = (url) => url && (drawer && new URL(url).pathname === location.pathname ? open(url) : location.assign(url));
  traces.forEach((trace) => (trace.hoverinfo ??= trace.hovertext ? "text" : "skip"));
  // On a resize, Plotly takes its height from the element.
  Object.assign(element.style, { minHeight: 0, height: `${layout.height}px` });
  await Plotly.newPlot(element, traces, {
    font: { family: getComputedStyle(element).getPropertyValue("--sans"), size: 12, color: INK },
    paper_bgcolor: "#fbf8f1", plot_bgcolor: "#fbf8f1", hovermode: "closest",
    hoverlabel: { bgcolor: "#fffefb", bordercolor: MUTED, font: { color: INK }, align: "left" },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal" },
    margin: { l: 50, r: 8, t: 24, b: 28 },
    ...layout,
  }, { displayModeBar: false, responsive: true, showTips: false, showAxisRangeEntryBoxes: false });
  element.on("plotly_click", ({ points }) => follow(points[0].customdata));
  keyboard(element, traces, follow);
  for (const button of element.closest("figure").querySelectorAll("[data-format]")) {
    button.addEventListener("click", () => Plotly.downloadImage(element, {
      format: button.dataset.format, filename: element.dataset.name || "chart",
      width: element.clientWidth, height: layout.height, scale: button.dataset.format === "png" ? 2 : 1,
    }));
  }
  element.classList.add("drawn");
}

function keyboard(element, traces, follow) {
  const rows = traces
    .map((trace, curve) => (trace.customdata ?? []).flatMap((url, point) => (url ? [{ trace, curve, point, url }] : [])))
    .filter((marks) => marks.length);
  if (!rows.length) return;
  const spoken = Object.assign(document.createElement("p"), { className: "unseen", ariaLive: "polite" });
  element.after(spoken);
  Object.assign(element, { tabIndex: 0, role: "application" });
  const clamp = (value, length) => Math.min(Math.max(value, 0), length - 1);
  const whole = [...element.layout.xaxis.range];
  let row = 0, column = -1;

  element.addEventListener("blur", () => Plotly.Fx.unhover(element));
  element.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
    const zoom = { "+": 0.5, "=": 0.5, "-": 2 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (move) {
      row = clamp(row + move[0], rows.length);
      column = clamp(column + move[1], rows[row].length);
      const { trace, curve, point } = rows[row][column];
      Plotly.Fx.hover(element, [{ curveNumber: curve, pointNumber: point }], `x${trace.yaxis ?? "y"}`);
      const markup = trace.hovertext[point].replaceAll("<br>", ". ");
      spoken.textContent = new DOMParser().parseFromString(markup, "text/html").body.textContent;
    } else if (zoom && !element.layout.xaxis.fixedrange) {
      const mark = rows[row][column], [from, to] = element.layout.xaxis.range;
      const centre = mark ? (mark.trace.base ?? mark.trace.x)[mark.point] : (from + to) / 2;
      const half = ((to - from) * zoom) / 2;
      Plotly.relayout(element, { "xaxis.range": [Math.max(centre - half, whole[0]), Math.min(centre + half, whole[1])] });
    } else if (event.key === "Enter") follow(rows[row][column]?.url);
    else return;
    event.preventDefault();
  });
}
