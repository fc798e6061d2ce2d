// The panel that shows the evidence behind a mark. What it shows is part of the page's address.

const drawer = document.querySelector(".drawer");
let opener, request;

export function open(url) {
  if (!drawer.contains(document.activeElement)) opener = document.activeElement;
  history.pushState(null, "", url);
  follow();
}

function keys() {
  return drawer.dataset.keys.split(" ");
}

async function follow() {
  const asked = new URLSearchParams(location.search), body = drawer.lastElementChild;
  request?.abort();
  drawer.hidden = !drawer.dataset.opensOn.split(" ").some((key) => asked.has(key));
  if (drawer.hidden) return opener?.focus({ preventScroll: true });
  drawer.classList.add("busy");
  drawer.focus({ preventScroll: true });
  const { signal } = (request = new AbortController());
  const url = new URL(drawer.dataset.source, location);
  asked.forEach((value, key) => url.searchParams.append(key, value));
  const html = await fetch(url, { signal, headers: { "HX-Request": "true" } })
    .then((response) => response.text())
    .catch(() => '<p class="mistake">The site cannot be reached.</p>');
  if (signal.aborted) return;
  htmx.swap(body, html, { swapStyle: "innerHTML" });
  drawer.classList.remove("busy");
  drawer.scrollTop = 0;
}

function close() {
  const url = new URL(location);
  keys().forEach((key) => url.searchParams.delete(key));
  open(url);
}

if (drawer) {
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-opens]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(link.href);
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && !drawer.hidden && close());
  drawer.firstElementChild.addEventListener("click", close);
  addEventListener("popstate", follow);
  follow();
}
