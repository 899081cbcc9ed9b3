// Puts the filters in the URL as they are changed, and has the page show them.

import { board, changes } from "./cards.js";
import { command, composing, element } from "./keys.js";
import { ask } from "./server.js";

const pause = 250;
const form = document.getElementById("filters");
let timer = 0;

// filtersIn leaves out the page of the list, which holds for as long as the filters do.
function filtersIn(search) {
  const query = new URLSearchParams(search);
  query.delete("cursor");
  query.sort();
  return query.toString();
}

// matching asks for all the cards that pass the filters, of which the page may have only some.
export const matching = async () => JSON.parse(await ask(`${board().dataset.plan}/matching${location.search}`));

// whenFiltered calls show after each change.
export function whenFiltered(show) {
  const update = () => {
    clearTimeout(timer);
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim())).toString();
    if (filtersIn(query) === filtersIn(location.search)) return;
    history.replaceState(history.state, "", location.pathname + (query && `?${query}`));
    document.getElementById("clear-filters").hidden = !query;
    carryOver();
    const saving = document.getElementById("save-view");
    if (saving) saving.action = saving.action.split("?")[0] + location.search;
    show();
  };
  const soon = (event) => {
    clearTimeout(timer);
    if (!event.isComposing) timer = setTimeout(update, event.target.name === "q" ? pause : 0);
  };
  form.addEventListener("input", soon);
  form.addEventListener("compositionend", soon);
  form.addEventListener("focusout", update);
  form.addEventListener("submit", (event) => (event.preventDefault(), update()));
  // Back from a card lands on the entry that the board had before the filters were changed.
  addEventListener("popstate", update);
}

// The filters hold from the board to the list, and back, and into a new share.
function carryOver() {
  const query = new URLSearchParams(location.search);
  for (const own of ["lanes", "sort", "cursor"]) query.delete(own);
  for (const tab of [...document.querySelectorAll(".board-head .tabs a")].slice(0, 2)) {
    if (!tab.ariaCurrent) tab.search = query;
  }
  for (const share of document.querySelectorAll("#plan-menu a")) if (share.pathname.endsWith("/shares")) share.search = query;
}

carryOver();
changes.addEventListener("reset", carryOver);

const onPage = {
  assignee: () => [...board().querySelectorAll("[data-assignee]")].map(({ dataset }) => [dataset.assignee]),
  label: () => [...board().querySelectorAll(".labels > bdi")].map(({ textContent }) => [textContent]),
};

// choicesOf returns a filter's options, once it has any value that has come to the page since that was loaded.
export function choicesOf(name) {
  const select = form.elements[name];
  const known = new Set([...select.options].map(({ value }) => value));
  for (const [value, text = value] of onPage[name]()) {
    if (!known.has(value)) select.append(element("option", { value }, text));
    known.add(value);
  }
  return [...known];
}

for (const type of ["pointerdown", "focusin"]) form.addEventListener(type, ({ target }) => target.name in onPage && choicesOf(target.name));

form.elements.q.addEventListener("keydown", (event) => {
  if (event.key !== "ArrowDown" || composing(event)) return;
  event.preventDefault();
  document.querySelector("#board [data-task-id] [data-opens]")?.focus();
});

command("/", "Filter cards", () => (form.elements.q.focus(), form.elements.q.select()));
