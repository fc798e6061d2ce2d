// A cluster's terms, and the links between them.

import * as p from "./plot.js";

export function draw(element, { nodes, edges, colour }) {
  const at = new Map(nodes.map((node) => [node.term, node]));
  const most = Math.max(...edges.map((edge) => edge.count), 1);
  const lines = edges.map(({ from, to, count }) => ({
    type: "scatter", mode: "lines", x: [at.get(from).x, at.get(to).x], y: [at.get(from).y, at.get(to).y],
    line: { color: "#b5ac9880", width: 0.6 + 3 * (count / most) },
  }));
  const styles = {
    term: { size: 15, symbol: "diamond", color: p.INK },
    member: { size: 12, color: p.colour(colour) },
    context: { size: 9, symbol: "circle-open", color: p.MUTED },
  };
  const points = Object.entries(styles).map(([role, marker]) => {
    const own = nodes.filter((node) => node.role === role);
    const query = (term) => [...new Set([element.dataset.term, term])].map((one) => `"${one.replaceAll('"', " ")}"`).join(" NEAR/20 ");
    return {
      type: "scatter", mode: "markers+text", marker, textposition: "top center", cliponaxis: false,
      x: own.map((node) => node.x), y: own.map((node) => node.y), text: own.map((node) => p.plain(node.term, 30)),
      hovertext: own.map((node) => `Search for ${p.plain(query(node.term))}`),
      customdata: own.map((node) => p.address(element.dataset.search, { q: query(node.term) })),
    };
  });
  const hidden = { visible: false, fixedrange: true };
  return p.plot(element, [...lines, ...points], {
    height: nodes.length > 14 ? 440 : 300, showlegend: false, xaxis: hidden, yaxis: hidden,
    paper_bgcolor: "#fffefb", plot_bgcolor: "#fffefb", margin: { l: 40, r: 40, t: 20, b: 8 },
  });
}
