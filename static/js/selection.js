// Selects cards, on the board or in the list, and edits them together. With none selected, a key acts on the
// card that has the focus, or is open.

import { board, changes } from "./cards.js";
import { followChoices } from "./choices.js";
import { shownCommit } from "./commits.js";
import { choicesOf, matching } from "./filters.js";
import { sending } from "./forms.js";
import { command, composing, element, explain } from "./keys.js";
import { openTask, panel } from "./panel.js";
import { inTurn } from "./server.js";
import { complain } from "./toast.js";
import { write } from "./undo.js";

const selected = new Set();
let unloaded = { ids: new Set() }; // selected cards that the page does not have, and the filters that they passed
let offer = {}; // what Select all would take
let choosing = false; // the Select button was pressed, so a tap selects
let anchor = null; // where a range starts
let heir = null; // takes the focus from the bar, if an edit takes the selected cards off the page

const bar = () => document.getElementById("bulk");
const items = () => [...board().querySelectorAll("[data-task-id]")].filter((item) => item.checkVisibility());
const itemOf = (element) => element?.closest?.("#board [data-task-id]");
const current = () => itemOf(document.activeElement)?.dataset.taskId ?? openTask()?.dataset.task;
const targets = () => (selected.size > 0 ? [...selected] : [current()].filter(Boolean));
const hasTargets = () => bar() && targets().length > 0;
const cards = (n) => (n === 1 ? "1 card" : `${n} cards`);

// paint also drops the cards that have left the page, so that nothing is edited unseen.
export function paint() {
  followChoices();
  if (!bar() || (selected.size === 0 && !choosing && !bar().matches(".active"))) return;
  const shown = new Map([...board().querySelectorAll("[data-task-id]")].map((item) => [item.dataset.taskId, item]));
  if (unloaded.search !== location.search) unloaded.ids.clear();
  for (const id of shown.keys()) unloaded.ids.delete(id);
  for (const id of selected) shown.has(id) || unloaded.ids.has(id) || selected.delete(id);
  if (selected.size === 0 || offer.search !== location.search) document.getElementById("select-all").hidden = true;
  for (const [id, item] of shown) {
    item.classList.toggle("selected", selected.has(id));
    const box = item.querySelector("[type=checkbox]");
    if (box) box.checked = selected.has(id);
  }
  const active = choosing || selected.size > 0;
  if (!active && bar().contains(document.activeElement)) (shown.get(heir)?.querySelector("[data-opens]") ?? document.getElementById("filter-q")).focus();
  bar().classList.toggle("active", active);
  const [count, text] = [document.getElementById("bulk-count"), `${selected.size} selected`];
  if (count.textContent !== text) count.textContent = text;
}

// selectAll selects the cards on show, and offers the rest of those that pass the filters.
async function selectAll() {
  select(items().map((item) => item.dataset.taskId));
  const { search } = location;
  const found = await matching().catch((failure) => complain(failure.message));
  if (!found || search !== location.search || selected.size === 0 || found.total <= selected.size) return;
  offer = { ids: found.ids, search };
  const button = document.getElementById("select-all");
  button.textContent = found.total > found.ids.length ? `Select ${found.ids.length} of all ${found.total}` : `Select all ${found.total}`;
  button.hidden = false;
}

document.addEventListener("click", ({ target }) => {
  if (target.id !== "select-all") return;
  unloaded = { ids: new Set(offer.ids), search: offer.search };
  selected.clear();
  select(offer.ids);
  bar().elements.status.focus();
  target.hidden = true;
});

function select(ids) {
  for (const id of ids) selected.add(id);
  paint();
}

function toggle(id, range) {
  const ids = items().map((item) => item.dataset.taskId);
  const ends = [ids.indexOf(anchor), ids.indexOf(id)].sort((a, b) => a - b);
  if (range && selected.size > 0 && ends[0] >= 0) select(ids.slice(ends[0], ends[1] + 1));
  else select(selected.delete(id) ? [] : [id]);
  anchor = id;
}

function clear() {
  if (bar()?.contains(document.activeElement)) board().querySelector(".selected [data-opens]")?.focus();
  selected.clear();
  unloaded.ids.clear();
  choosing = false;
  paint();
}

