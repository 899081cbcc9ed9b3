// Settles the inbox's items in place, by key or by button, and keeps the list current.

import { sending } from "./forms.js";
import { command, composing, explain } from "./keys.js";
import { notifying, recount, toggleNotifying } from "./needs.js";
import { showOutput } from "./output.js";
import { ask, inTurn, morph } from "./server.js";
import { localise } from "./times.js";
import { complain } from "./toast.js";

const interval = 5000;
const list = document.getElementById("needs");
const items = () => [...list.querySelectorAll(".need")];
const current = () => document.activeElement.closest(".need");
const control = (key) => current()?.querySelector(`[data-key="${key}"]`);

// Only the reader's own settling passes the focus on. Otherwise their next key could approve what they have not read.
async function show(html, advance) {
  const [item, at] = [current(), items().indexOf(current())];
  await morph(list, html);
  if (item && !document.activeElement.closest(".need, .unsent")) (document.getElementById(item.id) ?? (advance ? (items()[at] ?? items().at(-1)) : null) ?? list).focus();
  localise(list);
  showOutput(list);
}

const redraw = () => ask(list.dataset.source).then((html) => show(html, false), () => {}); // a failure is tried again

list.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const fields = [...new FormData(form, event.submitter)];
  if (!["dismiss", "approve", "take-branch", "unwatch"].includes(event.submitter.value) && form.elements.text?.value.trim() === "") return form.elements.text.focus();
  const sent = sending(form);
  inTurn(async () => {
    try {
      const html = await ask(list.dataset.source, fields);
      sent(true);
      await show(html, true);
      recount();
    } catch (failure) {
      sent(false);
      complain(failure.message);
      if (failure.status === 409 || failure.status === 412) await redraw();
    }
  });
});

list.addEventListener("keydown", (event) => {
  if (!event.target.matches("textarea") || composing(event)) return;
  if (event.key === "Escape") current().focus();
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  event.target.nextElementSibling.click();
});

list.addEventListener("toggle", () => showOutput(list), true);

const step = (by) => items()[Math.max(0, items().indexOf(current()) + by)]?.focus();
command("j", "Next item", () => step(1));
command("k", "Previous item", () => step(-1));
// A key that is struck twice must not settle the item that has taken the first one's place.
const doubleStrikeWait = 300;
let [struck, again] = [null, false];
addEventListener("keydown", (event) => {
  again = struck?.key === event.key && event.timeStamp - struck.timeStamp < doubleStrikeWait;
  struck = event;
}, { capture: true });
for (const [key, label] of Object.entries({ o: "Open the item", e: "Dismiss", t: "Make it due tomorrow", a: "Approve, answer, retry or finish" })) {
  command(key, label, () => again || control(key).click(), () => control(key));
}
command("r", "Write an answer, or what should change", () => control("r").focus(), () => control("r"));
explain("Enter", "Send what you wrote");

const notify = document.getElementById("notify");
const label = () => (notify.textContent = notifying() ? "Stop notifying me" : "Notify me in this browser");
notify.hidden = !window.Notification || !isSecureContext;
notify.addEventListener("click", async () => {
  await toggleNotifying();
  if (Notification.permission === "denied") complain("This browser blocks notifications from here. Allow them in its site settings.");
  label();
});
label();

setInterval(() => document.hidden || inTurn(redraw), interval);
showOutput(list);
items()[0]?.focus({ preventScroll: true });
