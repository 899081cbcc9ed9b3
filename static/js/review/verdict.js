// Sends the verdict, with the summary and every unsent comment, and goes on to the page that the server names.

import { sending } from "../forms.js";
import { ask, inTurn } from "../server.js";
import { complain } from "../toast.js";
import { messageOf, one } from "./dom.js";
import { fieldsFor, followDrafts, unsent } from "./drafts.js";
import { forgetText, keep } from "./kept.js";
import { refresh } from "./state.js";

let underWay = false;
addEventListener("pageshow", () => (underWay = false));

// A verdict leads to the next card, whose Approve is under the pointer. A click this soon was meant for the last one.
const settling = 1000;
const settledAt = document.getElementById("given") ? performance.now() + settling : 0;

/** @returns {HTMLTextAreaElement} */
const summary = () => one("#summary");

export function openVerdict() {
  one("#request-changes").setAttribute("open", "");
  summary().focus();
}

/** @returns {string} what has been written, such as "2 comments and a summary" */
function written() {
  const count = unsent().length;
  const comments = count === 1 ? "1 comment" : `${count} comments`;
  return [count > 0 && comments, summary().value.trim() && "a summary"].filter(Boolean).join(" and ");
}

/** @param {string} verdict */
function maySend(verdict) {
  if (verdict === "approve") {
    if (performance.now() < settledAt) {
      complain("This is the next card, and it has not been approved.");
      return false;
    }
    const question = `You have written ${written()}. Approve anyway? What you wrote is sent along, but no agent will act on it.`;
    return written() === "" || confirm(question);
  }
  if (written() !== "") return true;
  complain("Say what should change, here or on a line.");
  openVerdict();
  return false;
}

/** @param {HTMLFormElement} form @param {string} verdict */
async function send(form, verdict) {
  const [seen, typed, sent] = [Object.fromEntries(new FormData(form)), summary().value, sending(form)];
  underWay = true;
  try {
    await followDrafts();
    const ids = unsent();
    const fields = { ...seen, verdict, ...fieldsFor(typed, ids) };
    const next = await inTurn(() => ask(form.action, fields));
    keep(({ drafts }) => {
      for (const id of Object.keys(drafts)) if (ids.includes(id) || !unsent().includes(id)) delete drafts[id];
    });
    forgetText(summary(), typed);
    location.assign(next);
  } catch (failure) {
    underWay = false;
    sent(false);
    complain(`${messageOf(failure)}${written() && " What you wrote is kept."}`);
    refresh();
  }
}

document.getElementById("verdict")?.addEventListener("submit", (event) => {
  const verdict = event.submitter?.getAttribute("value");
  event.preventDefault();
  if (verdict && !underWay && maySend(verdict)) send(one("#verdict"), verdict);
});

document.getElementById("request-changes")?.addEventListener("toggle", ({ newState }) => {
  if (newState === "open" && matchMedia("(hover: hover)").matches) summary().focus();
});
