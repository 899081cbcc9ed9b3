// Keeps what is typed in any form until the server has it. It stays in this tab, under this account.
//
// data-draft="off", on a form or a field, keeps nothing. A form with data-draft="quiet" shows by itself that it is not
// saved. A hidden field with data-base says what the edit began from, and one with data-about what it is for.

import { element } from "./keys.js";
import { recall, remember } from "./storage.js";
import { showUnsent } from "./unsent.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

/**
 * @typedef {object} Draft
 * @property {string} value
 * @property {string} from what the server had put in the field
 * @property {string[][]} bases the hidden fields that let the server notice a clash, as names and values
 * @property {string} label what to call it if its form goes; "" if it is a choice, and not text
 * @property {string} scope the page or the card that it was typed on
 * @property {string} action where its form is sent
 * @property {string} [receipt] what the server will answer with, once it has it
 */

const { reader } = document.documentElement.dataset;
const page = document.getElementById("board")?.dataset.url ?? location.pathname;
const neverKept = "[type=hidden], [type=password], [type=file], [autocomplete$=password], [readonly], [data-draft=off]";

/** @type {Record<string, Draft>} */
let drafts = {};
/** @type {WeakSet<Draft>} */
const onTheirWay = new WeakSet();
/** @type {WeakMap<Control, string>} the key under which each field has been offered its draft */
const offered = new WeakMap();

/** @type {WeakMap<HTMLInputElement, string>} what the server had put in the hidden fields that a draft has set */
const renderedBases = new WeakMap();

const store = () => remember("typing", drafts, "sessionStorage");

/** @param {ParentNode} root @returns {Control[]} */
function controlsIn(root) {
  const all = /** @type {Control[]} */ ([...root.querySelectorAll(":is(input, textarea, select)[name]")]);
  const kept = "[method=post]:not([enctype], [data-draft=off])";
  return reader ? all.filter((control) => control.form?.matches(kept) && !control.matches(neverKept)) : [];
}

/** @param {Control} control */
const formOf = (control) => /** @type {HTMLFormElement} */ (control.form);

/** @param {Control} control */
const actionOf = (control) => formOf(control).getAttribute("action")?.split("?")[0] ?? "";

/** @param {Control} control @returns {control is HTMLInputElement & {type: "checkbox" | "radio"}} */
const isBox = (control) => control.type === "checkbox" || control.type === "radio";

/** @param {Control} control @param {string} selector */
const inputsBeside = (control, selector) =>
  [...formOf(control).querySelectorAll("input")].filter((input) => input.matches(selector));

/** @param {Control} control */
function keyOf(control) {
  const about = inputsBeside(control, "[readonly], [data-about]").map(({ value }) => value);
  return [actionOf(control), ...about, control.id || control.name, isBox(control) ? control.value : ""].join(" ");
}

/** @param {Control} control */
const held = (control) => (isBox(control) ? String(control.checked) : control.value);

/**
 * Returns the value that the server put in a control.
 * @param {Control} control
 */
export function rendered(control) {
  if (isBox(control)) return String(control.defaultChecked);
  if (!(control instanceof HTMLSelectElement)) return control.defaultValue;
  return ([...control.options].find((option) => option.defaultSelected) ?? control.options[0])?.value ?? "";
}

/** @param {Control} control @param {string} value */
function put(control, value) {
  if (isBox(control)) control.checked = value === "true";
  else control.value = value;
}

/**
 * A refused form comes back with what was typed in it, which is no more saved than before.
 * @param {Control} control
 */
function wasRefused(control) {
  const field = control.closest("[data-field]");
  return field
    ? field.hasAttribute("data-unsaved")
    : document.querySelector("main [role=alert]:not([hidden])") !== null;
}

/** @param {Control} control @returns {Draft} */
function draftOf(control) {
  const bases = inputsBeside(control, `[data-base], [name="was.${control.name}"]`);
  const isText = control.type === "text" || control.type === "textarea";
  return {
    value: held(control),
    from: drafts[keyOf(control)]?.from ?? rendered(control),
    bases: bases.map(({ name, value }) => [name, value]),
    label: isText ? control.labels?.[0]?.textContent || control.ariaLabel || control.name : "",
    scope: control.closest("[data-scope]")?.getAttribute("data-scope") ?? page,
    action: actionOf(control),
  };
}

/**
 * Records what a form holds now. Typing does this by itself.
 * @param {HTMLFormElement} form
 */
export function noteDrafts(form) {
  for (const control of controlsIn(form)) {
    const key = keyOf(control);
    const stillUnsaved = key in drafts && wasRefused(control);
    if (held(control) === rendered(control) && !stillUnsaved) {
      delete drafts[key];
      continue;
    }
    const draft = draftOf(control);
    if (JSON.stringify(draft) !== JSON.stringify(drafts[key])) drafts[key] = draft;
    if (!control.closest("[data-field]")) control.dataset.keep = ""; // from live updates
  }
  store();
}

