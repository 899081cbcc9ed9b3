// Moves through the page: from file to file, line to line and note to note. The cursor is the line that has the focus.

import { chooseNone, extend, stretchOf } from "./choosing.js";
import { all, around, files, linkOf, one, topEdge } from "./dom.js";
import { focusCell, fold, isFolded, loaded } from "./files.js";

/** @returns {HTMLElement | null} */
export const cursor = () => document.querySelector("td.text:focus");

/** @param {Element} element */
function isInSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > topEdge() && top < innerHeight;
}

/** @returns {HTMLElement | undefined} the file that has the focus if that is in sight, or else the one at the top */
export function currentFile() {
  const focused = around(document.activeElement, ".file");
  if (focused && isInSight(focused)) return focused;
  return files.find((file) => file.getBoundingClientRect().bottom > topEdge() + 1);
}

/** @param {HTMLElement | undefined} file */
export function goToFile(file) {
  if (!file) return;
  chooseNone();
  one("h2 button", file).focus({ preventScroll: true });
  file.scrollIntoView();
  markCurrent();
}

/** @param {1 | -1} by */
export function stepFile(by) {
  const file = currentFile();
  const isAhead =
    by === 1 &&
    file === files[0] &&
    !file.contains(document.activeElement) &&
    file.getBoundingClientRect().top > topEdge() + 1;
  if (file) goToFile(isAhead ? file : files[files.indexOf(file) + by]);
}

/** @param {HTMLElement} file @param {HTMLElement | null} from @returns {HTMLElement[]} a line of each row, on from's side if it can */
function linesIn(file, from) {
  const onLeft = from?.matches(".split td:nth-child(2)") ?? false;
  if (isFolded(file)) return [];
  return all("tr:has(> td.text)", file).map((row) => all(":scope > td.text", row).at(onLeft ? 0 : -1) ?? row);
}

/** @param {HTMLElement | undefined} cell */
function goToLine(cell) {
  focusCell(cell, { preventScroll: true });
  cell?.scrollIntoView({ block: "nearest" });
}

/** Moves the cursor by a line, and on into the next file that is open. @param {1 | -1} by @param {boolean} extending */
export async function stepLine(by, extending) {
  const [from, file] = [cursor(), currentFile()];
  if (!file) return;
  if (from && extending) {
    const cells = stretchOf(from);
    const to = cells[cells.indexOf(from) + by];
    if (to && extend(from, to)) goToLine(to);
    return;
  }
  chooseNone();
  const lines = linesIn(file, from);
  const at = from && isInSight(from) ? lines.indexOf(from) : -1;
  const next = at >= 0 ? lines[at + by] : lines.find((line) => line.getBoundingClientRect().top > 2 * topEdge() - 20);
  if (next) return goToLine(next);
  for (let i = files.indexOf(file) + (lines.length > 0 ? by : 0); files[i]; i += by) {
    if (isFolded(files[i])) continue;
    await loaded(files[i]);
    const line = linesIn(files[i], from).at(by === 1 ? 0 : -1);
    if (line) return goToLine(line);
  }
}

/** Moves the cursor to one side of its row. @param {0 | -1} side */
export function stepSide(side) {
  const row = cursor()?.parentElement;
  chooseNone();
  if (row) goToLine(all(":scope > td.text", row).at(side));
}

/** @param {HTMLElement | null | undefined} note */
async function goToNote(note) {
  if (!note) return;
  const file = around(note, ".file");
  if (file) {
    fold(file, false);
    await loaded(file);
  }
  if (note instanceof HTMLDetailsElement) note.open = true;
  (note.querySelector("summary") ?? note).focus({ preventScroll: true });
  note.scrollIntoView({ block: "center" });
}

/** Goes to the next open note after the focus, and from the last to the first. */
export function stepNote() {
  const notes = all(".note:not([data-resolved])");
  const focused = document.activeElement ?? document.body;
  const isAfter = (/** @type {Node} */ note) =>
    focused.compareDocumentPosition(note) & Node.DOCUMENT_POSITION_FOLLOWING;
  goToNote(notes.find(isAfter) ?? notes[0]);
}

/** Goes to the file or the note that a fragment names. @param {string} hash */
export function goTo(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target?.matches(".note")) goToNote(target);
  if (!target?.matches(".file")) return;
  fold(target, false);
  goToFile(target);
}

/** Marks in the tree the file that is being read. */
export function markCurrent() {
  const file = currentFile();
  const link = file && linkOf(file);
  if (!link || link.ariaCurrent) return;
  document.querySelector("#tree [aria-current]")?.removeAttribute("aria-current");
  link.ariaCurrent = "true";
  const [tree, box] = [one("#tree"), link.getBoundingClientRect()];
  const frame = tree.getBoundingClientRect();
  tree.scrollTop += Math.min(box.top - frame.top, 0) + Math.max(box.bottom - Math.min(frame.bottom, innerHeight), 0);
}

/** @returns {HTMLElement | undefined} the button that shows more above the cursor's stretch, or below it, whichever is nearer */
export function nearestExpander() {
  const from = cursor();
  const stretch = around(from, "tbody");
  if (!from || !stretch) return;
  const cells = stretchOf(from);
  const above = all(".gap button:not([data-towards=down])", stretch)[0];
  const below = stretch.nextElementSibling ? all(".gap button", stretch.nextElementSibling)[0] : undefined;
  return cells.indexOf(from) < cells.length / 2 ? (above ?? below) : (below ?? above);
}
