// The reading page: stepping through hits, showing repairs, and asking about words.
//
// The server counts characters in code points, and the browser in UTF-16 units.

import { open } from "./drawer.js";

const text = document.getElementById("text");
const hits = [...text.querySelectorAll("mark")];
let current = hits.findIndex((hit) => `#${hit.id}` === location.hash);

for (const button of document.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => {
    const step = Number(button.dataset.step);
    current = (Math.max(current, -(step > 0)) + step + hits.length) % hits.length;
    hits[current].scrollIntoView({ block: "center" });
    hits.forEach((hit, n) => hit.classList.toggle("current", n === current));
    document.getElementById("hit-count").textContent = `Hit ${current + 1} of ${hits.length}`;
  });
}

document.getElementById("repairs")?.addEventListener("change", ({ target }) => {
  text.classList.toggle("with-repairs", target.checked);
});

function asking(changes) {
  const url = new URL(location);
  for (const key of ["word", "at", "until"]) url.searchParams.delete(key);
  for (const pair of Object.entries(changes)) url.searchParams.set(...pair);
  url.hash = "";
  return url.href;
}

document.getElementById("ask-word").addEventListener("submit", (event) => {
  event.preventDefault();
  open(asking({ word: event.target.word.value }));
});

text.addEventListener("dblclick", () => {
  const chosen = getSelection().rangeCount && getSelection().getRangeAt(0);
  if (!chosen || !/[\p{L}\p{N}]/u.test(chosen) || !text.contains(chosen.commonAncestorContainer)) return;
  const before = new Range();
  before.setStart(text, 0);
  before.setEnd(chosen.startContainer, chosen.startOffset);
  const at = [...String(before)].length;
  open(asking({ at, until: at + [...String(chosen)].length }));
});

/** Wrap each note's characters in a link. A note may run over several text nodes. */
function mark(notes) {
  const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT), pieces = [];
  for (let node, offset = 0; (node = walker.nextNode()); ) {
    const letters = [...node.data], units = (n) => letters.slice(0, Math.max(n - offset, 0)).join("").length;
    for (const note of notes) {
      if (note.start < offset + letters.length && note.end > offset) pieces.push([node, units(note.start), units(note.end), note]);
    }
    offset += letters.length;
  }
  for (const [node, from, to, note] of pieces.reverse()) {
    const range = new Range(), link = document.createElement("a");
    Object.assign(link, { className: "noted", title: note.hint, href: asking({ at: note.start, until: note.end }) });
    link.dataset.opens = "";
    range.setStart(node, from);
    range.setEnd(node, to);
    range.surroundContents(link);
  }
}

async function fetchNotes(pause) {
  const status = document.getElementById("notes");
  const response = await fetch(text.dataset.notes).catch(() => null);
  if (!response?.ok) return;
  const { results, complete } = await response.json();
  text.querySelectorAll(".noted").forEach((link) => link.replaceWith(...link.childNodes));
  mark(results);
  status.textContent = `${results.length ? "Dotted words meant something else then, or were later replaced: click one. " : ""}` +
    `Double-click any word to ask what it means here.${complete ? "" : " Changed words are still being looked for."}`;
  if (!complete) setTimeout(fetchNotes, pause, Math.min(2 * pause, 15000));
}

fetchNotes(500);