/** @param {ParentNode} root */
export function forgetDrafts(root) {
  const unwanted = draftsOf(root);
  drop((draft) => unwanted.includes(draft) && !onTheirWay.has(draft));
}

/** @param {ParentNode} root */
const draftsOf = (root) => controlsIn(root).flatMap((control) => drafts[keyOf(control)] ?? []);

/** @param {(draft: Draft) => boolean} unwanted */
function drop(unwanted) {
  drafts = Object.fromEntries(Object.entries(drafts).filter(([, draft]) => !unwanted(draft)));
  store();
}

/**
 * Call the result with whether the server accepted the form. What is typed in it meanwhile stays a draft.
 * @param {HTMLFormElement} form
 * @returns {(accepted: boolean) => void}
 */
export function sendDrafts(form) {
  const sent = draftsOf(form);
  for (const draft of sent) onTheirWay.add(draft);
  return (accepted) => {
    for (const draft of sent) onTheirWay.delete(draft);
    if (accepted) drop((draft) => sent.includes(draft));
    else restore();
  };
}

/**
 * Keeps a form's drafts until a later page brings the receipt. It reports whether there are any.
 * @param {HTMLFormElement} form
 * @param {string} receipt
 */
export function awaitReceipt(form, receipt) {
  const sent = draftsOf(form);
  for (const draft of sent) draft.receipt = receipt;
  store();
  return sent.length > 0;
}

/** @param {Control} control */
const announce = (control) => control.dispatchEvent(new Event("input", { bubbles: true }));

// restore gives each field that is new to the page its draft, and shows the text whose field has gone.
function restore() {
  const controls = Object.keys(drafts).length > 0 ? controlsIn(document) : [];
  /** @type {Control[]} */
  const filled = [];
  for (const control of controls) {
    const key = keyOf(control);
    const draft = offered.get(control) !== key && drafts[key];
    offered.set(control, key);
    if (!draft || onTheirWay.has(draft)) continue;
    if (draft.value !== held(control)) filled.push(fill(control, draft));
    else if (draft.value === rendered(control) && !wasRefused(control)) drop((each) => each === draft);
  }
  for (const control of filled) announce(control);
  const present = new Set(controls.map(keyOf));
  const homeless = Object.entries(drafts).filter(([key, draft]) => !present.has(key) && isStranded(draft));
  showUnsent(homeless, { page, store, drop: (draft) => drop((each) => each === draft) });
}

/**
 * A question only stands in for the page that has the form.
 * @param {Draft} draft
 */
function isStranded(draft) {
  const isText = draft.label !== "" && draft.value.trim() !== "";
  return isText && !onTheirWay.has(draft) && !document.getElementById("question");
}

/** @param {Control} control @param {Draft} draft */
function fill(control, draft) {
  put(control, draft.value);
  for (const [name, value] of draft.bases) {
    for (const input of inputsBeside(control, `[name="${name}"]`)) {
      if (!renderedBases.has(input)) renderedBases.set(input, input.value);
      input.value = value;
    }
  }
  control.closest("details:not(.menu)")?.setAttribute("open", "");
  if (formOf(control).dataset.draft !== "quiet") sayNotSaved(formOf(control), draft.from !== rendered(control));
  return control;
}

/** @param {HTMLFormElement} form @param {boolean} overtaken */
function sayNotSaved(form, overtaken) {
  if (!overtaken && form.querySelector(".draft-note")) return;
  const words = overtaken ? "Not saved yet, and the saved text has changed since you typed this." : "Not saved yet.";
  const discard = element("button", { type: "button", className: "quiet" }, "Discard");
  discard.addEventListener("click", () => {
    forgetDrafts(form);
    form.reset();
    for (const input of form.querySelectorAll("input")) input.value = renderedBases.get(input) ?? input.value;
    discard.parentElement.remove();
    const controls = controlsIn(form);
    for (const control of controls) announce(control);
    controls[0]?.focus();
  });
  form.querySelector(".draft-note")?.remove();
  form.prepend(element("p", { className: "draft-note", role: "status" }, words, discard));
}

function load() {
  const receipt = /(?:^|; )planboard_receipt=([\d-]+)/.exec(document.cookie)?.[1];
  drafts = recall("typing", "sessionStorage") ?? {};
  if (receipt) drop((draft) => draft.receipt === receipt);
}

document.addEventListener("input", ({ target }) => {
  const { form } = /** @type {Control} */ (target);
  if (!form) return;
  for (const control of controlsIn(form)) offered.set(control, keyOf(control));
  noteDrafts(form);
});

load();
addEventListener("pageshow", ({ persisted }) => persisted && load());

// By now the page's other scripts are listening for input.
document.addEventListener("DOMContentLoaded", () => {
  restore();
  new MutationObserver(restore).observe(document.body, { childList: true, subtree: true });
});
