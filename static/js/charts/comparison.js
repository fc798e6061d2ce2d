// Each sense's share in two selections.

import * as p from "./plot.js";

export function draw(element, { paths, sides }) {
  const traces = sides.map((name, n) => {
    const own = paths.map((path) => path.sides[n]);
    return {
      type: "bar", orientation: "h", name: p.plain(name, 70), x: own.map((side) => side.share), y: paths.map((_, row) => row),
      marker: { color: paths.map((_, row) => p.colour(row, n ? 1 : 0.45)), pattern: { shape: n ? "" : "/", fillmode: "overlay", fgcolor: "#fff" } },
      error_x: { array: own.map((s) => s.high - s.share), arrayminus: own.map((s) => s.share - s.low), color: p.INK, thickness: 1, width: 2 },
      hovertext: own.map((side, row) => `<b>${p.plain(paths[row].label, 60)}</b><br>${p.plain(name, 70)}: ${Math.round(side.share * 100)}%`),
      customdata: paths.map((path) => `${location.href.split("#")[0]}#${path.id}`),
    };
  });
  const length = element.clientWidth > 700 ? 40 : 16;
  return p.plot(element, traces, {
    height: 100 + 48 * paths.length, showlegend: true,
    xaxis: { ...p.valueAxis("Share of the uses read"), tickformat: ".0%" },
    yaxis: { autorange: "reversed", fixedrange: true, automargin: true, tickvals: paths.map((_, row) => row), ticktext: paths.map((path) => p.plain(path.label, length)) },
  });
}
