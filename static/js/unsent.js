// Shows typed text whose form has gone, such as a request for changes to a card that someone has just approved.

import { element } from "./keys.js";

/** @typedef {import("./drafts.js").Draft} Draft */
/** @typedef {{page: string, store: () => void, drop: (draft: Draft) => void}} Drafts */

/** @type {Map<string, HTMLElement>} by the key of its draft */
const boxes = new Map();

/** @type {Element | null} */
let lastFocused = null;
document.addEventListener("focusin", () => (lastFocused = document.activeElement));

/**
 * @param {[string, Draft][]} homeless
 * @param {Drafts} drafts
 */
export function showUnsent(homeless, drafts) {
  for (const [key, box] of boxes) {
    const beingEmptied = box.contains(document.activeElement) && box.querySelector("textarea")?.value.trim() === "";
    if (box.isConnected && (beingEmptied || homeless.some(([each]) => each === key))) continue;
    box.remove();
    boxes.delete(key);
  }
  for (const [key, draft] of homeless) {
    const shelf = shelfFor(draft, drafts.page);
    if (shelf && !boxes.has(key)) boxes.set(key, addBox(shelf, draft, drafts));
  }
}

/**
 * Text also shows on the page that refused its form.
 * @param {Draft} draft
 * @param {string} page
 */
function shelfFor(draft, page) {
  const own = document.querySelector(`[data-scope="${draft.scope}"] .unsent`);
  const belongsHere = draft.scope === page || (draft.receipt && draft.action === page);
  return own ?? (belongsHere ? document.getElementById("unsent") : null);
}

/** @param {Element} shelf @param {Draft} draft @param {Drafts} drafts */
function addBox(shelf, draft, drafts) {
  const text = element("textarea", { value: draft.value, dir: "auto" });
  const row = element("div", { className: "row" });
  const box = element("div", {}, element("label", {}, `Not saved: ${draft.label}`, text), row);
  /** @param {string} label @param {() => void} onclick */
  const offer = (label, onclick) => row.append(element("button", { type: "button", onclick }, label));
  const remove = () => {
    drafts.drop(draft);
    box.remove();
  };
  text.addEventListener("input", () => {
    draft.value = text.value;
    drafts.store();
  });

  const comment = () => shelf.closest("[data-scope]")?.querySelector("textarea[data-takes-text]");
  if (comment()) {
    offer("Use as a comment", () => {
      const field = comment();
      if (!(field instanceof HTMLTextAreaElement)) return;
      field.value = `${field.value}\n\n${text.value}`.trimStart();
      field.dispatchEvent(new Event("input", { bubbles: true }));
      field.focus();
      remove();
    });
  }
  offer("Copy", () => {
    text.select();
    document.execCommand("copy"); // a page served over plain HTTP has no clipboard API
  });
  offer("Discard", remove);
  shelf.append(box);

  // The next keys would otherwise be the page's shortcuts.
  const wasTyping =
    lastFocused && !lastFocused.isConnected && "value" in lastFocused && lastFocused.value === draft.value;
  if (wasTyping) text.focus();
  return box;
}
