// Puts each note, which is a thread or an unsent comment, under its last line. One whose line does not show stands at
// the top of its file, with its own copy of the code.

import { element } from "../keys.js";
import { all, around, cellAt, cellsOf, fileAt, keepingFocus, linkOf, one } from "./dom.js";

/** @typedef {import("./dom.js").Place} Place */

/** @param {HTMLElement} note @returns {Place} */
export function placeOf({ dataset }) {
  const side = dataset.side === "old" ? "old" : "new";
  return { path: dataset.path ?? "", side, first: Number(dataset.first), last: Number(dataset.last) };
}

/** @param {HTMLElement} note */
const isOutdated = (note) => "outdated" in note.dataset;

/** @param {HTMLElement} file @returns {Place[]} the lines that its notes are about */
export const notedIn = (file) =>
  all(".note", file)
    .filter((note) => !isOutdated(note))
    .map(placeOf);

/** @param {HTMLElement} cell */
function shelfUnder(cell) {
  const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  if (!row.nextElementSibling?.matches(".note-row")) {
    const shelf = element("td", { colSpan: row.cells.length }, element("div", { className: "notes" }));
    row.after(element("tr", { className: "note-row" }, shelf));
  }
  return one(".notes", row.nextElementSibling ?? row);
}

/** @param {HTMLElement} note @param {HTMLElement} [file] */
function shelfFor(note, file = fileAt(note.dataset.path)) {
  const { side, last } = placeOf(note);
  if (!file) return one("#elsewhere .notes");
  const cell = isOutdated(note) ? null : cellAt(file, side, last);
  return cell ? shelfUnder(cell) : one(".notes", file);
}

/** @param {HTMLElement[]} notes @param {HTMLElement} [file] theirs, if the caller knows it */
export function place(notes, file) {
  changing(notes, (note) => {
    const shelf = shelfFor(note, file);
    if (note.parentElement !== shelf) shelf.append(note);
  });
}

/** @param {HTMLElement[]} notes */
export const remove = (notes) => changing(notes, (note) => note.remove());

/** @param {HTMLElement[]} notes @param {(note: HTMLElement) => void} change */
function changing(notes, change) {
  const touched = new Set(notes.map((note) => around(note, ".file")));
  keepingFocus(() => notes.forEach(change));
  for (const note of notes) touched.add(around(note, ".file"));
  for (const file of touched) if (file) tidy(file);
}

/** Marks the lines that a file's open notes are about, and counts those notes. @param {HTMLElement} file */
function tidy(file) {
  for (const row of all(".note-row:not(:has(.note))", file)) row.remove();
  for (const cell of all("td.noted", file)) cell.classList.remove("noted");
  const open = all(".note:not([data-resolved])", file);
  for (const note of open) {
    if (!isOutdated(note)) for (const cell of cellsOf(placeOf(note), file)) cell.classList.add("noted");
  }
  for (const holder of [file, linkOf(file)]) {
    if (holder) one(".note-count", holder).textContent = String(open.length || "");
  }
}
