// What a reviewer has written and not sent. Unlike other forms' drafts it outlasts the tab, since a review takes long.
// Every change starts from what is stored, so that two tabs do not undo each other.

import { recall, remember } from "../storage.js";
import { complain } from "../toast.js";
import { all, page } from "./dom.js";

/** @typedef {{body: string, suggestion: string | null}} Words */

/**
 * @typedef {object} Draft an unsent comment on some lines
 * @property {string} run the attempt whose lines it names
 * @property {import("./dom.js").Place} place
 * @property {string[]} code those lines
 * @property {boolean} replaceable whether a suggestion could take their place
 * @property {Words} words as they were last typed
 * @property {boolean} editing
 * @property {Words} [before] what Cancel goes back to
 */

/** @typedef {{drafts: Record<string, Draft>, texts: Record<string, string>}} Kept */

const name = `review ${page.dataset.task}`;

/** @returns {Kept} */
const stored = () => recall(name) ?? { drafts: {}, texts: {} };

export let kept = stored();
let storageWorks = true;

export const keptChanges = new EventTarget();

/** @param {(kept: Kept) => void} edit */
export function keep(edit) {
  if (storageWorks) kept = stored();
  edit(kept);
  const isEmpty = Object.keys(kept.drafts).length + Object.keys(kept.texts).length === 0;
  remember(name, isEmpty ? null : kept);
  const worked = storageWorks;
  storageWorks = JSON.stringify(stored()) === JSON.stringify(kept);
  if (worked && !storageWorks) complain("This browser cannot keep your comments. Send them before you leave the page.");
  keptChanges.dispatchEvent(new Event("change"));
}

/** @param {HTMLTextAreaElement} field */
function keepText({ id, value }) {
  keep(({ texts }) => {
    if (value === "") delete texts[id];
    else texts[id] = value;
  });
}

/** Empties a field whose text the server has, unless more has been typed. @param {HTMLTextAreaElement} field @param {string} sent */
export function forgetText(field, sent) {
  if (field.value === sent) field.value = "";
  keepText(field);
}

/** Gives each field with data-kept its text. */
export function restoreTexts() {
  for (const field of /** @type {HTMLTextAreaElement[]} */ (all("textarea[data-kept]"))) {
    const text = kept.texts[field.id] ?? "";
    if (field.value !== text) field.value = text;
  }
}

page.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLTextAreaElement && "kept" in target.dataset) keepText(target);
});

function readAgain() {
  if (!storageWorks) return;
  kept = stored();
  restoreTexts();
  keptChanges.dispatchEvent(new Event("change"));
}

addEventListener("storage", ({ key }) => key?.endsWith(name) && readAgain());
addEventListener("pageshow", ({ persisted }) => persisted && readAgain());
restoreTexts();
