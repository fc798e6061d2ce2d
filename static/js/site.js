// Wires up whatever the page, or a part that was just loaded into it, asks for.

import { suggest } from "./suggest.js";
import "./drawer.js";

function wire(root) {
  for (const element of root.querySelectorAll("[data-chart]:not(.wired)")) {
    element.classList.add("wired");
    const data = JSON.parse(element.closest("figure").querySelector("script").textContent);
    import(`./charts/${element.dataset.chart}.js`).then((chart) => chart.draw(element, data));
  }
}

wire(document);
document.querySelectorAll("[data-suggest]").forEach(suggest);
document.addEventListener("htmx:afterSettle", () => wire(document));

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submits]")) target.form.requestSubmit();
});

// An address is for citing, so it should not carry fields that were left blank.
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.method !== "get" || target.hasAttribute("data-keeps-blanks")) return;
  const filled = [...formData].filter(([, value]) => value !== "");
  new Set(formData.keys()).forEach((name) => formData.delete(name));
  filled.forEach((field) => formData.append(...field));
});

document.addEventListener("htmx:sendError", ({ detail }) => {
  const message = Object.assign(document.createElement("p"), { className: "mistake", role: "alert" });
  message.textContent = "The site cannot be reached. Reload the page to try again.";
  (detail.target ?? detail.elt).replaceChildren(message);
});
