// Settles the backlog's cards in place, by key or by button, and takes that back.

import { sending } from "./forms.js";
import { command, composing, element, explain } from "./keys.js";
import { ask, inTurn, morph, newNonce, parse } from "./server.js";
import { localise } from "./times.js";
import { complain, toast } from "./toast.js";
import "./regions.js";

/** @typedef {{ change: string, card: string }} Step A change that can be undone, and the id of its card's element. */

const page = /** @type {HTMLElement} */ (document.getElementById("triage"));
const list = () => /** @type {HTMLElement} */ (document.getElementById("waiting"));
const cards = () => /** @type {HTMLElement[]} */ ([...page.querySelectorAll(".need")]);
const current = () => cards().find((card) => card.contains(document.activeElement));

/** @param {string} key */
const control = (key) =>
  /** @type {HTMLElement | null | undefined} */ (current()?.querySelector(`[data-key="${key}"]`));

/** @type {Step[]} */
const steps = [];
let busy = false;

/** @param {string} html */
async function show(html) {
  await morph(list(), html);
  localise(list());
}

const redraw = async () => show(await ask(list().dataset.live));

/** @param {unknown} failure */
function refused(failure) {
  complain(/** @type {Error} */ (failure).message);
}

/** @param {Step | undefined} step */
function undo(step) {
  if (!step || !steps.includes(step)) return;
  steps.splice(steps.indexOf(step), 1);
  inTurn(async () => {
    await ask(page.dataset.undo, { changes: step.change, nonce: newNonce() });
    await redraw();
    document.getElementById(step.card)?.focus();
    toast("Undone.");
  }).catch(refused);
}

// Only the reader's own settling passes the focus on. Otherwise their next key could accept what they have not read.
page.addEventListener("submit", (event) => {
  event.preventDefault();
  if (busy) return;
  busy = true;
  const form = /** @type {HTMLFormElement} */ (event.target);
  const card = /** @type {HTMLElement} */ (form.closest(".need"));
  const [id, at] = [card.id, cards().indexOf(card)];
  const nextID = cards()[at + 1]?.id ?? "";
  const fields = [...new FormData(form, event.submitter)];
  const sent = sending(form);
  inTurn(async () => {
    try {
      const answer = parse(await ask(list().dataset.live, fields));
      sent(true);
      const step = { change: answer.dataset.change, card: id };
      steps.push(step);
      await show(answer.innerHTML);
      toast(answer.dataset.said, { button: element("button", { onclick: () => undo(step) }, "Undo") });
      if (!current()) (document.getElementById(nextID) ?? cards()[at] ?? cards().at(-1))?.focus();
    } catch (failure) {
      sent(false);
      refused(failure);
    } finally {
      busy = false;
    }
  });
});

// Unfolding a small form folds the others, and goes to its field.
page.addEventListener("click", (event) => {
  const asking = /** @type {Element} */ (event.target).closest(".asking > summary")?.parentElement;
  if (!(asking instanceof HTMLDetailsElement) || asking.open) return;
  event.preventDefault();
  for (const other of page.querySelectorAll("details")) other.open = other === asking;
  /** @type {HTMLElement} */ (asking.querySelector("select, input[required]")).focus();
});

page.addEventListener("keydown", (event) => {
  const field = /** @type {Element} */ (event.target);
  const asking = field.closest("details");
  if (!asking || composing(event)) return;
  if (event.key === "Escape") {
    current()?.focus();
    asking.open = false;
  } else if (event.key === "Enter" && field instanceof HTMLSelectElement) {
    event.preventDefault();
    field.form?.requestSubmit();
  }
});

/** @param {number} by */
function move(by) {
  const from = current();
  cards()[from ? cards().indexOf(from) + by : 0]?.focus();
}

// A key that is struck twice must not settle the card that has taken the first one's place.
const doubleStrikeWait = 300;
let struck = { key: "", at: 0 };

/** @param {string} key */
function strike(key) {
  const again = struck.key === key && performance.now() - struck.at < doubleStrikeWait;
  struck = { key, at: performance.now() };
  if (!again) control(key)?.click();
}

/**
 * @param {string} key
 * @param {string} label
 */
function offer(key, label) {
  command(
    key,
    label,
    () => strike(key),
    () => control(key),
  );
}

command("j", "Next card", () => move(1));
command("k", "Previous card", () => move(-1));
offer("o", "Open the card");
offer("a", "Accept");
offer("s", "Accept, and assign to a person");
offer("t", "Accept, and give to an agent");
offer("x", "Close as cancelled");
offer("d", "Close as a duplicate");
for (const key of "12345") offer(key, `Close as a duplicate of suggestion ${key}`);
command("z Ctrl+z", "Undo", () => undo(steps.at(-1)));
explain("Esc", "Leave a field");

cards()[0]?.focus({ preventScroll: true });
