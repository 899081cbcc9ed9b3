// Offers the plan's people after an @ in a description or a comment, and the agent that a new comment can ask.

import { composing, element } from "./keys.js";
import { panel } from "./panel.js";

const most = 6;
const mentioning = "#task-description, #comments textarea";
const list = element("div", { id: "mentions", className: "mentions", role: "listbox", ariaLabel: "People to mention" });
let control = null;
let start = 0; // of what has been typed after the @
let chosen = 0;

function offer(target) {
  const typed = /(?<![\w-])@([^\s@]*)$/u.exec(target.value.slice(0, target.selectionStart))?.[1];
  const people = [...panel.querySelectorAll('#teammates [data-kind="person"]')].map(({ value }) => value);
  const agent = target.id === "new-comment" && target.closest("#comments").dataset.asks;
  if (agent) people.unshift(agent);
  const begins = (word) => word.toLowerCase().startsWith(typed.toLowerCase());
  const names = typed === undefined ? [] : people.filter((name) => name.split(" ").some(begins));
  close();
  if (names.length === 0) return;
  [control, start] = [target, target.selectionStart - typed.length];
  list.replaceChildren(...names.slice(0, most).map((name, i) => element("div", { id: `mention-${i}`, role: "option" }, element("bdi", {}, name))));
  control.after(list);
  list.style.top = `${control.offsetTop + control.offsetHeight + 2}px`;
  control.setAttribute("aria-controls", list.id);
  choose(0);
}

function choose(i) {
  chosen = (i + list.children.length) % list.children.length;
  for (const option of list.children) option.ariaSelected = option === list.children[chosen];
  control.setAttribute("aria-activedescendant", list.children[chosen].id);
  list.scrollIntoView({ block: "nearest" });
}

function take(option) {
  control.setRangeText(`${option.textContent} `, start, control.selectionStart, "end");
  control.dispatchEvent(new Event("input", { bubbles: true }));
}

function close() {
  for (const name of ["aria-controls", "aria-activedescendant"]) control?.removeAttribute(name);
  list.remove();
  control = null;
}

panel.addEventListener("input", ({ target }) => target.matches(mentioning) && offer(target));
for (const type of ["focusout", "click"]) panel.addEventListener(type, close);

// It captures, so that Escape closes the list and not the card.
panel.addEventListener("keydown", (event) => {
  if (!list.isConnected || composing(event)) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.ctrlKey || event.metaKey || ["ArrowLeft", "ArrowRight", "Home", "End", "PageUp", "PageDown"].includes(event.key)) return close();
  if (step) choose(chosen + step);
  else if (event.key === "Enter" || event.key === "Tab") take(list.children[chosen]);
  else if (event.key === "Escape") close();
  else return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

list.addEventListener("mousedown", (event) => event.preventDefault()); // the field keeps the focus
list.addEventListener("click", ({ target }) => target !== list && take(target.closest("[role=option]")));
