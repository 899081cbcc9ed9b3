// Opens a card beside the board, under its own URL, and keeps it up to date.

import { board, changes, lastNews } from "./cards.js";
import { forgetDrafts } from "./drafts.js";
import { discard, hasTyping } from "./fields.js";
import { composing } from "./keys.js";
import { setTitle } from "./needs.js";
import { showOutput } from "./output.js";
import { ask, morph, parse } from "./server.js";
import { localise } from "./times.js";
import { complain } from "./toast.js";

export const panel = document.getElementById("panel");
export const openTask = () => panel.querySelector(".task");

const retryWait = 3000;
const driftWait = 5000;
let request = 0; // lets the last click win
let refreshing = false;
let askedAgain = false;

// A card's URL carries the filters, so that a reload shows the same board under it.
const arrangement = () => (document.getElementById("filters") ? location.search : "");

const mayLeave = () => !hasTyping(panel) || confirm("Discard your unsaved changes to this card?");

async function open(url, arrived = () => {}) {
  const mine = ++request;
  try {
    const task = parse(await ask(`${url}/panel`));
    if (mine !== request) return;
    arrived();
    forgetDrafts(panel);
    panel.replaceChildren(task);
    panel.hidden = false;
    htmx.process(task);
    panel.focus({ preventScroll: true });
    redrawn();
  } catch (failure) {
    complain(failure.message);
  }
}

function close() {
  request++;
  const card = board().querySelector(`[data-task-id="${openTask()?.dataset.task}"] [data-opens]`);
  forgetDrafts(panel);
  panel.hidden = true;
  panel.replaceChildren();
  (card ?? board().querySelector(".tabs [aria-current]"))?.focus({ preventScroll: true });
  redrawn();
}

// One entry in the history stands for the panel, whichever card it shows, so that Back closes it.
function openFromLink(url) {
  open(url, () => {
    if (openTask()) history.replaceState(history.state, "", url + arrangement());
    else history.pushState({ overBoard: true }, "", url + arrangement());
  });
}

function closeFromPage() {
  if (!openTask() || !mayLeave()) return;
  close();
  if (history.state?.overBoard) history.back();
  else history.replaceState(null, "", board().dataset.url + arrangement());
}

addEventListener("popstate", () => {
  const shown = openTask()?.dataset.url ?? board().dataset.url;
  if (location.pathname === shown) return;
  if (!mayLeave()) history.pushState({ overBoard: true }, "", shown + arrangement());
  else if (location.pathname === board().dataset.url) close();
  else open(location.pathname);
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-opens], [data-closes], [data-discards]");
  if (!control || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if ("closes" in control.dataset) {
    closeFromPage();
  } else if ("discards" in control.dataset) {
    discard(control.closest("[data-field]") ?? document.getElementById("task-form"));
    (control.closest(".editor") ?? panel.querySelector("#task-form .editor"))?.removeAttribute("open");
    refresh();
  } else {
    const { pathname } = new URL(control.getAttribute("href"), location); // a link in SVG has none of its own
    if (pathname !== openTask()?.dataset.url && mayLeave()) openFromLink(pathname);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || composing(event)) return;
  const asking = panel.querySelector(".asks[open]");
  if (!asking) return closeFromPage();
  asking.open = false;
  asking.firstElementChild.focus();
});

panel.addEventListener("toggle", () => showOutput(panel), true);

// A transcript says so when its agent has asked for permission, or has been given a comment.
panel.addEventListener("outdated", () => panel.querySelector(".notice.bad") || refresh());

// A run's cost and artifacts, the end of a backoff, and agents' coming and going have no event. A refusal stays to be read.
setInterval(() => {
  if (document.hidden) return;
  if (panel.querySelector("[data-drifts]:not(:has(.notice.bad))")) refresh();
  else if (panel.querySelector("#why")) rediagnose();
}, driftWait);

// rediagnose redraws only why a queued card waits, since its fields may be in use.
async function rediagnose() {
  const [task, { seq }] = [openTask(), openTask().dataset];
  const html = await ask(task.dataset.source).catch(() => null); // the board says that the link is down
  const [shown, fresh] = [task.querySelector("#why"), html && parse(html).querySelector("#why")];
  if (shown && fresh && task.dataset.seq === seq && shown.textContent !== fresh.textContent) shown.replaceChildren(...fresh.childNodes);
}

// refresh fetches the open card again, and morphs the panel into it.
export async function refresh() {
  const task = openTask();
  askedAgain = refreshing;
  if (!task || refreshing) return;
  refreshing = true;
  try {
    const html = await ask(task.dataset.source);
    if (task.isConnected) await morph(task, html);
    if (!askedAgain) for (const box of task.querySelectorAll("[data-box]")) box.checked = box.defaultChecked;
  } catch {
    await new Promise((resolve) => setTimeout(resolve, retryWait)); // the board says that the link is down
  }
  refreshing = false;
  if (askedAgain) refresh();
  else catchUp();
}

function catchUp() {
  const task = openTask();
  if (refreshing) return; // it looks again when it is done
  if (task?.dataset.watched.split(" ").some((id) => lastNews(id) > Number(task.dataset.seq))) refresh();
}

export function markUnsaved() {
  const form = document.getElementById("task-form");
  panel.classList.toggle("unsaved", form !== null && hasTyping(form));
}

// redrawn brings what surrounds the panel in line with it.
export function redrawn() {
  const task = openTask();
  setTitle((task ?? board()).dataset.title);
  for (const box of panel.querySelectorAll("#field-task-description [data-box]")) box.disabled = false;
  board().querySelector(".card [aria-current]")?.removeAttribute("aria-current");
  document.getElementById(`card-${task?.dataset.task}`)?.firstElementChild.setAttribute("aria-current", "true");
  markUnsaved();
  localise(panel);
  showOutput(panel);
  catchUp();
}

if (openTask() && document.activeElement === document.body) panel.focus({ preventScroll: true });

changes.addEventListener("change", redrawn);

// After a restore from a backup, the plan's seq may be lower than the one that the panel shows.
changes.addEventListener("reset", () => openTask()?.setAttribute("data-seq", "0"));
