// Suggestions while typing, as an ARIA combobox.

export function suggest(input) {
  const list = Object.assign(document.createElement("ul"), {
    id: "suggestions", className: "suggestions", role: "listbox", ariaLabel: "Suggestions", hidden: true,
  });
  input.after(list);
  Object.assign(input, { role: "combobox", ariaExpanded: "false", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);
  let found = [], at = -1, timer, request;

  function show(suggestions, selected = -1) {
    found = suggestions;
    list.replaceChildren(...found.map(option));
    list.hidden = !found.length;
    input.ariaExpanded = String(!list.hidden);
    select(selected);
  }

  function option(suggestion, index) {
    const item = Object.assign(document.createElement("li"), { id: `suggestion-${index}`, role: "option" });
    const note = Object.assign(document.createElement("span"), { className: "muted" });
    note.textContent = suggestion.also?.length ? ` also ${suggestion.also.join(", ")}` : "";
    item.append(suggestion.text, note);
    item.addEventListener("mousedown", (event) => {
      event.preventDefault();
      take(suggestion);
      input.form.requestSubmit();
    });
    return item;
  }

  function select(index) {
    at = index;
    [...list.children].forEach((item, n) => (item.ariaSelected = String(n === at)));
    input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
  }

  function take({ text }) {
    input.value = input.form.hasAttribute("data-searches") && text.includes(" ") ? `"${text}"` : text;
  }

  function close() {
    clearTimeout(timer);
    request?.abort();
    show([]);
  }

  /** Completions come at once; the first name's co-references follow if the typing has paused. */
  async function ask(thorough = false) {
    request?.abort();
    request = new AbortController();
    const url = `${input.dataset.suggest}?${new URLSearchParams({ q: input.value, thorough })}`;
    const answer = await fetch(url, { signal: request.signal }).then((r) => r.json()).catch(() => null);
    if (!answer?.results || document.activeElement !== input) return;
    show(answer.results, thorough ? at : -1);
    if (!thorough && found[0]?.also === null) timer = setTimeout(ask, 150, true);
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    request?.abort();
    if (input.value.trim().length < 2) close();
    else timer = setTimeout(ask, 60);
  });
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && found.length) {
      event.preventDefault();
      select((Math.max(at, -(step > 0)) + step + found.length) % found.length);
    } else if (event.key === "Enter" && found[at]) take(found[at]);
    else if (event.key === "Escape") close();
  });
}
