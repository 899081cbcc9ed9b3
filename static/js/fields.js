// Knows which of the panel's fields hold typing, and keeps that through a redraw.

import { forgetDrafts, rendered } from "./drafts.js";

const controlOf = (field) => field.querySelector("input:not([type=hidden], [data-box]), textarea, select");
const startOf = (field) => field.querySelector("[name^='was.']");
const fieldsIn = (root) => [...root.querySelectorAll("[data-field]")];

function isDirty(field) {
  const control = controlOf(field);
  if (field.matches(".draft")) return control.value !== "";
  return "unsaved" in field.dataset || control.value !== rendered(control) || control.validity.badInput;
}

// hasTyping does not count words that only search for a card.
export function hasTyping(root) {
  return fieldsIn(root).some((field) => isDirty(field) && !field.querySelector(".matches"));
}

// discard puts fields back as they were rendered, so that the next redraw replaces them.
export function discard(root) {
  forgetDrafts(root);
  for (const field of root.matches("[data-field]") ? [root] : fieldsIn(root)) {
    const control = controlOf(field);
    delete field.dataset.unsaved;
    control.value = field.matches(".draft") ? "" : rendered(control);
    control.blur();
  }
}

// snapshot notes what a form's fields hold as it is sent.
export function snapshot(form) {
  const fields = [form.closest("[data-field]") ?? [], fieldsIn(form)].flat();
  return new Map(fields.map((field) => [field.id, controlOf(field).value]));
}

// shield marks the fields that a redraw must skip: those with typing or the focus, unless the redraw is the
// answer to sending them. Call what it returns after the redraw; that reports whether an untouched field was skipped.
export function shield(task, sent = new Map()) {
  const typedSince = new Map();
  const before = fieldsIn(task);
  let skippedClean = false;
  for (const field of before) {
    const control = controlOf(field);
    if (sent.has(field.id)) {
      if (control.value !== sent.get(field.id)) typedSince.set(field.id, { text: control.value, start: startOf(field)?.value });
    } else if (isDirty(field) || control === document.activeElement) {
      field.dataset.keep = "";
      skippedClean ||= !isDirty(field) && !field.matches(".draft");
    }
  }
  return () => {
    for (const field of before.filter(({ isConnected }) => isConnected)) {
      if ("keep" in field.dataset) delete field.dataset.keep;
      else show(field, typedSince.get(field.id), sent.get(field.id));
    }
    return skippedClean;
  };
}

// A morph changes attributes, which a control that was ever typed in no longer follows.
function show(field, typed, sent) {
  const control = controlOf(field);
  const value = typed?.text ?? rendered(control);
  if (control.value !== value) control.value = value;
  if (sent === undefined) return;
  // The save has merged in someone's change, which text typed meanwhile lacks and must not be taken to remove.
  if (typed?.start && rendered(control) !== sent) startOf(field).value = typed.start;
  const fold = control.closest("details");
  if (fold && isDirty(field)) fold.open = true;
  else if (fold?.matches(".editor")) fold.open = false;
}
