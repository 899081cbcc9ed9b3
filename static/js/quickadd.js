// Adds cards from the field under each column. The field is free for the next title at once.

import { noteDrafts } from "./drafts.js";
import { sending } from "./forms.js";
import { command, composing, explain } from "./keys.js";
import { ask, inTurn, newNonce } from "./server.js";
import { toast } from "./toast.js";
import { write } from "./undo.js";

// A request that got no answer may still have arrived, so the same title is sent again under the same nonce.
const unanswered = new Map();
let unsent = 0;

export const addsUnsent = () => unsent > 0 || document.querySelector(".quick-add .error button") !== null;

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches(".quick-add")) return;
  event.preventDefault();
  submit(form, false);
});

function submit(form, literal) {
  const input = form.elements.title;
  const title = input.value;
  const sent = sending(form);
  input.value = "";
  showReading(form);
  input.removeAttribute("aria-invalid");
  form.querySelector(".error:not(:has(button))")?.remove();
  if (title.trim()) add(form, title, literal, sent);
  else sent(true);
}

const readingPause = 100;
let readingTimer = 0;

// showReading says what would be taken out of the title as a name, a label or a date.
async function showReading(form) {
  const title = form.elements.title.value;
  const url = `${form.dataset.reading}?${new URLSearchParams({ title })}`;
  const html = title.trim() && (await ask(url).catch(() => "")); // adding it will say what is wrong
  if (title === form.elements.title.value) form.querySelector(".reading").innerHTML = html;
}

document.addEventListener("input", ({ target: { form } }) => {
  if (!form?.matches(".quick-add")) return;
  clearTimeout(readingTimer);
  readingTimer = setTimeout(showReading, readingPause, form);
});

document.addEventListener("click", ({ target }) => {
  const form = target.closest("[data-literal]")?.form;
  if (!form) return;
  form.elements.title.focus();
  submit(form, true);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.shiftKey || composing(event) || !event.target.matches?.(".quick-add input")) return;
  event.preventDefault();
  submit(event.target.form, true);
});

document.addEventListener("paste", (event) => {
  const form = event.target.closest?.(".quick-add");
  const text = event.clipboardData.getData("text/plain").trim();
  if (!form || !/[\r\n]/.test(text)) return;
  event.preventDefault();
  add(form, text);
});

function field() {
  const column = document.activeElement.closest("[data-of]")?.dataset.of;
  return [document.getElementById(`add-${column}`), ...document.querySelectorAll(".quick-add [name=title]")].find((input) => input?.checkVisibility());
}

command("c", "Add a card", () => field().focus(), field);
explain("Shift Enter", "Add a card with its words as typed");

// Escape hands the keys back to the board.
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key !== "Escape" || composing(event) || !target.closest?.(".quick-add")) return;
  const column = target.form.elements.status.value;
  ([...document.querySelectorAll(`[data-list="${column}"] a`)].at(-1) ?? document.getElementById(`fold-${column}`)).focus();
});

function add(form, title, literal = false, sent = () => {}) {
  const status = form.elements.status.value;
  const key = `${status} ${literal} ${title}`;
  const nonce = unanswered.get(key) ?? newNonce();
  unanswered.delete(key);
  unsent++;
  inTurn(async () => {
    try {
      const frame = await write(form.action, { title, status, nonce, literal }, (n) => n > 1 && `Added ${n} cards.`);
      sent(true);
      const [id] = frame.dataset.undo.split(" ").at(-1).split(":");
      const shown = document.getElementById(`card-${id}`);
      const hidden = frame.querySelector(`#card-${id}`);
      if (shown) shown.scrollIntoView({ block: "nearest" });
      else toast(`Added ${hidden.querySelector(".number").textContent}${"archived" in hidden.dataset ? ", which the filters hide" : " at the end of the column"}.`);
    } catch (failure) {
      unanswered.set(key, nonce);
      sent(false);
      giveBack(form, title, literal, failure.message);
    } finally {
      unsent--;
    }
  });
}

// giveBack returns a title to the field or, if that is in use, keeps it beside the field.
function giveBack(form, title, literal, message) {
  const input = form.elements.title;
  const error = Object.assign(document.createElement("p"), { className: "error", role: "alert", textContent: message });
  if (input.value === "" && !title.includes("\n")) {
    input.value = title;
    noteDrafts(form);
    showReading(form);
    input.setAttribute("aria-invalid", "true");
  } else {
    const again = Object.assign(document.createElement("button"), { type: "button", textContent: "Try again" });
    again.addEventListener("click", () => {
      error.remove();
      add(form, title, literal);
    });
    error.replaceChildren(`“${title}” was not added. ${message} `, again);
  }
  form.append(error);
}