function edit(fields, verb) {
  const ids = targets().map((id) => ["id", id]);
  const commits = targets().map((id) => [`commit.${id}`, shownCommit(board().querySelector(`[data-task-id="${id}"]`))]);
  const all = items().map((item) => item.dataset.taskId);
  const first = all.findIndex((id) => selected.has(id));
  heir = all.slice(first).find((id) => !selected.has(id)) ?? all[first - 1];
  return inTurn(async () => {
    try {
      await write(bar().getAttribute("action"), [...ids, ...commits, ...fields], (n) => `${verb} ${cards(n)}.`);
      return true;
    } catch (failure) {
      complain(failure.message);
    }
  });
}

// While any card is selected, a plain click selects too.
addEventListener("click", (event) => {
  if (event.target.closest("#select")) {
    choosing = true;
    return paint();
  }
  const item = itemOf(event.target);
  const box = event.target.matches("[type=checkbox]");
  if (!item || !bar() || event.defaultPrevented || !(box || event.shiftKey || ((choosing || selected.size > 0) && event.detail > 0 && item.matches(".card")))) return;
  if (!box) event.preventDefault();
  toggle(item.dataset.taskId, event.shiftKey);
}, { capture: true });

document.addEventListener("submit", async (event) => {
  if (event.target !== bar()) return;
  event.preventDefault();
  const archiving = event.submitter?.name === "archive";
  const fields = archiving ? [["archive", "true"]] : [...new FormData(bar())].filter(([name]) => name !== "id" && !name.startsWith("commit."));
  const sent = sending(bar());
  const accepted = await edit(fields, archiving ? "Archived" : "Changed");
  sent(accepted);
  if (accepted) bar().reset();
});

// In a list of choices, Enter would only open the list again.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("#bulk select") || !event.target.value) return;
  event.preventDefault();
  bar().requestSubmit();
});

// The fields suggest what the filters offer.
document.addEventListener("focusin", ({ target: { list } }) => {
  const name = list?.dataset.filter;
  if (!name) return;
  const values = new Set(choicesOf(name).filter((value) => value && value !== "-"));
  const options = [...(name === "assignee" ? values.add(bar().dataset.me) : values)].map((value) => element("option", { value }));
  if (name === "assignee") options.push(element("option", { value: "-" }, "Nobody"));
  list.replaceChildren(...options);
});

document.addEventListener("reset", ({ target }) => target === bar() && clear());
document.addEventListener("keydown", (event) => event.key === "Escape" && !composing(event) && selected.size > 0 && bar().reset());
changes.addEventListener("change", paint);

function step(by) {
  const all = items();
  const at = all.findIndex((item) => item.dataset.taskId === current());
  all[Math.max(0, Math.min(at + by, all.length - 1))]?.querySelector("[data-opens]").focus();
}

function reachFor(field, own) {
  const inPanel = selected.size === 0 && !itemOf(document.activeElement) && panel.querySelector(`#task-${own}`);
  if (!inPanel) select(targets());
  (inPanel || bar().elements[field]).focus();
}

command("j", "Next card", () => step(1));
command("k", "Previous card", () => step(-1));
explain("Enter", "Open the card");
command("x", "Select the card", () => toggle(current()), () => bar() && current());
explain("Shift click", "Select a range");
command("Ctrl+a", "Select every card on show", selectAll, () => bar() && !openTask());
command("e", "Archive", () => edit([["archive", "true"]], "Archived"), hasTargets);
command("i", "Assign to me", () => edit([["assignee", bar().dataset.me]], "Took"), hasTargets);
command("d", "Set the due date", () => reachFor("due", "due"), hasTargets);
command("p", "Set the priority", () => reachFor("priority", "priority"), hasTargets);
command("l", "Add labels", () => reachFor("add_labels", "labels"), hasTargets);
command("a", "Assign", () => reachFor("assignee", "assignee"), hasTargets);
command("m", "Move to a column", () => reachFor("status", "status"), hasTargets);
explain("Esc", "Close the card, or clear the selection");
