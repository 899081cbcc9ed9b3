// How the page is laid out: unified or side by side, and which columns stand beside the diff. A wide window remembers it.

import { recall, remember } from "../storage.js";
import { all, one, page } from "./dom.js";

// These are as in review.css.
const hasColumns = matchMedia("(width > 1000px)");
const fitsBothSides = matchMedia("(width > 760px)");

// Two sides need the room that the tree would take, so each layout has its own choice of columns.
const usual = { layout: "unified", unified: { tree: true, about: true }, split: { tree: false, about: true } };
const wide = { ...usual, ...recall("review layout") };
const narrow = { tree: false, about: true };

const columns = () => (hasColumns.matches ? wide[wide.layout] : narrow);

/** @returns {string} */
export const layout = () => (fitsBothSides.matches ? wide.layout : "unified");

export const layoutChanges = new EventTarget();

function show() {
  for (const button of all("[data-shows]")) {
    const name = button.dataset.shows ?? "";
    button.ariaPressed = String(columns()[name]);
    page.classList.toggle(`without-${name}`, !columns()[name]);
  }
  for (const button of all("#layout button")) button.ariaPressed = String(button.getAttribute("value") === layout());
  layoutChanges.dispatchEvent(new Event("change"));
}

/** @param {string | null} name */
export function chooseLayout(name) {
  wide.layout = name;
  remember("review layout", wide);
  show();
}

for (const button of all("[data-shows]")) {
  button.addEventListener("click", () => {
    const name = button.dataset.shows ?? "";
    columns()[name] = !columns()[name];
    remember("review layout", wide);
    show();
    if (!hasColumns.matches && narrow.tree && name === "tree") one("#tree")?.scrollIntoView({ block: "nearest" });
  });
}
for (const button of all("#layout button")) {
  button.addEventListener("click", () => chooseLayout(button.getAttribute("value")));
}
for (const query of [hasColumns, fitsBothSides]) query.addEventListener("change", show);
show();
