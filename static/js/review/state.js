// Keeps the page current: the card's standing, what is said of its work, and the threads. The diff itself never changes.

import { sending } from "../forms.js";
import { ask, inTurn, morph, parse } from "../server.js";
import { localise } from "../times.js";
import { complain } from "../toast.js";
import { drawComments } from "./comments.js";
import { all, around, messageOf, one, page, topEdge } from "./dom.js";
import { followDrafts } from "./drafts.js";
import { loadNear } from "./files.js";
import { forgetText, restoreTexts } from "./kept.js";
import { place, remove } from "./notes.js";

const interval = 3000;

let refreshes = Promise.resolve();

/** A failure is left for the next time. */
export function refresh() {
  refreshes = refreshes
    .then(readState)
    .then(loadNear)
    .catch(() => {});
  return refreshes;
}

async function readState() {
  await followDrafts();
  drawComments();
  const url = new URL(page.dataset.state ?? "", location.href);
  url.searchParams.set("stamp", page.dataset.stamp ?? "");
  const html = await ask(url.href);
  if (html === "") return;
  const state = parse(html);
  const read = readPlace();
  for (const part of all(":scope > [id]", state)) {
    const shown = document.getElementById(part.id);
    if (shown) await morph(shown, part.outerHTML);
  }
  if (state.querySelector("[data-threads]")) await showThreads(all(".thread", state));
  page.dataset.stamp = state.dataset.stamp;
  restoreTexts();
  localise(page);
  if (read?.element.isConnected) scrollBy(0, read.element.getBoundingClientRect().top - read.top);
}

/** @returns {{element: Element, top: number} | undefined} what the reader is looking at, once the page's head is out of sight */
function readPlace() {
  const { left, width, top } = one("#files").getBoundingClientRect();
  const element = top < topEdge() && document.elementFromPoint(left + width / 2, innerHeight / 3);
  return element ? { element, top: element.getBoundingClientRect().top } : undefined;
}

/** @param {HTMLElement[]} threads */
async function showThreads(threads) {
  const ids = new Set(threads.map(({ id }) => id));
  remove(all(".thread").filter(({ id }) => !ids.has(id)));
  const shown = [];
  for (const thread of threads) {
    const old = document.getElementById(thread.id);
    if (old) await morph(old, thread.outerHTML);
    shown.push(old ?? thread);
  }
  place(shown);
}

/** @param {HTMLFormElement} form */
async function sendThreadForm(form) {
  const [fields, sent] = [new FormData(form), sending(form)];
  const [thread, reply] = [/** @type {HTMLDetailsElement} */ (around(form, ".thread")), form.querySelector("textarea")];
  const typed = reply?.value ?? "";
  try {
    await inTurn(() => ask(form.action, [...fields]));
    if (reply) forgetText(reply, typed);
    await refresh();
    if (fields.get("resolved") === "true" && !thread.querySelector("textarea")?.value) {
      thread.open = false;
      one("summary", thread).focus();
    }
  } catch (failure) {
    complain(messageOf(failure));
  }
  sent(true); // kept.js has the text, so there is no draft to give back
}

page.addEventListener("submit", (event) => {
  if (!around(event.target, ".thread")) return;
  event.preventDefault();
  sendThreadForm(/** @type {HTMLFormElement} */ (event.target));
});

setInterval(() => document.hidden || refresh(), interval);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
